package attribute

import (
	"cmp"
	"iter"
	"slices"

	"github.com/hotlens/hotlens/bat"
	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute/cfg"
	"github.com/hotlens/hotlens/internal/base/addr"
	"github.com/hotlens/hotlens/internal/base/saturate"
)

// A movedBlock is a block of the input, and the code that BOLT made of it.
type movedBlock struct {
	fragment   *bat.Fragment
	start, end indexer.Address // in the output
	first      int             // its first instruction in the input
	branches   []bat.Entry
}

// movedBlocks yields, in the output's order, those blocks of f that still have code.
func (f *function) movedBlocks(main *bat.Fragment) iter.Seq[movedBlock] {
	return func(yield func(movedBlock) bool) {
		for _, fragment := range main.Family() {
			for entries := fragment.Entries; len(entries) > 0; {
				entry, n := entries[0], 1
				for n < len(entries) && entries[n].Branch {
					n++
				}
				end := fragment.Size
				if n < len(entries) {
					end = min(uint64(entries[n].Output), end)
				}
				base := addr.ELF(fragment.Address)
				first, starts := f.code.Index(f.symbol.Address + addr.ELF(entry.Input))
				block := movedBlock{fragment, base + addr.ELF(entry.Output), base + addr.ELF(end), first, entries[1:n]}
				entries = entries[n:]
				if starts && block.start < block.end && !f.isTrampoline(block) && !yield(block) {
					return
				}
			}
		}
	}
}

// isTrampoline reports whether a block is a lone jump that BOLT split off, as
// for a conditional tail call. It gets the input offset of the block it came from.
func (f *function) isTrampoline(block movedBlock) bool {
	build := f.binding.Build
	symbol := build.outputSymbol(block.fragment)
	if symbol == nil {
		return false
	}
	code := build.Output.code(symbol)
	i, starts := code.Index(block.start)
	if !starts || code[i].Kind != indexer.Jump {
		return false
	}
	return slices.ContainsFunc(f.code[block.first:f.code.Terminator(block.first)+1], func(in indexer.Instruction) bool {
		return in.Kind != indexer.Nop && in.Kind != indexer.Jump
	})
}

// blockStart returns the first instruction, in the input, of the block that a
// jump of the output ends, or index if BOLT did not move it. A jump that BOLT
// added has no place of its own in the input.
func (f *function) blockStart(jump indexer.Address, index int) int {
	build := f.binding.Build
	if build.mains[f.symbol] == nil {
		return index
	}
	fragment := build.BAT.Fragment(addr.Bolted(jump))
	after, _ := slices.BinarySearchFunc(fragment.Entries, uint32(addr.Bolted(jump)-fragment.Address)+1,
		func(e bat.Entry, offset uint32) int { return cmp.Compare(e.Output, offset) })
	for _, entry := range slices.Backward(fragment.Entries[:after]) {
		if first, starts := f.code.Index(f.symbol.Address + addr.ELF(entry.Input)); starts && !entry.Branch {
			return first
		}
	}
	return index
}

func (c *counting) fragmentTrace(f *function, fragment *bat.Fragment) *trace {
	return c.traces[f.binding.Build.outputSymbol(fragment)]
}

// addBoltedFallThroughs adds an edge wherever a run went from one block into the next.
func (c *counting) addBoltedFallThroughs(f *function, main *bat.Fragment) {
	var previous movedBlock
	for block := range f.movedBlocks(main) {
		if t := c.fragmentTrace(f, block.fragment); t != nil && previous.fragment == block.fragment && previous.end == block.start {
			if i, starts := t.code.Index(block.start); starts && i > 0 && t.fell(i-1) > 0 {
				f.records.Edges = append(f.records.Edges, cfg.Edge{From: previous.first, To: block.first, Count: t.fell(i - 1)})
			}
		}
		previous = block
	}
}

// observeBolted gives the input's instructions the counts of the code that BOLT
// made of them. Those that it made nothing of keep what the edges imply.
func (c *counting) observeBolted(f *function, main *bat.Fragment) {
	blocks := slices.Collect(f.movedBlocks(main))
	starts, observed := make([]bool, len(f.code)), make([]bool, len(f.code))
	for _, block := range blocks {
		starts[block.first] = true
	}
	for _, block := range blocks {
		t := c.fragmentTrace(f, block.fragment)
		count := t.countAt(block.start)
		for i := block.first; ; i++ {
			if !observed[i] {
				observed[i], f.counts[i] = true, 0
			}
			saturate.Grow(&f.counts[i], count) // BOLT may have duplicated the block
			if f.code.EndsBlock(i) || starts[i+1] || f.graph.StartsBlock(i+1) {
				break
			}
			if f.code[i].Kind == indexer.Call {
				count = t.countAfterCall(block, f.code[i].Address-f.symbol.Address, i == block.first, count)
			}
		}
	}
}

func (t *trace) countAt(address indexer.Address) uint64 {
	if t != nil {
		if i, starts := t.code.Index(address); starts {
			return t.counts[i]
		}
	}
	return 0
}

// countAfterCall returns how often the call at an input offset came back, given how often it was made.
func (t *trace) countAfterCall(block movedBlock, offset indexer.Address, opensBlock bool, made uint64) uint64 {
	call := block.start
	if k := slices.IndexFunc(block.branches, func(e bat.Entry) bool { return addr.ELF(e.Input) == offset }); k >= 0 {
		call = addr.ELF(block.fragment.Address) + addr.ELF(block.branches[k].Output)
	} else if !opensBlock {
		return made
	}
	if t == nil {
		return 0
	}
	i, starts := t.code.Index(call)
	switch {
	case !starts || t.code[i].Kind != indexer.Call:
		return made
	case t.code.End(i) < block.end:
		return t.countAt(t.code.End(i))
	}
	// What follows is another block, which has other ways in.
	return min(made, t.countAt(t.code.End(i)))
}

// markCold marks the sites that BOLT moved to a cold fragment.
func (f *function) markCold() {
	main := f.binding.Build.mains[f.symbol]
	if main == nil || len(main.Family()) == 1 {
		return
	}
	kinds := map[int]bat.Kind{}
	for block := range f.movedBlocks(main) {
		if _, duplicated := kinds[block.first]; !duplicated {
			kinds[block.first] = block.fragment.Kind
		}
	}
	cold := false
	for i := range f.code {
		if kind, ok := kinds[i]; ok {
			cold = kind == bat.Cold
		}
		f.body.Sites[i].Cold = f.body.Sites[i].Cold || cold
	}
}
