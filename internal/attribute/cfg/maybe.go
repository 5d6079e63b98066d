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
	for i, in := range g.code {
		if g.block(i).undercounted {
			work = append(work, i)
		}
		if g.target(i) < 0 && counts[i] == 0 && in.Target != 0 && mayUnwindOrExit(in.Target) {
			work = append(work, i)
		}
	}
	jumpsTo := map[int][]int{}
	for i := 0; len(work) > 0 && i < len(g.code); i++ {
		if target := g.target(i); target >= 0 && counts[i] == 0 {
			jumpsTo[target] = append(jumpsTo[target], i)
		}
	}
	for len(work) > 0 {
		i := work[len(work)-1]
		work = work[:len(work)-1]
		if maybe[i] || counts[i] > 0 {
			continue
		}
		maybe[i] = true
		work = append(work, jumpsTo[i]...)
		if i > 0 && !g.code.Stops(i-1) && !g.isNoReturnCall(i-1) {
			work = append(work, i-1)
		}
	}
	return maybe
}
