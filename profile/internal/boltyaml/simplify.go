package boltyaml

import (
	"errors"
	"io"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	// A full parser needs 24 bytes for each one that it reads.
	maxSimplified = 32 << 20
	// Aliases can make a text grow without end.
	maxGrowth = 16
)

// simplify rewrites any one YAML document in flow style, with each value on the line that it had.
func simplify(text string) (string, bool) {
	if len(text) > maxSimplified {
		return "", false
	}
	var root yaml.Node
	parser := yaml.NewDecoder(strings.NewReader(text))
	if parser.Decode(&root) != nil || len(root.Content) != 1 || !errors.Is(parser.Decode(new(yaml.Node)), io.EOF) {
		return "", false
	}
	w := flowWriter{line: 1, limit: maxGrowth * len(text)}
	ok := w.write(root.Content[0], 0)
	return w.String(), ok
}

type flowWriter struct {
	strings.Builder
	line, limit int
}

func (w *flowWriter) write(n *yaml.Node, depth int) bool {
	if depth > maxDepth || w.Len() > w.limit || n.Tag == "!!merge" {
		return false
	}
	for ; w.line < n.Line; w.line++ {
		w.WriteByte('\n')
	}
	switch n.Kind {
	case yaml.AliasNode:
		return w.write(n.Alias, depth+1)
	case yaml.MappingNode:
		return w.collection(n.Content, "{}", ":,", depth)
	case yaml.SequenceNode:
		return w.collection(n.Content, "[]", ",", depth)
	}
	w.WriteString(strconv.Quote(n.Value))
	return true
}

// collection writes nodes between brackets, each followed by the next of the separators in turn.
func (w *flowWriter) collection(nodes []*yaml.Node, brackets, separators string, depth int) bool {
	w.WriteByte(brackets[0])
	for i, n := range nodes {
		if !w.write(n, depth+1) {
			return false
		}
		w.WriteByte(separators[i%len(separators)])
	}
	w.WriteByte(brackets[1])
	return true
}
