package lsp

import (
	"cmp"
	"context"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/hotlens/hotlens/internal/present/wording"
)

func (s *server) inlayHint(_ context.Context, p *protocol.InlayHintParams) ([]protocol.InlayHint, error) {
	src := s.state().source(p.TextDocument.URI)
	if src == nil || src.Settings.InlayHints != nil && !*src.Settings.InlayHints {
		return nil, nil
	}
	first, last := int(p.Range.Start.Line)+1, int(p.Range.End.Line)+1
	totals := map[int]string{}
	if s.client.totalsInHints {
		for n, functions := range src.declarations(first, last, s.client.inlinedLenses) {
			totals[n] = "ƒ " + wording.WithFilter(wording.Lens(src.Heat, functions), src.Filter)
		}
	}
	lines := src.lines(first, last)
	hints, padded := make([]protocol.InlayHint, 0, len(lines)), new(true)
	add := func(n int, label string) {
		hints = append(hints, protocol.InlayHint{Position: codeRange(src.current.text, n).End, Label: protocol.String(label), PaddingLeft: padded})
	}
	for _, l := range lines {
		label := wording.Hint(src.Heat, l)
		if label == "" {
			continue
		}
		if total, ok := totals[l.Line]; ok {
			label += "  " + total
			delete(totals, l.Line)
		}
		add(l.Line, label)
	}
	for n, total := range totals {
		add(n, total)
	}
	slices.SortFunc(hints, func(a, b protocol.InlayHint) int { return cmp.Compare(a.Position.Line, b.Position.Line) })
	return hints, nil
}
