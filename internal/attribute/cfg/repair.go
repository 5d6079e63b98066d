package cfg

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/saturate"
)

// A Repair corrects what BOLT's instrumentation inferred wrongly in one function.
//
// BOLT counts only the edges outside a depth-first spanning tree, the tree's
// leaves, and the calls in blocks that have a landing pad. It infers the tree's
// edges from the leaves up, and the other calls from their blocks. Four things
// mislead it, and all the tree above is then wrong:
//
//   - It has no edges out of a conditional jump to another function, which is
//     how gcc enters a cold part.
//   - It takes arrivals from such a part for arrivals from within.
//   - It expects every call to return, even if a landing pad follows it.
//   - If a block starts with a call, the counter of its fall-through lands before
//     that call, and so counts the jump at its end as well.
//
// A Repair infers the tree's edges again, allowing for all four.
type Repair struct {
	*Graph
	parents        []int // by block; -1 for a root
	hidden         []int // the leaves whose count BOLT could not report
	noReturnBlocks []int // the blocks that end in a call that does not return, and have no count

	// Excess is by how much BOLT overestimated the function's entries.
	Excess uint64
}

// NeedsRepair reports whether control passes through the function in a way that misleads BOLT.
func (g *Graph) NeedsRepair() bool {
	if g.records.OnlyEntries() {
		return false
	}
	var parents []int
	for i := range g.blocks {
		if g.misleadsBOLT(&g.blocks[i]) {
			return true
		} else if !g.mayOvercount(i) {
			continue
		}
		if parents == nil {
			_, parents = g.spanningTree()
		}
		if parents[i+1] != i {
			return true
		}
	}
	return false
}

// mayOvercount reports whether block i's fall-through includes its jumps, if it has a counter and so is not in the tree.
func (g *Graph) mayOvercount(i int) bool {
	b, first := &g.blocks[i], g.code[g.blocks[i].first]
	jumped := b.out - b.fellThrough
	return first.Kind == indexer.Call && first.Target != 0 && g.code[b.last].Kind == indexer.ConditionalJump &&
		g.target(b.last) >= 0 && 0 < jumped && jumped <= b.fellThrough
}

// fixFallThrough corrects the fall-through of a block that overcounts.
func (r *Repair) fixFallThrough(i int, intoLeaf bool) {
	b, next := &r.blocks[i], &r.blocks[i+1]
	jumped, count := b.out-b.fellThrough, next.in
	b.out, b.fellThrough, next.in = b.fellThrough, b.fellThrough-jumped, saturate.Sub(next.in, jumped)
	switch parent := r.parents[i+1]; {
	case !intoLeaf || parent < 0 || next.out > 0: // what left it tells its count
	case r.edge(&r.blocks[parent], next) > 0:
		r.setEdge(&r.blocks[parent], next, count)
	default: // BOLT inferred a negative count for the edge from its parent, and dropped it
		r.hidden = append(r.hidden, i+1)
	}
}

func (g *Graph) misleadsBOLT(b *block) bool {
	isStart, noReturn := b.first == 0, g.noReturnCall(b)
	enteredMidway := !isStart && b.entered > 0
	callMiscounted := noReturn >= 0 && (b.fellThrough > 0 || !isStart && b.in < g.CallCount(noReturn))
	losesEntries := isStart && b.in > max(b.out, g.mostCalls(b)) && g.code[b.last].Kind != indexer.Return
	return enteredMidway || callMiscounted || losesEntries || g.exitsConditionally(b)
}

