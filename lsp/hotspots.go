package lsp

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/present/wording"
)

const (
	defaultHotspots  = 100
	linesPerFunction = 10
)

type hotspotsParams struct {
	Folder   uri.URI `json:"folder"`
	Limit    int     `json:"limit"`
	ByChange bool    `json:"byChange"`
}

type hotspots struct {
	Functions []hotFunction `json:"functions"`
	Lines     []hotLine     `json:"lines"`
	Cold      []hotFunction `json:"cold"`
}

// A hotspot is what a function and a line have in common.
type hotspot struct {
	Location *protocol.Location `json:"location,omitzero"`
	Label    string             `json:"label"`
	Share    float64            `json:"share"`
	Stale    bool               `json:"stale,omitzero"`
	Change   *change            `json:"change,omitzero"`
	Hot      bool               `json:"hot,omitzero"`
	Display  string             `json:"display"`
	Row      string             `json:"row"`
	Tooltip  string             `json:"tooltip"`
}

type hotFunction struct {
	hotspot
	Name    string    `json:"name"`
	Symbol  string    `json:"symbol"`
	Entries *uint64   `json:"entries,omitzero"`
	Lines   []hotLine `json:"lines"`
}

type hotLine struct {
	hotspot
	Path  string `json:"path"`
	Line  int    `json:"line"`
	Text  string `json:"text,omitempty"`
	Count uint64 `json:"count"`
}

// A candidate is a function or a line of some folder, and how high it ranks.
type candidate[T any] struct {
	*requestView
	item T
	rank float64
}

func (s *server) hotspots(ctx context.Context, p *hotspotsParams) (hotspots, error) {
	state := s.state()
	jsonrpc2.Async(ctx)
	var (
		functions, cold []candidate[*heat.Function]
		lines           []candidate[*heat.Line]
	)
	for _, f := range state.only(p.Folder) {
		if f.shown == nil || f.shown.Heat == nil {
			continue
		}
		v, h := state.view(f.shown), f.shown.Heat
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
		Functions: best(functions, limit, (*requestView).hotFunction),
		Lines:     best(lines, limit, (*requestView).hotLine),
		Cold:      best(cold, limit, (*requestView).hotFunction),
	}, nil
}

// rank is the share of the total. When ranking by change it is the size of the change, and 0 for one within noise.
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

// best describes the highest candidates, and skips those for which describe returns false.
func best[T, R any](candidates []candidate[T], limit int, describe func(*requestView, T) (R, bool)) []R {
	candidates = slices.DeleteFunc(candidates, func(c candidate[T]) bool { return c.rank == 0 })
	slices.SortStableFunc(candidates, func(a, b candidate[T]) int { return cmp.Compare(b.rank, a.rank) })
	var described []R
	for _, c := range candidates {
		if len(described) == limit {
			break
		}
		if r, ok := describe(c.requestView, c.item); ok {
			described = append(described, r)
		}
	}
	return described
}

func (v *requestView) hotFunction(profiled *heat.Function) (hotFunction, bool) {
	h, fn := v.Heat, v.edits().Function(profiled)
	hot := hotFunction{Name: fn.Name, Symbol: fn.Symbol, hotspot: hotspot{
		Location: v.location(fn.Position), Label: wording.Short(fn.Weight, h.Metric.Unit), Stale: fn.Stale, Change: functionChange(h, fn),
	}}
	heading := fn.Name
	if fn.HasEntries {
		hot.Entries, heading = &fn.Entries, heading+"\n"+wording.Plural(fn.Entries, "call")
	}
	hot.describe(h, fn.Weight, fn.Name, heading)
	for _, share := range profiled.Lines {
		file := h.Files[share.Path]
		if len(hot.Lines) == linesPerFunction || file == nil || file.Line(share.Line) == nil {
			continue
		}
		if line, ok := v.partOfLine(file.Line(share.Line), share.Weight); ok {
			hot.Lines = append(hot.Lines, line)
		}
	}
	return hot, true
}

func (v *requestView) hotLine(profiled *heat.Line) (hotLine, bool) {
	return v.partOfLine(profiled, profiled.Weight)
}

// partOfLine describes a line with the given part of its weight. It returns false if the line has been removed.
func (v *requestView) partOfLine(profiled *heat.Line, weight uint64) (hotLine, bool) {
	h, l := v.Heat, v.edits().Line(profiled)
	if l == nil {
		return hotLine{}, false
	}
	hot := hotLine{Path: l.Path, Line: l.Line - 1, Text: strings.TrimSpace(v.textAt(l.Position)), Count: l.Count, hotspot: hotspot{
		Location: v.location(l.Position), Label: wording.Count(h, l), Stale: l.Stale, Change: lineChange(h, l),
	}}
	place := fmt.Sprintf("%s:%d", l.Path, l.Line)
	hot.describe(h, weight, cmp.Or(hot.Text, place), place)
	return hot, true
}

// describe sets the share, and the texts that clients show as they are.
func (hot *hotspot) describe(h *heat.Heat, weight uint64, name, heading string) {
	hot.Share, hot.Hot = h.Share(weight), isHot(h, weight)
	hot.Display = wording.MarkedShare(hot.Share, hot.Stale)
	figure := hot.Label
	hot.Tooltip = fmt.Sprintf("%s\n%s, %s of the total", heading, hot.Label, wording.Percent(hot.Share))
	if c := hot.Change; c != nil && c.Trend != heat.Same {
		figure += " " + c.Label
		hot.Tooltip += fmt.Sprintf("\n%s: %s than the baseline", c.Label, c.Trend)
	}
	if hot.Stale {
		hot.Tooltip += "\nStale: the code has changed since it was profiled"
	}
	hot.Row = fmt.Sprintf("%6s %7s  %s", hot.Display, figure, wording.Plain(strings.ReplaceAll(name, "\t", " ")))
}
