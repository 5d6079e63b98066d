package attribute

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute/blockmap"
	"github.com/hotlens/hotlens/internal/attribute/bolt"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/profile"
)

func (r *Recording) eachGraphPlace(visit func(id profile.PlaceID, weight uint64)) {
	for _, g := range r.series.Graphs {
		visit(g.Start, 0)
		for _, b := range g.Blocks {
			visit(b.At, blockWeight(&b))
			for _, edge := range b.Successors {
				visit(edge.To, 0)
			}
			for _, call := range b.Calls {
				visit(call.From, 0)
				visit(call.To, 0)
			}
		}
		for _, probe := range g.Probes {
			visit(probe.At, 0)
		}
	}
}

// blockWeight is what a block counts for where there is no code to look at.
func blockWeight(b *profile.Block) uint64 {
	var out uint64
	for _, edge := range b.Successors {
		saturate.Grow(&out, edge.Count)
	}
	return max(out, b.Arrivals, b.Samples)
}

// countsOnlyFunctions reports whether the recording has blocks and does not say where they are.
func (r *Recording) countsOnlyFunctions() bool {
	return len(r.series.Graphs) > 0 && !slices.ContainsFunc(r.series.Graphs, hasOffsets)
}

func hasOffsets(g profile.Graph) bool {
	return slices.ContainsFunc(g.Blocks, func(b profile.Block) bool { return b.HasOffset })
}

// MentionsProbes reports whether the part's graphs have pseudo-probes.
func (p *Part) MentionsProbes() bool {
	return slices.ContainsFunc(p.recording.series.Graphs, func(g profile.Graph) bool { return len(g.Probes) > 0 })
}

// probeSelectors picks, for each probe, the frame of the function that the compiler put it in.
func (r *Recording) probeSelectors() (selectors []symbolized.FrameSelector) {
	for id := range r.profile.Places {
		if place := &r.profile.Places[id]; place.Kind == profile.ProbeOfGUID {
			if selectors == nil {
				selectors = make([]symbolized.FrameSelector, len(r.profile.Places))
			}
			selectors[id] = symbolized.FrameSelector{GUID: place.Offset, Declaration: place.Index == 0}
		}
	}
	return selectors
}

// resolveGraphs resolves the places of the part's graphs.
func (b *Binding) resolveGraphs() {
	graphs, places := b.part.recording.series.Graphs, b.part.recording.profile.Places
	if len(graphs) == 0 {
		return
	}
	starts := map[string]point{}
	for i, id := range b.part.places {
		if place := &places[id]; place.Kind == profile.BlockIndex && place.Index == 0 && place.Offset == 0 {
			b.points[i] = b.resolveName(place.Symbol)
			starts[place.Symbol] = b.points[i]
		}
	}
	b.blocks = make([]*blockmap.Map, len(graphs))
	for i := range graphs {
		g := &graphs[i]
		start := b.point(g.Start)
		if start.lost == symbolized.Ambiguous && b.Build.Output == nil {
			*start = b.namesakeFitting(g)
			starts[places[g.Start].Symbol] = *start
		}
		if start.f != nil {
			b.blocks[i] = b.mapBlocks(g, start.f)
			b.resolveProbes(g, start.f)
		}
		b.resolveBlocks(g, b.blocks[i])
	}
	b.resolveEntries(starts)
}

// mapBlocks places the blocks of g in f.
func (b *Binding) mapBlocks(g *profile.Graph, f *indexer.Symbol) *blockmap.Map {
	return blockmap.New(b.part.recording.profile, g, f, b.Build.Input.Code(f), b.Build.bolt.BlockOffsets(f))
}

// pointIn returns the point of a placed block, or of one of its calls.
func pointIn(m *blockmap.Map, block *profile.Block, id profile.PlaceID) *point {
	return &point{f: m.Symbol, at: m.Address(block, id)}
}

