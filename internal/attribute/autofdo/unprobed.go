package autofdo

import (
	"slices"

	"github.com/hotlens/hotlens/internal/base/saturate"
)

// A node is a block in the graph of a routine.
type node struct {
	first, last int // instructions
	in, out     []*node
	known       bool
	open        bool // control may leave it for somewhere else than out
}

// countUnprobed counts the blocks that have no probe, such as those after a call
// that may throw, from predecessors with no other successor, or successors with no other predecessor.
//
// It only adds. Differences would give more blocks, but of sampled counts they are mostly noise.
func (res *resolver) countUnprobed(r *routine) {
	if len(r.probes) == 0 {
		return
	}
	work := res.graphOf(r)
	for len(work) > 0 {
		n := work[len(work)-1]
		work = work[:len(work)-1]
		if n.known {
			continue
		}
		count, ok := sumOf(n.in, func(from *node) (uint64, bool) {
			return r.counts[from.last], len(from.out) == 1 && !from.open && n.first > 0
		})
		if !ok && !n.open {
			count, ok = sumOf(n.out, func(to *node) (uint64, bool) { return r.counts[to.first], len(to.in) == 1 && to.first > 0 })
		}
		if !ok {
			continue
		}
		for i := n.first; i <= n.last; i++ {
			r.counts[i] = count
		}
		n.known = true
		work = append(append(work, n.in...), n.out...)
	}
}

func sumOf(nodes []*node, share func(*node) (count uint64, whole bool)) (sum uint64, ok bool) {
	for _, n := range nodes {
		count, whole := share(n)
		if !n.known || !whole {
			return 0, false
		}
		saturate.Grow(&sum, count)
	}
	return sum, len(nodes) > 0
}

// graphOf returns a routine's blocks, linked by direct jumps and by falling through.
func (res *resolver) graphOf(r *routine) (nodes []*node) {
	of := make([]*node, len(r.code))
	for i, b := range r.blocks {
		if i == 0 || b != r.blocks[i-1] {
			nodes = append(nodes, &node{first: i, known: b.probed})
		}
		of[i] = nodes[len(nodes)-1]
		of[i].last = i
	}
	nodes = slices.DeleteFunc(nodes, func(n *node) bool { return r.blocks[n.first].padding })
	for _, n := range nodes {
		link := func(to int) {
			if !slices.Contains(n.out, of[to]) {
				n.out = append(n.out, of[to])
				of[to].in = append(of[to].in, n)
			}
		}
		target := r.code.Target(n.last)
		if target >= 0 {
			link(target)
		}
		if !res.cannotFallThrough(r.code, n.last) && n.last+1 < len(r.code) {
			link(n.last + 1)
		}
		n.open = r.code.IsJump(n.last) && target < 0
	}
	return nodes
}
