package attribute

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/parallel"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/profile"
)

// addSimulated adds a recording that has the count of every instruction, and of every call.
// Each is a run of one instruction, so BOLT's outputs are translated as they are for branch records.
func (a *addition) addSimulated() {
	c := newCounter(a)
	bindings := map[*trace]*Binding{}
	for _, stretch := range a.series.Stretches {
		first, binding := a.resolve(stretch.First)
		if binding == nil {
			a.Symbolized.AddUnattributed(first.lost, weightOf(stretch))
			continue
		}
		var last *trace
		for p := range binding.pointsOf(first, stretch) {
			if t := c.addInstruction(p, binding, stretch.Count); t != nil && t != last {
				bindings[t], last = binding, t
			}
		}
	}
	for _, branch := range a.series.Branches {
		c.addSimulatedBranch(branch)
	}
	for t, binding := range bindings {
		c.settle(t, binding)
	}
	for _, f := range c.order {
		f.records.TakenOnly = false
		// What BOLT removed is counted by the jumps around it, and what it split off has to have been found.
		if !f.binding.Build.bolt.Moved(f.symbol) || a.series.HasJumps && f.binding.adopted != nil {
			f.maybeExecuted = make([]bool, len(f.code))
		}
	}
	c.buildGraphs()
	c.countAsRecorded()
	c.observe()
	c.addCounts()
	if a.series.HasJumps {
		parallel.Each(c.order, (*function).addJumps)
		return
	}
	for _, f := range c.order {
		if f.mayLoopToStart() {
			f.totals.Entries, f.totals.HasEntries = 0, false
		}
	}
}

// addInstruction adds the count of an instruction, and returns the trace that it is in, if any.
func (c *counter) addInstruction(p *point, binding *Binding, count uint64) *trace {
	at := c.find(p, binding)
	if at.f == nil {
		c.Symbolized.AddUnattributed(at.lost, count)
		return nil
	}
	code, i := at.f.binding.codeAt(at.point)
	if i < 0 {
		c.Symbolized.AddUnattributed(symbolized.Undecoded, count)
		return nil
	}
	c.addToTrace(at.ranFunc, code, i, i, count)
	t := c.traces[at.ranFunc]
	t.ends[i] = 0 // the branches tell
	return t
}

func (c *counter) addSimulatedBranch(branch profile.Branch) {
	from, to := c.locate(branch.From), c.locate(branch.To)
	if from.f == nil {
		c.addArrival(to, branch)
		return
	}
	t := c.traces[from.ranFunc]
	if t == nil {
		return
	}
	i, starts := t.code.Index(from.ran)
	if !starts {
		return
	}
	switch kind := t.code.Code[i].Kind; {
	case kind == indexer.Plain && branch.From == branch.To: // valgrind counts each round of a string instruction
		t.counts[i] = saturate.Sub(t.counts[i], branch.Count)
	case kind == indexer.Call, kind == indexer.Jump, kind == indexer.ConditionalJump && to.ran != t.code.End(i):
		saturate.Grow(&t.ends[i], branch.Count)
		c.addTaken(from, to, branch)
	}
}

// settle takes out of a trace's counts what are not executions of their instruction.
func (c *counter) settle(t *trace, binding *Binding) {
	code := t.code.Code
	for i, in := range slices.Backward(code) {
		ran := t.counts[i]
		switch {
		case in.Kind == indexer.Plain && !c.series.HasJumps && i+1 < len(code) && t.counts[i+1] > 0:
			t.counts[i] = min(ran, t.counts[i+1]) // the rounds of a string instruction again
		case t.ends[i] == 0:
		case in.Kind == indexer.Call, in.Kind == indexer.Jump && (c.series.HasJumps || in.Target != 0):
			// By default, callgrind charges the instructions of a stub to the branch that leads there.
			t.counts[i] = min(ran, t.ends[i])
		case in.Kind == indexer.ConditionalJump && binding.isStub(in.Target) && i > 0 && code[i-1].Kind == indexer.Plain:
			t.counts[i] = min(ran, max(t.counts[i-1], t.ends[i]))
		}
		if in.Kind != indexer.Plain {
			c.Symbolized.AddUnattributed(symbolized.Stub, ran-t.counts[i])
		}
		if code.Stops(i) || code.IsJump(i) && !c.series.HasJumps {
			t.ends[i] = t.counts[i]
		}
	}
}

func (f *function) mayLoopToStart() bool {
	return slices.ContainsFunc(f.code, func(in indexer.Instruction) bool { return in.Kind != indexer.Call && in.Target == f.symbol.Address })
}
