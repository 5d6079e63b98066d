package cfg

import "github.com/hotlens/hotlens/indexer"

// MaybeExecuted marks the instructions that have no count and yet may have run under
// instrumentation.
//
// BOLT counts some edges and infers the others from what comes later. Where a
// call or a jump never comes back, because of an exception, longjmp or exit, all
// the code that led there can be left with no count. mayUnwindOrExit reports the
// targets at which that may have happened.
func (g *Graph) MaybeExecuted(counts []uint64, mayUnwindOrExit func(target indexer.Address) bool) []bool {
	maybe := make([]bool, len(g.code))
	if g.records.OnlyEntries() { // BOLT may have skipped the function
		for i := range maybe {
			maybe[i] = counts[i] == 0
		}
		return maybe
	}
	var work []int
	// The jumps without a count into each block form a list. Each link is 1 + the index of the jump's block.
	firstInto, next := make([]int32, len(g.blocks)), make([]int32, len(g.blocks))
	for n := range g.blocks {
		b := &g.blocks[n]
		for i := b.first; i <= b.last; i++ {
			if counts[i] == 0 && (b.undercounted || g.Leaves(i) && mayUnwindOrExit(g.code[i].Target)) {
				work = append(work, i)
			}
		}
		if target := g.target(b.last); target >= 0 && counts[b.last] == 0 {
			into := &firstInto[g.blockOf[target]]
			*into, next[n] = int32(n+1), *into
		}
	}
	for len(work) > 0 {
		i := work[len(work)-1]
		work = work[:len(work)-1]
		if maybe[i] || counts[i] > 0 {
			continue
		}
		maybe[i] = true
		for link := firstInto[g.blockOf[i]]; link > 0 && g.StartsBlock(i); link = next[link-1] {
			work = append(work, g.blocks[link-1].last)
		}
		if i > 0 && !g.code.Stops(i-1) && !g.isNoReturnCall(i-1) {
			work = append(work, i-1)
		}
	}
	return maybe
}
