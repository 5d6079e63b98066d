package attribute

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute/program"
	"github.com/hotlens/hotlens/internal/base/parallel"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/profile"
)

// isInstrumented reports whether the records come from instrumentation. fdata
// does not say, and only then does the lack of a record mean anything.
// Instrumentation sees no returns, and as much leaves its blocks as enters them.
func (c *counting) isInstrumented() bool {
	var balanced, all int
	for _, f := range c.order {
		b, n := f.graph.Balance()
		balanced, all = balanced+b, all+n
	}
	// A secondary entry right after a call looks like a return from outside.
	seesReturns := c.returns > 0 || c.resumptions > 1 && c.resumptions*2 > c.callsOut
	return c.series.Basis == profile.Counted && !seesReturns && !c.partial && balanced*4 >= all*3
}

// countInstrumented counts the functions of an instrumented profile, and finds the code that never ran.
func (c *counting) countInstrumented() {
	c.repair()
	parallel.Each(c.order, (*function).count)
	exited := !c.mainReturned()
	for _, f := range c.order {
		f.doubtful = f.graph.MaybeExecuted(f.counts, f.binding.Build.Input.MayUnwindOrExit(exited))
		c.addUncounted(f)
	}
}

// skipped reports whether instrumentation left out f: it has choices to make, and no record of any.
func (f *function) skipped() bool {
	return f.records.OnlyEntries() && !f.graph.IsStraightLine() && !program.IsStub(f.symbol.Name)
}

// addUncounted adds, with no counts, the functions without records that f may
// have run. Their copies of a line keep it from being called never run.
func (c *counting) addUncounted(f *function) {
	input := f.binding.Build.Input
	skipped := f.skipped()
	f.body.Uncounted = skipped && (f.body.Uncounted || f.fresh)
	for i, in := range f.code {
		if in.Target == 0 || f.counts[i] == 0 && !f.doubtful[i] || f.code.Target(i) >= 0 {
			continue
		}
		g := input.Symbols().At(in.Target)
		if callee := c.functions[g]; skipped && callee != nil && callee.skipped() {
			clear(callee.counts) // neither end of the call was counted
			callee.doubtful = slices.Repeat([]bool{true}, len(callee.code))
			callee.body.Uncounted = true
		}
		if g != nil && c.functions[g] == nil && !program.IsStub(g.Name) && (skipped || in.Kind != indexer.Call) {
			_, body, _ := c.wholeBodyOf(f.binding, g)
			body.Uncounted = body.Uncounted || skipped && body.Function == f.body.Function
		}
	}
}

// mainReturned reports whether main is known to have returned every time that it was entered.
func (c *counting) mainReturned() bool {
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
