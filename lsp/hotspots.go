package lsp

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"go.lsp.dev/uri"

	"github.com/hotlens/hotlens/internal/model/heat"
)

const defaultHotspots = 100

type hotspotsParams struct {
	Folder   uri.URI   `json:"folder"`
	Cost     costParam `json:"cost"`
	Limit    int       `json:"limit"`
	ByChange bool      `json:"byChange"`
}

type hotspots struct {
	Functions   []hotFunction `json:"functions"`
	Lines       []hotLine     `json:"lines"`
	Cold        []hotFunction `json:"cold"`
	Unoptimized []hotFunction `json:"unoptimized,omitempty"`
	NotOwn      []hotRest     `json:"notOwn,omitempty"`
	View        string        `json:"view,omitempty"`
}

// A candidate is a function or a line of some folder, and how high it ranks.
type candidate[T any] struct {
	*requestView
	item T
	rank float64
}

func (s *server) hotspots(ctx context.Context, p *hotspotsParams) (hotspots, error) {
	if err := p.Cost.check(); err != nil {
		return hotspots{}, err
	}
	state := s.state()
	async(ctx)
	var (
		result                       hotspots
		functions, cold, unoptimized []candidate[*heat.Function]
		lines                        []candidate[*heat.Line]
	)
	folders := state.only(p.Folder)
	for _, f := range folders {
		if f.shown == nil || f.shown.Heat == nil || ctx.Err() != nil {
			continue
		}
		v := state.view(f.shown)
		v.useCost(p.Cost)
		h := v.Heat
		byChange := p.ByChange && h.BaseTotal > 0
		for _, fn := range p.functionsOf(h) {
			functions = append(functions, candidate[*heat.Function]{v, fn, p.rank(h, h.FunctionCost(fn), fn.Base)})
		}
		for _, fn := range h.ColdButHot() {
			cold = append(cold, candidate[*heat.Function]{v, fn, h.Share(fn.ColdWeight)})
		}
		for _, fn := range h.UnoptimizedButHot() {
			unoptimized = append(unoptimized, candidate[*heat.Function]{v, fn, h.Share(fn.UnoptimizedWeight)})
		}
		for _, path := range slices.Sorted(maps.Keys(h.Files)) {
			for _, l := range slices.Concat(h.Files[path].Lines, h.Files[path].Uncounted) {
				lines = append(lines, candidate[*heat.Line]{v, l, p.rank(h, h.LineCost(l), l.Base)})
			}
		}
		if len(folders) == 1 {
			result.View = viewOf(h, v.Filter)
			if h.Cost == heat.Own && !byChange {
				result.NotOwn = notOwn(h)
			}
		}
	}
	limit := cmp.Or(max(p.Limit, 0), defaultHotspots)
	result.Functions = nameFunctions(best(ctx, functions, limit, (*requestView).hotFunction))
	result.Lines = best(ctx, lines, limit, (*requestView).hotLine)
	result.Cold = nameFunctions(best(ctx, cold, limit, (*requestView).hotFunction))
	result.Unoptimized = nameFunctions(best(ctx, unoptimized, limit, (*requestView).hotFunction))
	return result, nil
}

func (p *hotspotsParams) functionsOf(h *heat.Heat) []*heat.Function {
	if p.ByChange && h.BaseTotal > 0 {
		return h.ChangedFunctions()
	}
	return h.RankedFunctions()
}

// rank is the share of the total. When ranking by change it is the size of the change, and 0 for one within noise.
func (p *hotspotsParams) rank(h *heat.Heat, weight uint64, base *heat.Base) float64 {
	if !p.ByChange || h.BaseTotal == 0 {
		return h.Share(weight)
	}
	if c := h.Change(base); c.IsReal() {
		return float64(c.Size()) / float64(h.Comparison.Total.Before)
	}
	return 0
}

// best describes the highest candidates, and skips those for which describe returns false.
func best[T, R any](ctx context.Context, candidates []candidate[T], limit int, describe func(*requestView, T) (R, bool)) []R {
	candidates = slices.DeleteFunc(candidates, func(c candidate[T]) bool { return c.rank == 0 })
	slices.SortStableFunc(candidates, func(a, b candidate[T]) int { return cmp.Compare(b.rank, a.rank) })
	var described []R
	for _, c := range candidates {
		if len(described) == limit || ctx.Err() != nil {
			break
		}
		if r, ok := describe(c.requestView, c.item); ok {
			described = append(described, r)
		}
	}
	return described
}
