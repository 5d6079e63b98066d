package cfg

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/saturate"
)

// Counts returns how often each instruction ran; 0 where nothing says that it did.
// It may be called once.
func (g *Graph) Counts() []uint64 {
	counts := make([]uint64, len(g.code))
	if g.records.OnlyEntries() && !g.records.TakenOnly && !g.IsStraightLine() {
		// Nothing tells how often a loop went round, or which way a branch went.
		if !slices.Contains(g.targets, 0) {
			g.countBlock(counts, &g.blocks[0])
		}
		return counts
	}

	// A block with one possible successor passes its count on, with or without a record.
	// So count each block after such predecessors, and cycles of them last.
	pending := make([]int32, len(g.blocks))
	for i := range g.blocks {
		if next := g.unrecordedSuccessor(i); next >= 0 {
			pending[next]++
		}
	}
	counted := make([]bool, len(g.blocks))
	countChain := func(i int) {
		for i >= 0 && !counted[i] {
			counted[i] = true
			b, next := &g.blocks[i], g.unrecordedSuccessor(i)
			left := g.countBlock(counts, b)
			if next < 0 {
				return
			}
			left = saturate.Sub(left, b.out)
			if g.code[b.last].Kind == indexer.ConditionalJump {
				b.fellThrough, b.out = left, saturate.Add(b.out, left)
			}
			saturate.Grow(&g.blocks[next].in, left)
			pending[next]--
			if pending[next] > 0 {
				return
			}
			i = next
		}
	}
	for i := range g.blocks {
		if pending[i] == 0 {
			countChain(i)
		}
	}
	for i := range g.blocks {
		countChain(i)
	}
	for _, b := range g.blocks {
		if b.undercounted {
			clear(counts[b.first : b.last+1])
		}
	}
	return counts
}

// IsStraightLine reports whether control has no choice from the function's start to its end.
func (g *Graph) IsStraightLine() bool {
	i := 0
	for range g.blocks {
		if next := g.unrecordedSuccessor(i); next >= 0 {
			i = next
			continue
		}
		return !g.code.IsJump(g.blocks[i].last)
	}
	return false
}

// unrecordedSuccessor returns the block that gets whatever left block i without a record, or -1.
func (g *Graph) unrecordedSuccessor(i int) int {
	b := &g.blocks[i]
	last := g.code[b.last]
	switch {
	case last.Kind == indexer.Jump && b.out == 0 && g.target(b.last) >= 0:
		return int(g.blockOf[g.target(b.last)])
	case g.code.Stops(b.last) || i+1 == len(g.blocks):
		return -1
	case last.Kind == indexer.ConditionalJump && g.records.TakenOnly, last.Kind != indexer.ConditionalJump && b.out == 0:
		return i + 1
	}
	return -1
}

// countBlock fills in the counts of a block and returns how often control reached its end.
//
// A call may not come back, so the block is cut into pieces after each. A piece
// ran as often as its call was made, and the last one as often as control left.
func (g *Graph) countBlock(counts []uint64, b *block) uint64 {
	evidence := b.out
	if g.records.TakenOnly && g.code[b.last].Kind == indexer.ConditionalJump {
		evidence = 0
	}
	for i := b.last; i >= b.first; i-- {
		if calls := g.CallCount(i); calls > 0 {
			evidence = calls
		}
		counts[i] = evidence
	}
	count := max(b.in, counts[b.first], b.out)
	for i := b.first; i <= b.last; i++ {
		if counts[i] > 0 && i > b.first && g.code[i-1].Kind == indexer.Call {
			count = counts[i]
		}
		counts[i] = count
		if g.isNoReturnCall(i) {
			count = 0
		}
	}
	return count
}
