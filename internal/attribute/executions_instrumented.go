package attribute

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute/fit"
	"github.com/hotlens/hotlens/internal/attribute/program"
	"github.com/hotlens/hotlens/internal/base/parallel"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/profile"
)

// isInstrumented reports whether the records come from instrumentation. fdata
// does not say, and only then does the lack of a record mean anything.
// Instrumentation sees no returns, and as much leaves its blocks as enters them.
func (c *counter) isInstrumented() bool {
	var balanced, all int
	for _, f := range c.order {
		b, n := f.graph.Balance()
		balanced, all = balanced+b, all+n
	}
	return c.series.Basis == profile.Counted && !c.partial && c.returns == 0 && fit.IsInstrumented(balanced, all, c.returnsFromOutside, c.callsOut)
}

// countInstrumented counts the functions of an instrumented profile, and finds the code that never ran.
func (c *counter) countInstrumented() {
	for _, f := range c.order { // instrumentation counts a loop back to the first block as an entry too
		f.externalEntries = saturate.Sub(f.externalEntries, f.graph.LoopsToStart())
		f.graph.Enter(f.externalEntries)
	}
	c.repair()
	parallel.Each(c.order, (*function).count)
	exited := !c.mainReturned()
	for _, f := range c.order {
		f.maybeExecuted = f.graph.MaybeExecuted(f.counts, f.binding.Build.Input.MayUnwindOrExit(exited))
		c.addUncounted(f)
	}
}

// skipped reports whether instrumentation left out f, which has branches but no record of any.
func (f *function) skipped() bool {
	return f.records.OnlyEntries() && !f.graph.IsStraightLine() && !program.IsStub(f.symbol.Name)
}

// addUncounted adds, with no counts, the functions without records that f may
// have run. Their copies of a line keep it from being called never run.
func (c *counter) addUncounted(f *function) {
	input := f.binding.Build.Input
	skipped := f.skipped()
	f.totals.Uncounted = skipped && (f.totals.Uncounted || f.isNew)
	for i, in := range f.code {
		if !f.graph.Leaves(i) || f.counts[i] == 0 && !f.maybeExecuted[i] {
			continue
		}
		if !skipped && in.Kind == indexer.Call {
			continue
		}
		g := input.Symbols().At(in.Target)
		if callee := c.functions[g]; skipped && callee != nil && callee.skipped() {
			clear(callee.counts) // neither end of the call was counted
			callee.maybeExecuted = slices.Repeat([]bool{true}, len(callee.code))
			callee.totals.Uncounted = true
		}
		if g != nil && c.functions[g] == nil && !program.IsStub(g.Name) {
			_, totals, _ := c.instructionCounts(f.binding, g)
			totals.Uncounted = totals.Uncounted || skipped && totals.Function == f.totals.Function
		}
	}
}

// mainReturned reports whether main is known to have returned every time that it was entered.
func (c *counter) mainReturned() bool {
	i := slices.IndexFunc(c.order, func(f *function) bool { return f.symbol.Name == "main" })
	if i < 0 {
		return false
	}
	main := c.order[i]
	var returns uint64
	for j, in := range main.code {
		if in.Kind == indexer.Return {
			saturate.Grow(&returns, main.counts[j])
		}
	}
	return returns > 0 && returns >= main.counts[0]
}
