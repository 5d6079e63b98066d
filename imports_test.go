package main_test

import (
	"bytes"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const (
	module = "github.com/hotlens/hotlens/"
	// runsPrograms counts as an import of its own, since the rest of os/exec runs nothing.
	runsPrograms = "exec.Command"
)

// A graph holds each package's imports, on any system and tests aside.
// The module's packages go by their folders, with "." for the command.
type graph map[string][]string

func readGraph(t *testing.T) graph {
	t.Helper()
	g := graph{}
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", "testdata", "node_modules"}, entry.Name()):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		source, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
		if err != nil {
			return err
		}
		imports := g[path.Dir(name)]
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
			imports = append(imports, strings.TrimPrefix(imported, module))
		}
		if bytes.Contains(source, []byte(runsPrograms)) {
			imports = append(imports, runsPrograms)
		}
		g[path.Dir(name)] = imports
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// routes returns all that a package imports, directly or through the module's
// other packages, each with a chain of imports that leads to it.
func (g graph) routes(from string) map[string]string {
	routes := map[string]string{from: from}
	for queue := []string{from}; len(queue) > 0; queue = queue[1:] {
		for _, imported := range g[queue[0]] {
			if routes[imported] == "" {
				routes[imported] = routes[queue[0]] + " -> " + imported
				queue = append(queue, imported)
			}
		}
	}
	delete(routes, from)
	return routes
}

// within reports whether a package is one of the trees, or below one.
func within(name string, trees ...string) bool {
	return slices.ContainsFunc(trees, func(tree string) bool { return name == tree || strings.HasPrefix(name, tree+"/") })
}

func TestLayersKnowNothingOfThoseAbove(t *testing.T) {
	g := readGraph(t)
	fronts := []string{"lsp", "internal/cli", "internal/present/report", "internal/present/export"}
	aboveJoin := append([]string{"internal/workspace", "internal/present/wording"}, fronts...)
	aboveModel := append([]string{"internal/attribute"}, aboveJoin...)
	aboveReaders := append([]string{"internal/model"}, aboveModel...)
	for from, forbidden := range map[string][]string{
		".":                         {"C", "internal/testkit"},
		"bat":                       append([]string{"indexer", "profile"}, aboveReaders...),
		"indexer":                   append([]string{"bat", "profile"}, aboveReaders...),
		"profile":                   append([]string{"bat", "indexer"}, aboveReaders...),
		"internal/attribute":        append([]string{"internal/model/heat"}, aboveJoin...),
		"internal/model/heat":       append([]string{"bat", "profile"}, aboveModel...),
		"internal/model/symbolized": append([]string{"bat", "profile", "internal/model/heat"}, aboveModel...),
		"internal/model/calltree":   append([]string{"bat", "profile"}, aboveModel...),
		"internal/model/assembly":   append([]string{"bat", "profile"}, aboveModel...),
		"internal/disasm":           append([]string{"bat", "indexer", "profile"}, aboveReaders...),
		"internal/remark":           append([]string{"bat", "indexer", "profile"}, aboveReaders...),
		"internal/record":           append([]string{"internal/workspace"}, fronts...),
		"internal/workspace":        fronts,
		"internal/present/wording":  fronts,
		"internal/testkit/truth":    append([]string{"bat", "indexer", "profile"}, aboveReaders...),
	} {
		if _, ok := g[from]; !ok {
			t.Errorf("there is a rule for %s, but no such package", from)
		}
		for imported, route := range g.routes(from) {
			if within(imported, forbidden...) {
				t.Errorf("%s must not depend on %s: %s", from, imported, route)
			}
		}
	}
}

func TestDirectImports(t *testing.T) {
	g := readGraph(t)
	for _, from := range slices.Sorted(maps.Keys(g)) {
		for _, imported := range g[from] {
			_, ours := g[imported]
			var rule string
			switch {
			case from == "." && ours && imported != "internal/cli":
				rule = "the command only calls internal/cli"
			case within(imported, "go.lsp.dev") && !within(from, "lsp"):
				rule = "only lsp knows the protocol"
			case imported == "github.com/ianlancetaylor/demangle" && from != "internal/base/symname":
				rule = "symname bounds what demangling may cost"
			case within(imported, "github.com/grafana/pyroscope", "connectrpc.com") && from != "internal/testkit/servertest":
				rule = "Pyroscope's API module, which brings gRPC with it, is only for the fake server"
			case within(imported, "internal/objfile/elffile", "internal/objfile/machofile") && from != "internal/objfile/formats":
				rule = "object files are read through the interface of internal/objfile"
			case within(imported, "debug/elf", "debug/macho") && within(from, "indexer"):
				rule = "indexer knows no object-file format"
			case imported == runsPrograms && !within(from, "internal/record", "internal/workspace/repository", "internal/testkit/toolchain"):
				rule = "hotlens runs no program except git, valgrind and the one that it is asked to record"
			case imported == "bat" && within(from, "internal/attribute") && from != "internal/attribute/bolt":
				rule = "addresses are translated through BAT in internal/attribute/bolt alone"
			case imported == "profile" && within(from, "internal/attribute/bolt", "internal/attribute/program"):
				rule = "what the join knows of a binary does not depend on a profile"
			case within(from, "profile/internal") && imported == "profile":
				rule = "the decoders know nothing of the model"
			case within(from, "internal/attribute", "internal/model") && within(imported, "os", "net", "internal/base/regular"):
				rule = "the join and its result do no I/O"
			default:
				continue
			}
			t.Errorf("%s imports %s, but %s", from, imported, rule)
		}
	}
}
