package flow

import (
	"maps"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/saturate"
)

// Repair corrects the edges that BOLT's instrumentation inferred wrongly, and
// reports whether it had to. unclaimed is how many of the function's entries no
// caller accounts for; BOLT inferred those too.
//
// BOLT counts only the edges outside a depth-first spanning tree, and the
// tree's leaves, and infers the tree's edges from the leaves up. It has no edges
// out of a conditional jump to another function, which is how gcc enters a cold
// part; it takes arrivals from such a part for arrivals from within; and it
// expects every call to return. All the tree above is then wrong. Repair infers
// the tree again, knowing better.
func (g *Graph) Repair(unclaimed uint64) bool {
	if g.records.OnlyEntries() || !slices.ContainsFunc(g.blocks, g.leaks) {
		return false
	}
	order, parents := g.spanningTree()
	inner := make([]bool, len(g.blocks))
	for _, parent := range parents {
		if parent >= 0 {
			inner[parent] = true
		}
	}
	var hidden []int // the leaves whose counters BOLT could not report
	root := &g.blocks[0]
	for _, i := range slices.Backward(order) {
		b := &g.blocks[i]
		count := max(b.out, g.mostCalls(b))
		if !inner[i] {
			if count == 0 && parents[i] >= 0 && parents[i] == i-1 && g.exitsConditionally(g.blocks[i-1]) {
				hidden = append(hidden, i)
			}
			count = max(count, saturate.Sub(b.in, b.entered))
		}
		if parents[i] >= 0 {
			g.setEdge(&g.blocks[parents[i]], b, count)
		}
	}

	// What came in and did not come out went to the hidden leaves.
	left := max(root.out, g.mostCalls(root))
	surplus, entriesKnown := saturate.Sub(root.in, left), unclaimed == 0 && root.in >= left
	for _, leaf := range hidden {
		for i := leaf; i >= 0; i = parents[i] {
			b := &g.blocks[i]
			if !entriesKnown || surplus > 0 && len(hidden) > 1 {
				b.unsure = true
			} else if parents[i] >= 0 {
				g.setEdge(&g.blocks[parents[i]], b, saturate.Add(b.in, surplus))
			}
		}
		// A caller that BOLT did not instrument leaves no trace.
		g.blocks[leaf].unsure = g.blocks[leaf].unsure || surplus == 0
	}
	for i := range g.blocks {
		g.raiseCalls(&g.blocks[i])
	}
	return true
}

// leaks reports whether control passes b in a way that BOLT's inference misses.
func (g *Graph) leaks(b block) bool {
	return b.first > 0 && b.entered > 0 || g.exitsConditionally(b) || b.in == 0 && b.first > 0 && g.endsInCall(&b)
}

func (g *Graph) exitsConditionally(b block) bool {
	return g.code[b.last].Kind == indexer.ConditionalJump && g.target(b.last) < 0
}

// endsInCall reports whether b made a call that does not return.
func (g *Graph) endsInCall(b *block) bool {
	for i := b.first; i <= b.last; i++ {
		if g.code[i].Kind == indexer.Call && g.calls[i] > 0 && g.noReturn(g.code[i].Target) {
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

// raiseCalls sets the counts of a block's direct calls, which BOLT inferred from the block's.
func (g *Graph) raiseCalls(b *block) {
	for i := b.first; i <= b.last; i++ {
		if g.code[i].Kind == indexer.Call && g.calls[i] > 0 {
			g.calls[i] = max(g.calls[i], b.out)
		}
	}
}

// setEdge makes the edge from parent to b carry what b's other ways in leave of its count.
func (g *Graph) setEdge(parent, b *block, count uint64) {
	falls := parent.last+1 == b.first && !g.code.Stops(parent.last)
	old := parent.taken[b.first]
	if falls {
		old = parent.fell
	}
	others := saturate.Sub(b.in, old)
	edge := saturate.Sub(count, others)
	b.in, parent.out = saturate.Add(others, edge), saturate.Sub(parent.out, old)
	if falls {
		parent.fell, parent.out = edge, saturate.Add(parent.out, edge)
	} else if delete(parent.taken, b.first); edge > 0 {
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
			if stack = stack[:len(stack)-1]; visited[next.to] {
				continue
			}
			visited[next.to], parents[next.to], order = true, next.from, append(order, next.to)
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

// successors returns the blocks that can follow block i, the next one last.
func (g *Graph) successors(i int) []int {
	b := &g.blocks[i]
	targets := slices.Sorted(maps.Keys(b.taken))
	if target := g.target(b.last); target >= 0 {
		targets = []int{target}
	}
	var successors []int
	for _, target := range targets {
		if target != Elsewhere {
			successors = append(successors, int(g.blockOf[target]))
		}
	}
	if !g.code.Stops(b.last) && i+1 < len(g.blocks) {
		successors = append(successors, i+1)
	}
	return successors
}