// namesakeFitting returns the start of the one function of g's name whose code g fits.
// Through BAT the number in a local name follows the output, which may not be at hand.
func (b *Binding) namesakeFitting(g *profile.Graph) point {
	const maxNamesakes = 16 // more than this are copies of one function from a header, which all fit
	input, ambiguous := b.Build.Input, point{lost: symbolized.Ambiguous}
	namesakes := bolt.Named(input, b.part.recording.profile.Places[g.Start].Symbol, false)
	if len(namesakes) > maxNamesakes {
		return ambiguous
	}
	namesakes = slices.DeleteFunc(slices.Clone(namesakes), func(f *indexer.Symbol) bool {
		m := b.mapBlocks(g, f)
		return len(m.Code) > 0 && m.Misfits() > 0
	})
	if len(namesakes) != 1 {
		return ambiguous
	}
	return point{f: input.Symbols().At(namesakes[0].Address), at: namesakes[0].Address}
}

// resolveBlocks resolves the blocks and calls of a graph. m is nil if the binary lacks the function.
func (b *Binding) resolveBlocks(g *profile.Graph, m *blockmap.Map) {
	resolve := func(id profile.PlaceID, block *profile.Block) {
		if id == g.Start {
			return
		}
		if m == nil {
			*b.point(id) = *b.point(g.Start)
		} else if _, placed := m.First(block); placed {
			*b.point(id) = *pointIn(m, block, id)
		} else {
			*b.point(id) = point{lost: whyUnplaced(m)}
		}
	}
	for k := range g.Blocks {
		block := &g.Blocks[k]
		resolve(block.At, block)
		for _, call := range block.Calls {
			resolve(call.From, block)
		}
	}
	for _, block := range g.Blocks {
		for _, edge := range block.Successors {
			index := b.part.recording.profile.Places[edge.To].Index
			if _, listed := g.Find(index); !listed {
				resolve(edge.To, &profile.Block{Index: index})
			}
		}
	}
}

func whyUnplaced(m *blockmap.Map) symbolized.Reason {
	if len(m.Code) == 0 {
		return symbolized.Undecoded
	}
	return symbolized.FunctionOnly
}

// resolveEntries resolves the secondary entries that calls go to. The profile has
// only their numbers: a direct call or the output's note has their addresses.
func (b *Binding) resolveEntries(starts map[string]point) {
	recording := b.part.recording
	for _, g := range recording.series.Graphs {
		for _, block := range g.Blocks {
			for _, call := range block.Calls {
				place := &recording.profile.Places[call.To]
				if place.Kind != profile.SecondaryEntry || b.point(call.To).f != nil {
					continue
				}
				if f := starts[place.Symbol].f; f != nil {
					*b.point(call.To) = b.secondaryEntry(f, place.Index, b.point(call.From))
				}
			}
		}
	}
}

func (b *Binding) secondaryEntry(f *indexer.Symbol, number uint32, call *point) point {
	if code, i := b.codeAt(call); i >= 0 && code[i].Target > f.Address && uint64(code[i].Target-f.Address) < f.Size {
		return point{f: f, at: code[i].Target}
	}
	if at, ok := b.Build.bolt.SecondaryEntry(f, number); ok {
		return point{f: f, at: at}
	}
	return point{lost: symbolized.FunctionOnly}
}

// resolveProbes resolves the probes of g, which lies in f, unless another function had a copy of them.
func (b *Binding) resolveProbes(g *profile.Graph, f *indexer.Symbol) {
	if len(g.Probes) == 0 || b.Build.Probes == nil {
		return
	}
	type key struct {
		guid  uint64
		index uint32
	}
	addresses := map[key]indexer.Address{}
	for _, probe := range slices.Backward(b.Build.Probes.In(*f)) {
		addresses[key{probe.Scope.GUID, probe.Index}] = probe.Address
		for scope := probe.Scope; scope != nil; scope = scope.Parent {
			addresses[key{scope.GUID, 0}] = probe.Address
		}
	}
	for _, probe := range g.Probes {
		place, p := &b.part.recording.profile.Places[probe.At], b.point(probe.At)
		if at, ok := addresses[key{place.Offset, place.Index}]; ok && p.f == nil {
			*p = point{f: f, at: at}
		}
	}
}
