package attribute

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute/cfg"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/profile"
)

// repair corrects what instrumentation inferred wrongly, within functions and from one to the next.
func (c *counting) repair() {
	byBody := map[int32]*function{}
	repairs := map[*function]*cfg.Repair{}
	var runs uint64
	for _, f := range c.order {
		byBody[f.ref.Symbol] = f
		if f.symbol.Name == "_start" {
			runs = f.unclaimed
		}
	}
	for _, f := range c.order {
		if f.symbol.Name == "main" && runs > 0 && !f.records.OnlyEntries() {
			f.graph.Reenter(f.unclaimed, runs) // BOLT infers it from how often main returned
			f.unclaimed = 0
		}
		if f.graph.NeedsRepair() {
			repairs[f] = f.graph.Repair(f.countedCalls())
			f.setUnclaimed(saturate.Sub(f.unclaimed, repairs[f].Excess))
		}
	}
	for _, f := range c.order {
		if repairs[f] != nil {
			f.passOnCalls(byBody)
		}
	}
	for _, f := range c.order {
		if repairs[f] == nil {
			continue
		}
		input := f.binding.Build.Input
		// What did not come out of main left by exit. Elsewhere a callee's exception may have taken it.
		explained := f.symbol.Name != "main" && f.calledAny(input.MayUnwindOrExit(false))
		repairs[f].Finish(f.unclaimed == 0, func(callee indexer.Address) bool { return !explained && !input.Kills(callee) })
		f.passOnCalls(byBody)
	}
}

// calledAny reports whether f made an indirect call, or one of a callee that passes a test.
func (f *function) calledAny(test func(callee indexer.Address) bool) bool {
	for i, in := range f.code {
		if in.Kind == indexer.Call && f.graph.CallCount(i) > 0 && (in.Target == 0 || test(in.Target)) {
			return true
		}
	}
	return false
}

// countedCalls returns a test of whether a call has a counter of its own, as one with a landing pad does.
func (f *function) countedCalls() func(call int) bool {
	guarded, _ := f.binding.Build.Input.Guarded(*f.symbol) // without them, no call is taken to have one
	return func(call int) bool {
		at := f.code[call].Address
		return f.claimed[call] || slices.ContainsFunc(guarded, func(r indexer.Range) bool { return r.Start <= at && at < r.End })
	}
}

func (f *function) setUnclaimed(count uint64) {
	f.graph.Reenter(f.unclaimed, count)
	f.unclaimed = count
}

// passOnCalls tells f's callees the corrected counts of its direct calls.
func (f *function) passOnCalls(byBody map[int32]*function) {
	passed := map[int32]bool{}
	for i, call := range f.calls {
		if in := f.code[call.From.Site]; in.Kind != indexer.Call || in.Target == 0 {
			continue
		}
		count := f.graph.CallCount(int(call.From.Site))
		if passed[call.From.Site] { // the profile may repeat a record
			count = 0
		}
		passed[call.From.Site], f.calls[i].Count = true, count
		if callee := byBody[call.To.Symbol]; callee != nil && call.To.Site == 0 {
			callee.graph.Reenter(call.Count, count)
			if callee.unclaimed > 0 { // it is what the callee's own count left over
				callee.setUnclaimed(saturate.Sub(saturate.Add(callee.unclaimed, call.Count), count))
			}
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
			if callee := c.functions[input.Symbols().At(in.Target)]; callee != nil && callee.unclaimed > 0 && input.NoReturn(in.Target) {
				sites[callee] = append(sites[callee], spot{f: f, index: i})
			}
		}
	}
	for _, callee := range c.order {
		if from := sites[callee]; len(from) == 1 && !from[0].f.records.OnlyEntries() {
			c.addCall(from[0], spot{f: callee}, profile.Branch{Count: callee.unclaimed})
			callee.unclaimed = 0
			if from[0].f.claimed == nil {
				from[0].f.claimed = map[int]bool{}
			}
			from[0].f.claimed[from[0].index] = true
		}
	}
}
