package attribute

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute/cfg"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/profile"
)

// repair corrects what instrumentation inferred wrongly, within functions and from one to the next.
func (c *counter) repair() {
	bySymbol := map[int32]*function{}
	repairs := map[*function]*cfg.Repair{}
	var runs uint64
	for _, f := range c.order {
		bySymbol[f.ref.Symbol] = f
		if f.symbol.Name == "_start" {
			runs = f.externalEntries
		}
	}
	for _, f := range c.order {
		if f.symbol.Name == "main" && runs > 0 && !f.records.OnlyEntries() {
			f.graph.Reenter(f.externalEntries, runs) // BOLT infers it from how often main returned
			f.externalEntries = 0
		}
		if f.graph.NeedsRepair() {
			repairs[f] = f.graph.Repair(f.countedCalls())
			f.setExternalEntries(saturate.Sub(f.externalEntries, repairs[f].Excess))
		}
	}
	for _, f := range c.order {
		if repairs[f] != nil {
			f.passOnCalls(bySymbol)
		}
	}
	for _, f := range c.order {
		if repairs[f] == nil {
			continue
		}
		input := f.binding.Build.Input
		// If main was entered more often than it returned, it called exit. Any other function may have been unwound.
		explained := f.symbol.Name != "main" && f.calledAny(input.MayUnwindOrExit(false))
		repairs[f].Finish(f.externalEntries == 0, func(callee indexer.Address) bool { return !explained && !input.Kills(callee) })
		f.passOnCalls(bySymbol)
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
	guarded, _ := f.binding.Build.Input.Guarded(*f.symbol) // if the landing pads cannot be read, none is assumed
	return func(call int) bool {
		at := f.code[call].Address
		return f.countedByCallee[call] || slices.ContainsFunc(guarded, func(r indexer.Range) bool { return r.Start <= at && at < r.End })
	}
}

func (f *function) setExternalEntries(count uint64) {
	f.graph.Reenter(f.externalEntries, count)
	f.externalEntries = count
}

// passOnCalls tells f's callees the corrected counts of its direct calls.
func (f *function) passOnCalls(bySymbol map[int32]*function) {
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
		if callee := bySymbol[call.To.Symbol]; callee != nil && call.To.Site == 0 {
			callee.graph.Reenter(call.Count, count)
			if callee.externalEntries > 0 { // BOLT computed these as the callee's count less its known calls
				callee.setExternalEntries(saturate.Sub(saturate.Add(callee.externalEntries, call.Count), count))
			}
		}
	}
}

// addNoReturnCalls gives the entries of a function that never returns to its one
// possible caller. BOLT infers a call from the code after it, and so loses these.
func (c *counter) addNoReturnCalls() {
	sites := map[*function][]instruction{}
	for _, f := range c.order {
		input := f.binding.Build.Input
		for i, in := range f.code {
			if in.Kind != indexer.Call || in.Target == 0 {
				continue
			}
			if callee := c.functions[input.Symbols().At(in.Target)]; callee != nil && callee.externalEntries > 0 && input.NoReturn(in.Target) {
				sites[callee] = append(sites[callee], instruction{f: f, index: i})
			}
		}
	}
	for _, callee := range c.order {
		if from := sites[callee]; len(from) == 1 && !from[0].f.records.OnlyEntries() {
			c.addCall(from[0], instruction{f: callee}, profile.Branch{Count: callee.externalEntries})
			callee.externalEntries = 0
			if from[0].f.countedByCallee == nil {
				from[0].f.countedByCallee = map[int]bool{}
			}
			from[0].f.countedByCallee[from[0].index] = true
		}
	}
}
