package attribute

import (
	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute/blockmap"
	"github.com/hotlens/hotlens/internal/attribute/cfg"
	"github.com/hotlens/hotlens/internal/attribute/program"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/profile"
)

// addGraphs turns BOLT's blocks into the edges, calls and entries that they were made from.
func (c *counter) addGraphs() {
	var maps []*blockmap.Map
	for i := range c.series.Graphs {
		g := &c.series.Graphs[i]
		if start := c.locate(g.Start); start.f != nil {
			maps = append(maps, start.f.binding.blocks[i])
		} else {
			c.Symbolized.AddUnattributed(start.lost, c.graphWeight(g))
		}
	}
	called := map[*function]*callSums{}
	for _, m := range maps {
		called[c.functions[m.Symbol]] = &callSums{}
	}
	for _, m := range maps {
		c.addGraphCalls(m, called)
	}
	for _, m := range maps {
		f := c.functions[m.Symbol]
		c.addSecondaryArrivals(m, called[f])
		arrivals := saturate.Sub(m.Arrivals, called[f].atStart)
		saturate.Grow(&f.externalEntries, saturate.Sub(arrivals, c.addGraphEdges(m, arrivals)))
	}
}

// callSums are the calls of one function that BOLT also counted as arrivals at its start.
type callSums struct{ atStart, indirect uint64 }

// addGraphCalls adds a graph's calls, and sums them by callee.
func (c *counter) addGraphCalls(m *blockmap.Map, called map[*function]*callSums) {
	binding := c.functions[m.Symbol].binding
	for k := range m.Blocks {
		block := &m.Blocks[k]
		if _, placed := m.First(block); !placed {
			continue
		}
		for _, call := range block.Calls {
			from := c.instructionAt(binding, pointIn(m, block, call.From))
			if from.f == nil || call.Count == 0 {
				continue
			}
			to := c.calleeOf(from, call)
			c.addBoltRecord(from, to, call)
			if sums := called[to.f]; sums != nil && (to.index == 0 || c.series.Basis == profile.Counted) { // instrumentation knows no other entry
				saturate.Grow(&sums.atStart, call.Count)
				if from.f.code[from.index].Target == 0 {
					saturate.Grow(&sums.indirect, call.Count)
				}
			}
		}
	}
}

// calleeOf returns where a call went. BOLT names no stub that it did not profile, but the code does.
func (c *counter) calleeOf(from instruction, call profile.Branch) instruction {
	to, target := c.locate(call.To), from.f.code[from.index].Target
	if to.lost != symbolized.Outside {
		return to
	}
	if stub := from.f.binding.Build.Input.Symbols().At(target); stub != nil && program.IsStub(stub.Name) {
		return c.instructionAt(from.f.binding, &point{f: stub, at: target})
	}
	return to
}

// addGraphEdges adds a graph's edges, and returns how many of the arrivals at its start they explain.
func (c *counter) addGraphEdges(m *blockmap.Map, arrivals uint64) (explained uint64) {
	f, loops := c.functions[m.Symbol], loopsToStart(c.profile, m.Graph, arrivals)
	for k := range m.Blocks {
		block := &m.Blocks[k]
		from, placed := m.First(block)
		if !placed {
			c.addUnplacedBlock(blockWeight(block))
			continue
		}
		for _, edge := range block.Successors {
			if edge.To == m.Start {
				edge.Count = loops[k]
				saturate.Grow(&explained, edge.Count)
			}
			c.addGraphEdge(f, m, from, edge)
		}
	}
	return explained
}

func (c *counter) addGraphEdge(f *function, m *blockmap.Map, from int, edge profile.Branch) {
	to, placed := m.Target(edge)
	switch last := f.code.Terminator(from); {
	case edge.Count == 0:
	case !placed:
		c.addUnplacedBlock(edge.Count)
	case m.IsTailCall(edge): // the block's calls have it too
	case f.code[last].Kind == indexer.Return && (to <= from || to > last): // from a recursive call
	default:
		f.records.Edges = append(f.records.Edges, cfg.Edge{From: from, To: to, Count: edge.Count, Mispredicted: edge.Mispredicted})
	}
}

func (c *counter) addUnplacedBlock(count uint64) {
	c.Symbolized.AddUnattributed(symbolized.FunctionOnly, count)
	c.partial = c.partial || count > 0
}

// addSecondaryArrivals adds the arrivals in mid-function that no call accounts for.
// Without BAT, BOLT records an indirect call to such an entry as one to the function's start.
func (c *counter) addSecondaryArrivals(m *blockmap.Map, called *callSums) {
	f, counted := c.functions[m.Symbol], c.series.Basis == profile.Counted
	if c.profile.Translated || len(f.binding.Build.Input.Symbols().Named(m.Symbol.Name+".cold")) > 0 {
		called.indirect = 0 // a cold part may jump back without a record
	}
	var in []uint64
	for k := range m.Blocks {
		block := &m.Blocks[k]
		first, placed := m.First(block)
		if !placed || first == 0 || block.Arrivals == 0 {
			continue
		}
		if in == nil {
			in, _ = c.profile.Flows(m.Graph)
		}
		byEdges, surplus := in[k]-block.Arrivals, saturate.Sub(block.Arrivals, f.entriesAt(first))
		switch {
		case counted: // BOLT counts every run of the block as an arrival
			surplus = min(saturate.Sub(surplus, byEdges), called.indirect)
		case c.profile.Translated && (byEdges > 0 || !m.IsOnlyEntered(first)): // BOLT counts returns as arrivals
			surplus = 0
		}
		if surplus == 0 {
			continue
		}
		f.records.Entries = append(f.records.Entries, cfg.Transfer{At: first, Count: surplus})
		misdirected := min(surplus, called.indirect)
		f.takeEntries(misdirected)
		called.indirect -= misdirected
		if !counted {
			called.atStart -= misdirected
		}
	}
}

func (f *function) entriesAt(i int) (count uint64) {
	for _, entry := range f.records.Entries {
		if entry.At == i {
			saturate.Grow(&count, entry.Count)
		}
	}
	return count
}

// takeEntries takes back some of the entries at the function's start.
func (f *function) takeEntries(count uint64) {
	for i := range f.records.Entries {
		if entry := &f.records.Entries[i]; entry.At == 0 {
			taken := min(count, entry.Count)
			entry.Count, count = entry.Count-taken, count-taken
		}
	}
}

// loopsToStart returns how often each block jumped to the first, which is at most
// arrivals. perf2bolt takes such a jump for a call and gives its edge no count.
func loopsToStart(p *profile.Profile, g *profile.Graph, arrivals uint64) map[int]uint64 {
	var loops map[int]uint64
	var in, out []uint64
	for k, block := range g.Blocks {
		for _, edge := range block.Successors {
			if edge.To != g.Start {
				continue
			}
			if loops == nil {
				loops = map[int]uint64{}
				in, out = p.Flows(g)
			}
			loops[k] = edge.Count
			if edge.Count == 0 {
				loops[k] = min(saturate.Sub(in[k], out[k]), arrivals)
			}
			arrivals = saturate.Sub(arrivals, loops[k])
		}
	}
	return loops
}
