package lsp

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/present/wording"
)

const (
	defaultHotspots  = 100
	linesPerFunction = 10
)

type hotspotsParams struct {
	Limit    int  `json:"limit"`
	ByChange bool `json:"byChange"`
}

type hotspots struct {
	Functions []hotFunction `json:"functions"`
	Lines     []hotLine     `json:"lines"`
	Cold      []hotFunction `json:"cold"`
}

type hotFunction struct {
	Name     string             `json:"name"`
	Symbol   string             `json:"symbol"`
	Location *protocol.Location `json:"location,omitzero"`
	Label    string             `json:"label"`
	Share    float64            `json:"share"`
	Entries  *uint64            `json:"entries,omitzero"`
	Stale    bool               `json:"stale,omitzero"`
	Change   *change            `json:"change,omitzero"`
	Lines    []hotLine          `json:"lines"`
}

type hotLine struct {
	Path     string             `json:"path"`
	Line     int                `json:"line"`
	Location *protocol.Location `json:"location,omitzero"`
	Text     string             `json:"text,omitempty"`
	Label    string             `json:"label"`
	Count    uint64             `json:"count"`
	Share    float64            `json:"share"`
	Stale    bool               `json:"stale,omitzero"`
	Change   *change            `json:"change,omitzero"`
}

// A candidate is a function or a line of some folder, and how high it ranks.
type candidate[T any] struct {
	*viewpoint
	item T
	rank float64
}

func (s *server) hotspots(ctx context.Context, p *hotspotsParams) (hotspots, error) {
	sc := s.scene()
	jsonrpc2.Async(ctx)
	var (
		functions, cold []candidate[*heat.Function]
		lines           []candidate[*heat.Line]
	)
	for _, f := range sc.folders {
		if f.load == nil || f.load.Heat == nil {
			continue
		}
		v, h := sc.view(f.load), f.load.Heat
		for _, fn := range h.Functions {
			functions = append(functions, candidate[*heat.Function]{v, fn, p.rank(h, fn.Weight, fn.Base)})
		}
		for _, fn := range h.ColdButHot() {
			cold = append(cold, candidate[*heat.Function]{v, fn, h.Share(fn.ColdWeight)})
		}
		for _, path := range slices.Sorted(maps.Keys(h.Files)) {
			for _, l := range h.Files[path].Lines {
				lines = append(lines, candidate[*heat.Line]{v, l, p.rank(h, l.Weight, l.Base)})
			}
		}
	}
	limit := cmp.Or(max(p.Limit, 0), defaultHotspots)
	return hotspots{
		Functions: best(functions, limit, (*viewpoint).hotFunction),
		Lines:     best(lines, limit, (*viewpoint).hotLine),
		Cold:      best(cold, limit, (*viewpoint).hotFunction),
	}, nil
}

// rank is a share; or, by change, the size of a change that is more than noise.
func (p *hotspotsParams) rank(h *heat.Heat, weight uint64, base *heat.Base) float64 {
	switch {
	case !p.ByChange || h.BaseTotal == 0:
		return h.Share(weight)
	case base == nil:
		base = &heat.Base{}
	case base.Trend == heat.Same:
		return 0
	}
	return math.Abs(float64(weight)-float64(base.Weight)) / float64(h.BaseTotal)
}

// best describes the highest candidates, passing over those that describe refuses.
func best[T, R any](candidates []candidate[T], limit int, describe func(*viewpoint, T) (R, bool)) []R {
	candidates = slices.DeleteFunc(candidates, func(c candidate[T]) bool { return c.rank == 0 })
	slices.SortStableFunc(candidates, func(a, b candidate[T]) int { return cmp.Compare(b.rank, a.rank) })
	var described []R
	for _, c := range candidates {
		if len(described) == limit {
			break
		}
		if r, ok := describe(c.viewpoint, c.item); ok {
			described = append(described, r)
		}
	}
	return described
}

func (v *viewpoint) hotFunction(profiled *heat.Function) (hotFunction, bool) {
	h, fn := v.Heat, v.edits().Function(profiled)
	hot := hotFunction{
		Name: fn.Name, Symbol: fn.Symbol, Location: v.location(fn.Position),
		Label: wording.Short(fn.Weight, h.Metric.Unit), Share: h.Share(fn.Weight), Stale: fn.Stale, Change: functionChange(h, fn),
	}
	if fn.HasEntries {
		hot.Entries = &fn.Entries
	}
	for _, share := range profiled.Lines {
		file := h.Files[share.Path]
		if len(hot.Lines) == linesPerFunction || file == nil || file.Line(share.Line) == nil {
			continue
		}
		if line, ok := v.hotLine(file.Line(share.Line)); ok {
			line.Share = h.Share(share.Weight)
			hot.Lines = append(hot.Lines, line)
		}
	}
	return hot, true
}

// hotLine refuses a line that has been removed.
func (v *viewpoint) hotLine(profiled *heat.Line) (hotLine, bool) {
	h, l := v.Heat, v.edits().Line(profiled)
	if l == nil {
		return hotLine{}, false
	}
	return hotLine{
		Path: l.Path, Line: l.Line - 1, Location: v.location(l.Position), Text: strings.TrimSpace(v.textAt(l.Position)),
		Label: wording.Count(h, l), Count: l.Count, Share: h.Share(l.Weight), Stale: l.Stale, Change: lineChange(h, l),
	}, true
}