// Repair recounts the tree from its leaves. counted reports whether a call has a counter of its own.
func (g *Graph) Repair(counted func(call int) bool) *Repair {
	order, parents := g.spanningTree()
	r := &Repair{Graph: g, parents: parents}
	inner := make([]bool, len(g.blocks))
	for _, parent := range parents {
		if parent >= 0 {
			inner[parent] = true
		}
	}
	before := max(g.blocks[0].out, g.mostCalls(&g.blocks[0]))
	for i := range g.blocks {
		if g.mayOvercount(i) && parents[i+1] != i && !counted(g.blocks[i].first) {
			r.fixFallThrough(i, !inner[i+1])
		}
	}
	for _, i := range slices.Backward(order) {
		b := &g.blocks[i]
		noReturn := g.noReturnCall(b) >= 0 && g.fallsThrough(i)
		if noReturn {
			g.setEdge(b, &g.blocks[i+1], 0)
		}
		exact := !inner[i] || g.anyCall(b, counted)
		if !exact {
			g.setCalls(b, b.out)
		}
		count := max(b.out, g.mostCalls(b))
		if !inner[i] {
			if count == 0 && i > 0 && parents[i] == i-1 && g.exitsConditionally(&g.blocks[i-1]) {
				r.hidden = append(r.hidden, i)
			}
			count = max(count, saturate.Sub(b.in, b.entered))
		} else if noReturn && count == 0 && !exact {
			r.noReturnBlocks = append(r.noReturnBlocks, i)
		}
		if parents[i] >= 0 {
			g.setEdge(&g.blocks[parents[i]], b, count)
		}
	}
	r.Excess = saturate.Sub(before, r.departures())
	return r
}

// departures returns how often control is known to have gone on from the function's start.
func (r *Repair) departures() uint64 { return max(r.blocks[0].out, r.mostCalls(&r.blocks[0])) }

// Finish handles the entries of the function that no edge accounts for. If only one block
// can have received them, it gets them; otherwise the counts that depend on them are withheld.
// known says that every entry was counted, not inferred. possible reports whether a callee
// that does not return may have been called.
func (r *Repair) Finish(known bool, possible func(callee indexer.Address) bool) {
	root := &r.blocks[0]
	surplus, known := saturate.Sub(root.in, r.departures()), known && root.in >= r.departures()
	sinks := slices.DeleteFunc(r.noReturnBlocks, func(i int) bool { return !possible(r.code[r.noReturnCall(&r.blocks[i])].Target) })
	sinks = append(sinks, r.hidden...)
	if known && surplus > 0 && len(sinks) == 1 {
		for i := sinks[0]; i >= 0; i = r.parents[i] {
			b := &r.blocks[i]
			count := b.in
			if r.parents[i] >= 0 {
				count = saturate.Add(b.in, surplus)
				r.setEdge(&r.blocks[r.parents[i]], b, count)
			}
			if i == sinks[0] || r.mostCalls(b) == saturate.Sub(count, surplus) {
				r.setCalls(b, count)
			}
		}
		return
	}
	for _, leaf := range r.hidden {
		r.blocks[leaf].undercounted = true // a caller that BOLT did not instrument leaves no trace
		for i := leaf; i >= 0 && (!known || surplus > 0); i = r.parents[i] {
			r.blocks[i].undercounted = true
		}
	}
}

// Reenter replaces one caller's part of the function's entry count.
func (g *Graph) Reenter(from, to uint64) {
	root := &g.blocks[0]
	root.in, root.entered = saturate.Add(saturate.Sub(root.in, from), to), saturate.Add(saturate.Sub(root.entered, from), to)
}

func (g *Graph) exitsConditionally(b *block) bool {
	return g.code[b.last].Kind == indexer.ConditionalJump && g.target(b.last) < 0
}

// noReturnCall returns b's last instruction, ignoring padding, if it is a call that does not return, or else -1.
func (g *Graph) noReturnCall(b *block) int {
	i := b.last
	for i > b.first && g.code[i].Kind == indexer.Nop {
		i--
	}
	if g.isNoReturnCall(i) {
		return i
	}
	return -1
}

func (g *Graph) anyCall(b *block, test func(call int) bool) bool {
	for i := b.first; i <= b.last; i++ {
		if g.code[i].Kind == indexer.Call && test(i) {
			return true
		}
	}
	return false
}

func (g *Graph) mostCalls(b *block) uint64 {
	var most uint64
	for i := b.first; i <= b.last; i++ {
		if g.code[i].Kind == indexer.Call {
			most = max(most, g.CallCount(i))
		}
	}
	return most
}

// setCalls sets the counts of a block's direct calls. The indirect ones are always counted.
func (g *Graph) setCalls(b *block, count uint64) {
	for i := b.first; i <= b.last; i++ {
		if g.code[i].Kind == indexer.Call && g.code[i].Target != 0 {
			g.setCallCount(i, count)
		}
	}
}
