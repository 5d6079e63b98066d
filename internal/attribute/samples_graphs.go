package attribute

import (
	"math"

	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/profile"
)

// addWholeFunctions adds graphs whose blocks cannot be placed.
func (a *addition) addWholeFunctions() {
	for i := range a.series.Graphs {
		g := &a.series.Graphs[i]
		start, binding := a.resolve(g.Start)
		if start.lost != "" {
			a.Symbolized.AddUnattributed(start.lost, a.graphWeight(g))
			continue
		}
		if !a.executions() {
			a.refs[g.Start], _ = a.sampledSiteAt(start, binding)
		} else if ref, totals, _ := a.instructionCounts(binding, start.f); len(totals.Sites) > 0 {
			a.refs[g.Start] = ref
		}
		_, totals := a.symbolCounts(binding, start.f)
		totals.Coarse = true
		saturate.Grow(&totals.Unplaced, a.graphWeight(g))
		for i := range totals.Sites {
			totals.Sites[i].Never = false
		}
		if a.executions() && totals.Function == totals.Symbol {
			entries := g.Arrivals
			for _, loops := range loopsToStart(a.profile, g, entries) {
				entries = saturate.Sub(entries, loops)
			}
			totals.HasEntries, totals.Entries = true, saturate.Add(totals.Entries, entries)
		}
	}
}

// graphWeight returns a graph's samples, or the instructions executed in its listed blocks.
func (a *addition) graphWeight(g *profile.Graph) (weight uint64) {
	in, out := a.profile.Flows(g)
	for k, block := range g.Blocks {
		length := uint64(max(block.Instructions, 1))
		if a.executions() {
			saturate.Grow(&weight, min(max(in[k], out[k]), math.MaxUint64/length)*length)
		} else {
			saturate.Grow(&weight, block.Samples)
		}
	}
	return weight
}

// addBlockSamples spreads each block's samples evenly over its instructions.
func (a *addition) addBlockSamples() {
	for _, g := range a.series.Graphs {
		for _, block := range g.Blocks {
			a.spread(&block)
		}
	}
	a.eachPlace(func(id profile.PlaceID, _ uint64) {
		if a.refs[id].Symbol == 0 {
			a.refs[id], _ = a.sampledSite(id)
		}
	})
}

func (a *addition) spread(block *profile.Block) {
	p, binding := a.resolve(block.At)
	if p.lost != "" {
		a.Symbolized.AddUnattributed(p.lost, block.Samples)
		return
	}
	code, first := binding.codeAt(p)
	if first < 0 {
		a.Symbolized.AddUnattributed(symbolized.Undecoded, block.Samples)
		return
	}
	left := block.Samples
	for rest := code[first:min(first+max(int(block.Instructions), 1), len(code))]; left > 0; rest = rest[1:] {
		share := (left-1)/uint64(len(rest)) + 1
		site, _ := a.sampledSiteAt(&point{f: p.f, at: rest[0].Address}, binding)
		totals := a.Symbolized.Symbol(site)
		totals.Coarse = true
		saturate.Grow(&totals.Sites[site.Site].Count, share)
		left -= share
	}
}
