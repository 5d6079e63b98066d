package flow

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/saturate"
)

// A Repair corrects what BOLT's instrumentation inferred wrongly in one function.
//
// BOLT counts only the edges outside a depth-first spanning tree, the tree's
// leaves, and the calls in blocks that have a landing pad. It infers the tree's
// edges from the leaves up, and the other calls from their blocks. Three things
// mislead it, and all the tree above is then wrong:
//
//   - It has no edges out of a conditional jump to another function, which is
//     how gcc enters a cold part.
//   - It takes arrivals from such a part for arrivals from within.
//   - It expects every call to return, even if a landing pad follows it.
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
	return !g.records.OnlyEntries() && slices.ContainsFunc(g.blocks, func(b block) bool { return g.misleads(&b) })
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

func (g *Graph) fallsThrough(i int) bool {
	return !g.code.Stops(g.blocks[i].last) && i+1 < len(g.blocks)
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

// setEdge makes the edge from parent to b carry what b's other ways in leave of its count.
func (g *Graph) setEdge(parent, b *block, count uint64) {
	falls := parent.last+1 == b.first && !g.code.Stops(parent.last)
	old := parent.takenTo(b.first)
	if falls {
		old = parent.fell
	}
	others := saturate.Sub(b.in, old)
	edge := saturate.Sub(count, others)
	b.in, parent.out = saturate.Add(others, edge), saturate.Sub(parent.out, old)
	if falls {
		parent.fell, parent.out = edge, saturate.Add(parent.out, edge)
		return
	}
	parent.taken = slices.DeleteFunc(parent.taken, func(w Way) bool { return w.To == b.first })
	if edge > 0 {
		parent.jump(b.first, edge)
	}
}

// spanningTree returns the blocks in the order of BOLT's search, which tries
// falling through first, and the parent of each; -1 for a root.
func (g *Graph) spanningTree() (order, parents []int) {
	parents = slices.Repeat([]int{-1}, len(g.blocks))
	visited := make([]bool, len(g.blocks))
	type arc struct{ from, to int }
	search := func(root int) {
		for stack := []arc{{-1, root}}; len(stack) > 0; {
			next := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if visited[next.to] {
				continue
			}
			visited[next.to] = true
			parents[next.to] = next.from
			order = append(order, next.to)
			for _, to := range g.successors(next.to) {
				stack = append(stack, arc{next.to, to})
			}
		}
	}
	search(0)
	for i, b := range g.blocks {
		if b.in > 0 || b.out > 0 { // a landing pad, or an entry from a cold part
			search(i)
		}
	}
	return order, parents
}

// successors returns the blocks that BOLT thinks can follow block i, the next one last.
func (g *Graph) successors(i int) []int {
	b := &g.blocks[i]
	ways := b.taken
	if target := g.target(b.last); target >= 0 {
		ways = []Way{{To: target}}
	}
	var successors []int
	for _, way := range ways {
		if way.To != Elsewhere {
			successors = append(successors, int(g.blockOf[way.To]))
		}
	}
	if g.fallsThrough(i) {
		successors = append(successors, i+1)
	}
	return successors
}
