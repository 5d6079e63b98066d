package lsp

import (
	"cmp"
	"context"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/present/wording"
)

type fileHeatParams struct {
	TextDocument protocol.TextDocumentIdentifier `json:"textDocument"`
	Cost         costParam                       `json:"cost"`
}

type fileHeat struct {
	Version *int32     `json:"version"`
	Lines   []lineHeat `json:"lines"`
	Cost    heat.Cost  `json:"cost"`
	Filter  string     `json:"filter,omitempty"`
}

type lineHeat struct {
	Line       int     `json:"line"`
	State      string  `json:"state"`
	Label      string  `json:"label"`
	Display    string  `json:"display"`
	Hot        bool    `json:"hot,omitzero"`
	Level      int     `json:"level"`
	Count      uint64  `json:"count"`
	Share      float64 `json:"share"`
	LowerBound bool    `json:"lowerBound,omitzero"`
	Derived    bool    `json:"derived,omitzero"`
	Change     *change `json:"change,omitzero"`
}

type change struct {
	Trend     heat.Trend `json:"trend"`
	Label     string     `json:"label"`
	Base      uint64     `json:"base"`
	BaseShare float64    `json:"baseShare"`
}

func (s *server) fileHeat(_ context.Context, p *fileHeatParams) (*fileHeat, error) {
	state := s.state()
	src := state.source(p.TextDocument.URI)
	if err := p.Cost.check(); err != nil {
		return nil, err
	}
	if src == nil {
		return state.filteredOut(p.TextDocument.URI), nil
	}
	src.useCost(p.Cost)
	h := src.Heat
	result := &fileHeat{Cost: h.Cost, Filter: wording.Plain(src.Filter.String())}
	if d := src.current.document; d != nil {
		result.Version = &d.version
	}
	for _, l := range src.allLines() {
		cost := h.LineCost(l)
		result.Lines = append(result.Lines, lineHeat{
			Line: l.Line - 1, State: stateOf(l), Label: wording.Count(h, l), Display: wording.MarkedCount(h, l),
			Level: h.Level(cost), Hot: isHot(h, cost), LowerBound: h.IsLowerBound(h.Cost),
			Count: l.Count, Share: h.Share(cost), Derived: l.Derived, Change: lineChange(h, l),
		})
	}
	uncounted := map[int]uint64{}
	for _, l := range src.file.Uncounted {
		uncounted[l.Line] = h.LineCost(l)
	}
	for _, profiled := range src.file.Unknown {
		if n, _ := src.follow(profiled); n > 0 && src.file.Line(profiled) == nil {
			cost := uncounted[profiled]
			result.Lines = append(result.Lines, lineHeat{
				Line: n - 1, State: "unknown", Display: wording.UnknownCount, Level: h.Level(cost), Hot: isHot(h, cost), Share: h.Share(cost),
			})
		}
	}
	slices.SortFunc(result.Lines, func(a, b lineHeat) int { return cmp.Compare(a.Line, b.Line) })
	return result, nil
}

// filteredOut returns a heat without lines for a file whose counts a filter hides, so that the client still shows the filter.
func (state sessionState) filteredOut(u uri.URI) *fileHeat {
	for _, f := range state.nearest(pathOf(u)) {
		if f.shown != nil && !f.shown.Filter.IsZero() && f.shown.loaded.File(pathOf(u)) != nil {
			result := &fileHeat{Cost: f.shown.Heat.Cost, Filter: wording.Plain(f.shown.Filter.String())}
			if d := state.documents[pathOf(u)]; d != nil {
				result.Version = &d.version
			}
			return result
		}
	}
	return nil
}

// isHot reports whether a weight is worth a stop when stepping through a file, and a colour in a list.
// Below the third level, which is 0.5%, removing the code altogether would hardly be measurable.
func isHot(h *heat.Heat, weight uint64) bool { return h.Level(weight) >= 3 }

func stateOf(l *heat.Line) string {
	switch {
	case l.Gone:
		return "unknown"
	case l.Stale:
		return "stale"
	case l.Shared:
		return "shared"
	case l.Count == 0 && l.Inclusive == 0:
		return "zero"
	}
	return "counted"
}

func lineChange(h *heat.Heat, l *heat.Line) *change {
	if l.Base == nil {
		return nil
	}
	return &change{h.Change(l.Base).Trend, wording.LineChange(h, l), l.Base.Count, h.BaseShare(l.Base)}
}

func functionChange(h *heat.Heat, fn *heat.Function) *change {
	if fn.Base == nil {
		return nil
	}
	return &change{h.Change(fn.Base).Trend, wording.FunctionChange(h, fn), fn.Base.Weight, h.BaseShare(fn.Base)}
}
