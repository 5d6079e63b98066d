package cfg

import (
	"slices"

	"github.com/hotlens/hotlens/internal/base/saturate"
)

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
	taken := b.taken
	if target := g.target(b.last); target >= 0 {
		taken = []Successor{{To: target}}
	}
	var successors []int
	for _, s := range taken {
		if s.To != Elsewhere {
			successors = append(successors, int(g.blockOf[s.To]))
		}
	}
	if g.fallsThrough(i) {
		successors = append(successors, i+1)
	}
	return successors
}

func (g *Graph) fallsThrough(i int) bool {
	return !g.code.Stops(g.blocks[i].last) && i+1 < len(g.blocks)
}

func (g *Graph) fallsInto(from, to *block) bool {
	return from.last+1 == to.first && !g.code.Stops(from.last)
}

// edge returns how often control went from one block to another.
func (g *Graph) edge(from, to *block) uint64 {
	if g.fallsInto(from, to) {
		return from.fellThrough
	}
	return from.takenTo(to.first)
}

// setEdge sets the edge from parent to b, so that the edges into b add up to count.
func (g *Graph) setEdge(parent, b *block, count uint64) {
	old := g.edge(parent, b)
	others := saturate.Sub(b.in, old)
	edge := saturate.Sub(count, others)
	b.in, parent.out = saturate.Add(others, edge), saturate.Sub(parent.out, old)
	if g.fallsInto(parent, b) {
		parent.fellThrough, parent.out = edge, saturate.Add(parent.out, edge)
		return
	}
	parent.taken = slices.DeleteFunc(parent.taken, func(s Successor) bool { return s.To == b.first })
	if edge > 0 {
		parent.jump(b.first, edge)
	}
}
