package attribute

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute/bolt"
	"github.com/hotlens/hotlens/internal/attribute/cfg"
	"github.com/hotlens/hotlens/internal/attribute/program"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// addBoltedFallThroughs adds an edge wherever a run went from one block into the next.
func (c *counter) addBoltedFallThroughs(f *function) {
	var previous bolt.Block
	for block := range f.binding.Build.bolt.Blocks(f.symbol) {
		if t := c.traces[block.Symbol]; t != nil && block.Follows(previous) {
			if i, starts := t.code.Index(block.Start); starts && i > 0 && t.fallThroughs(i-1) > 0 {
				f.records.Edges = append(f.records.Edges, cfg.Edge{From: previous.First, To: block.First, Count: t.fallThroughs(i - 1)})
			}
		}
		previous = block
	}
}

// observeBolted gives the input's instructions the counts of the code that BOLT
// made of them. Those that it removed keep what the edges imply.
func (c *counter) observeBolted(f *function) {
	blocks := slices.Collect(f.binding.Build.bolt.Blocks(f.symbol))
	starts, observed := make([]bool, len(f.code)), make([]bool, len(f.code))
	for _, block := range blocks {
		starts[block.First] = true
	}
	for _, block := range blocks {
		t := c.traces[block.Symbol]
		count := t.countAt(block.Start)
		for i := block.First; ; i++ {
			if !observed[i] {
				observed[i], f.counts[i] = true, 0
			}
			saturate.Grow(&f.counts[i], count) // BOLT may have duplicated the block
			if f.code.EndsBlock(i) || starts[i+1] || f.graph.StartsBlock(i+1) {
				break
			}
			if f.code[i].Kind == indexer.Call {
				count = t.countAfterCall(block, uint32(f.code[i].Address-f.symbol.Address), i == block.First, count)
			}
		}
	}
}

func (t *trace) countAt(address bolt.Address) uint64 {
	if t != nil {
		if i, starts := t.code.Index(address); starts {
			return t.counts[i]
		}
	}
	return 0
}

// countAfterCall returns how often the call at an input offset came back, given how often it was made.
func (t *trace) countAfterCall(block bolt.Block, offset uint32, opensBlock bool, made uint64) uint64 {
	call := block.Start
	if at, ok := block.Branch(offset); ok {
		call = at
	} else if !opensBlock {
		return made
	}
	if t == nil {
		return 0
	}
	i, starts := t.code.Index(call)
	switch {
	case !starts || t.code.Code[i].Kind != indexer.Call:
		return made
	case t.code.End(i) < block.End:
		return t.countAt(t.code.End(i))
	}
	// What follows is another block, which has other ways in.
	return min(made, t.countAt(t.code.End(i)))
}

// isUnoptimized reports whether f ran in a BOLT output as the compiler wrote it. By default BOLT skips what its profile lacks.
func (b *Build) isUnoptimized(f *indexer.Symbol) bool {
	return b.Output != nil && !b.bolt.Moved(f) && !program.IsStub(f.Name) && !b.bolt.Folded(f)
}

// markLayout marks the sites of f that BOLT moved to a cold fragment, or left unoptimized.
func (b *Build) markLayout(f *indexer.Symbol, sites []symbolized.Site) {
	if b.isUnoptimized(f) {
		for i := range sites {
			sites[i].Unoptimized = true
		}
	}
	for i := range b.bolt.ColdInstructions(f) {
		sites[i].Cold = true
	}
}
