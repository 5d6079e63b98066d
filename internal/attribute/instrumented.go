package attribute

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/saturate"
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
	for _, f := range c.order {
		repaired := f.graph.Repair(f.unclaimed)
		f.counts = f.graph.Counts()
		for i, call := range f.calls {
			if in := f.code[call.From.Site]; repaired && in.Kind == indexer.Call && in.Target != 0 {
				f.calls[i].Count = f.counts[call.From.Site]
			}
		}
	}
	exited := !c.mainReturned()
	vanishing := map[*Binary]func(indexer.Address) bool{}
	for _, f := range c.order {
		input := f.binding.Build.Input
		if vanishing[input] == nil {
			vanishing[input] = input.vanishing(exited)
		}
		f.doubtful = f.graph.Doubtful(f.counts, vanishing[input])
		c.addUncounted(f)
	}
}

// addUncounted adds, with no counts, the functions without records that f may
// have run. Their copies of a line keep it from being called never run.
func (c *counting) addUncounted(f *function) {
	input := f.binding.Build.Input
	skipped := f.records.OnlyEntries() && !f.graph.HasOneWay() && !isStub(f.symbol.Name)
	f.body.Uncounted = skipped && (f.body.Uncounted || f.fresh)
	for i, in := range f.code {
		if in.Target == 0 || f.counts[i] == 0 && !f.doubtful[i] || f.code.Target(i) >= 0 {
			continue
		}
		g := input.Symbols().At(in.Target)
		if g != nil && c.functions[g] == nil && !isStub(g.Name) && (skipped || in.Kind != indexer.Call) {
			_, body, _ := c.wholeBodyOf(f.binding, g)
			body.Uncounted = body.Uncounted || skipped && body.Function == f.body.Function
		}
	}
}

// claimFatalCalls gives the entries of a function that never returns to its one
// possible caller. BOLT infers a call from the code after it, and so loses these.
func (c *counting) claimFatalCalls() {
	sites := map[*function][]spot{}
	for _, f := range c.order {
		input := f.binding.Build.Input
		for i, in := range f.code {
			if in.Kind != indexer.Call || in.Target == 0 {
				continue
			}
			if callee := c.functions[input.Symbols().At(in.Target)]; callee != nil && callee.unclaimed > 0 && input.noReturn(in.Target) {
				sites[callee] = append(sites[callee], spot{f: f, index: i})
			}
		}
	}
	for _, callee := range c.order {
		if from := sites[callee]; len(from) == 1 && !from[0].f.records.OnlyEntries() {
			c.addCall(from[0], spot{f: callee}, profile.Branch{Count: callee.unclaimed})
			callee.unclaimed = 0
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
