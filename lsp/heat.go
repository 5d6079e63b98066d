package lsp

import (
	"cmp"
	"context"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/present/wording"
)

type fileHeatParams struct {
	TextDocument protocol.TextDocumentIdentifier `json:"textDocument"`
}

type fileHeat struct {
	Version *int32     `json:"version"`
	Lines   []lineHeat `json:"lines"`
}

type lineHeat struct {
	Line    int     `json:"line"`
	State   string  `json:"state"`
	Label   string  `json:"label"`
	Display string  `json:"display"`
	Hot     bool    `json:"hot,omitzero"`
	Level   int     `json:"level"`
	Count   uint64  `json:"count"`
	Share   float64 `json:"share"`
	Derived bool    `json:"derived,omitzero"`
	Change  *change `json:"change,omitzero"`
}

type change struct {
	Trend     heat.Trend `json:"trend"`
	Label     string     `json:"label"`
	Base      uint64     `json:"base"`
	BaseShare float64    `json:"baseShare"`
}

func (s *server) fileHeat(_ context.Context, p *fileHeatParams) (*fileHeat, error) {
	src := s.state().source(p.TextDocument.URI)
	if src == nil {
		return nil, nil
	}
	h, result := src.Heat, new(fileHeat)
	if d := src.current.document; d != nil {
		result.Version = &d.version
	}
	for _, l := range src.allLines() {
		result.Lines = append(result.Lines, lineHeat{
			Line: l.Line - 1, State: stateOf(l), Label: wording.Count(h, l), Display: wording.MarkedCount(h, l),
			Level: h.Level(l.Weight), Hot: isHot(h, l.Weight),
			Count: l.Count, Share: h.Share(l.Weight), Derived: l.Derived, Change: lineChange(h, l),
		})
	}
	for _, profiled := range src.file.Unknown {
		if n, _ := src.follow(profiled); n > 0 && src.file.Line(profiled) == nil {
			result.Lines = append(result.Lines, lineHeat{Line: n - 1, State: "unknown", Display: wording.UnknownCount})
		}
	}
	slices.SortFunc(result.Lines, func(a, b lineHeat) int { return cmp.Compare(a.Line, b.Line) })
	return result, nil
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
	return &change{l.Base.Trend, wording.LineChange(l), l.Base.Count, h.BaseShare(l.Base)}
}

func functionChange(h *heat.Heat, fn *heat.Function) *change {
	if fn.Base == nil {
		return nil
	}
	return &change{fn.Base.Trend, wording.FunctionChange(fn), fn.Base.Weight, h.BaseShare(fn.Base)}
}
