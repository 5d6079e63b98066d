package lsp

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/hotlens/hotlens/internal/present/wording"
)

func (s *server) inlayHint(_ context.Context, p *protocol.InlayHintParams) (jsonrpc2.RawMessage, error) {
	src := s.state().source(p.TextDocument.URI)
	if src == nil || src.Settings.InlayHints != nil && !*src.Settings.InlayHints {
		return hintList("[").end(), nil
	}
	first, last := int(p.Range.Start.Line)+1, int(p.Range.End.Line)+1
	totals := map[int]string{}
	if s.client.totalsInHints {
		for n, functions := range src.declarations(first, last, s.client.inlinedLenses) {
			totals[n] = "ƒ " + wording.WithFilter(wording.Lens(src.Heat, functions), src.Filter)
		}
	}
	lines, declared := src.lines(first, last), slices.Sorted(maps.Keys(totals))
	hints := append(make(hintList, 0, usualHintSize*(len(lines)+len(declared)+1)), '[')
	for len(lines)+len(declared) > 0 {
		n, label := 0, ""
		if len(lines) > 0 && (len(declared) == 0 || lines[0].Line <= declared[0]) {
			n, label, lines = lines[0].Line, wording.Hint(src.Heat, lines[0]), lines[1:]
		}
		if len(declared) > 0 && (n == 0 || n == declared[0]) {
			if label != "" {
				label += "  "
			}
			n, label, declared = declared[0], label+totals[declared[0]], declared[1:]
		}
		if label != "" {
			hints = hints.add(n, width(src.current.text.Line(n)), label)
		}
	}
	return hints.end(), nil
}

// A hintList is an unclosed JSON array of LSP's InlayHint. Editors ask for thousands after each keystroke.
// Through the library's types they leave so much garbage that a request would often have to help collect it.
type hintList []byte

// usualHintSize is a little more than most hints take, in bytes.
const usualHintSize = 88

func (l hintList) add(line int, character uint32, label string) hintList {
	if len(l) > len("[") {
		l = append(l, ',')
	}
	l = strconv.AppendInt(append(l, `{"position":{"line":`...), int64(line-1), 10)
	l = strconv.AppendInt(append(l, `,"character":`...), int64(character), 10)
	l, _ = protocol.AppendMarshal(append(l, `},"label":`...), protocol.String(label)) // a string cannot fail
	return append(l, `,"paddingLeft":true}`...)
}

func (l hintList) end() jsonrpc2.RawMessage { return jsonrpc2.RawMessage(append(l, ']')) }
