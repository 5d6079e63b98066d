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
// A Repair infers the tree again, knowing better.
type Repair struct {
	*Graph
	parents []int // by block; -1 for a root
	hidden  []int // the leaves whose count BOLT could not report
	fatal   []int // the blocks that end in a call that does not return, and have no count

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
		if g.misleads(&g.blocks[i]) {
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
	jumped := b.out - b.fell
	return first.Kind == indexer.Call && first.Target != 0 && g.code[b.last].Kind == indexer.ConditionalJump &&
		g.target(b.last) >= 0 && 0 < jumped && jumped <= b.fell
}

// takeJumpsFromFall corrects the fall-through of a block that overcounts.
func (r *Repair) takeJumpsFromFall(i int, intoLeaf bool) {
	b, next := &r.blocks[i], &r.blocks[i+1]
	jumped, count := b.out-b.fell, next.in
	b.out, b.fell, next.in = b.fell, b.fell-jumped, saturate.Sub(next.in, jumped)
	switch parent := r.parents[i+1]; {
	case !intoLeaf || parent < 0 || next.out > 0: // what left it tells its count
	case r.edge(&r.blocks[parent], next) > 0:
		r.setEdge(&r.blocks[parent], next, count)
	default: // BOLT had less than nothing left for the edge from its parent, so its counter is lost
		r.hidden = append(r.hidden, i+1)
	}
}

func (g *Graph) misleads(b *block) bool {
	isStart, fatal := b.first == 0, g.fatalCall(b)
	enteredMidway := !isStart && b.entered > 0
	fatalMiscounted := fatal >= 0 && (b.fell > 0 || !isStart && b.in < g.calls[fatal])
	entriesVanish := isStart && b.in > max(b.out, g.mostCalls(b)) && g.code[b.last].Kind != indexer.Return
	return enteredMidway || fatalMiscounted || entriesVanish || g.exitsConditionally(b)
}

// Repair recounts the tree from its leaves. counted tells the calls that have a counter of their own.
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
			r.takeJumpsFromFall(i, !inner[i+1])
		}
	}
	for _, i := range slices.Backward(order) {
		b := &g.blocks[i]
		fatal := g.fatalCall(b) >= 0 && g.fallsThrough(i)
		if fatal {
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
		} else if fatal && count == 0 && !exact {
			r.fatal = append(r.fatal, i)
		}
		if parents[i] >= 0 {
			g.setEdge(&g.blocks[parents[i]], b, count)
		}
	}
	r.Excess = saturate.Sub(before, r.left())
	return r
}

// left returns how often control is known to have gone on from the function's start.
func (r *Repair) left() uint64 { return max(r.blocks[0].out, r.mostCalls(&r.blocks[0])) }

// Finish sends what came in and did not come out to the one block that can have
// taken it. If there is no telling, the counts that depend on it are withheld.
// known says that no entry was merely inferred, and possible that a call that
// does not return may have been made.
func (r *Repair) Finish(known bool, possible func(callee indexer.Address) bool) {
	root := &r.blocks[0]
	surplus, known := saturate.Sub(root.in, r.left()), known && root.in >= r.left()
	sinks := slices.DeleteFunc(r.fatal, func(i int) bool { return !possible(r.code[r.fatalCall(&r.blocks[i])].Target) })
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
		r.blocks[leaf].unsure = true // a caller that BOLT did not instrument leaves no trace
		for i := leaf; i >= 0 && (!known || surplus > 0); i = r.parents[i] {
			r.blocks[i].unsure = true
		}
	}
}

// CallCount returns how often the call at an instruction was made.
func (g *Graph) CallCount(call int) uint64 { return g.calls[call] }

// Reenter corrects how often the function was entered at its start, by one way in.
func (g *Graph) Reenter(from, to uint64) {
	root := &g.blocks[0]
	root.in, root.entered = saturate.Add(saturate.Sub(root.in, from), to), saturate.Add(saturate.Sub(root.entered, from), to)
}

func (g *Graph) exitsConditionally(b *block) bool {
	return g.code[b.last].Kind == indexer.ConditionalJump && g.target(b.last) < 0
}

// fatalCall returns the call that does not return with which b ends, but for padding, or -1.
func (g *Graph) fatalCall(b *block) int {
	i := b.last
	for i > b.first && g.code[i].Kind == indexer.Nop {
		i--
	}
	if g.isFatalCall(i) {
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
			most = max(most, g.calls[i])
		}
	}
	return most
}

// setCalls sets the counts of a block's direct calls. The indirect ones are always counted.
func (g *Graph) setCalls(b *block, count uint64) {
	for i := b.first; i <= b.last; i++ {
		if g.code[i].Kind == indexer.Call && g.code[i].Target != 0 {
			g.calls[i] = count
		}
	}
}
