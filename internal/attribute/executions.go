package attribute

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/parallel"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/profile"
)

// A counter works out executions from the branches and runs of one recording.
type counter struct {
	*addition
	functions    map[*indexer.Symbol]*function
	order        []*function
	instructions []instruction              // by place, once located
	traces       map[*indexer.Symbol]*trace // by function of the binary that ran

	// How many records there are of returns, of returns from outside, and of calls to outside.
	returns, returnsFromOutside, callsOut int
	partial                               bool // some block could not be placed
}

func newCounter(a *addition) *counter {
	return &counter{addition: a, instructions: make([]instruction, len(a.refs)), functions: map[*indexer.Symbol]*function{}, traces: map[*indexer.Symbol]*trace{}}
}

// addExecutions adds the recording, and reports whether it is exhaustive.
func (a *addition) addExecutions() bool {
	c := newCounter(a)
	a.eachPlace(func(id profile.PlaceID, _ uint64) {
		if at := c.locate(id); at.f != nil {
			a.refs[id] = at.ref()
		}
	})
	for _, run := range a.series.Runs {
		c.addRun(run)
	}
	c.addBranches()
	c.addGraphs()
	if a.series.Basis == profile.Counted {
		c.addNoReturnCalls()
	}
	c.buildGraphs()
	exhaustive := c.isInstrumented()
	if exhaustive {
		c.countInstrumented()
	} else {
		c.countAsRecorded()
	}
	if len(a.series.Runs) > 0 {
		c.observe()
	}
	c.addCounts()
	parallel.Each(c.order, (*function).addJumps)
	return exhaustive
}

// buildGraphs makes each function's graph, once all records have been sorted into the functions.
func (c *counter) buildGraphs() {
	for _, f := range c.order {
		c.addFallThroughs(f)
	}
	parallel.Each(c.order, (*function).buildGraph)
}

// countAsRecorded counts the functions of a profile whose records need no repair.
func (c *counter) countAsRecorded() {
	parallel.Each(c.order, func(f *function) {
		f.graph.Enter(f.externalEntries)
		f.count()
	})
}

// addCounts adds the counts of the instructions and the calls to the symbolized profile.
func (c *counter) addCounts() {
	calls := 0
	for _, f := range c.order {
		calls += len(f.calls)
	}
	c.Symbolized.Calls = slices.Grow(c.Symbolized.Calls, calls)
	for _, f := range c.order {
		f.addCounts()
		c.Symbolized.Calls = append(c.Symbolized.Calls, f.calls...)
	}
}

// An instruction is a point with its index in a function's code. If f is nil, the point says why.
type instruction struct {
	*point
	f     *function
	index int
}

func (s instruction) ref() symbolized.Ref {
	if s.f == nil {
		return symbolized.Ref{}
	}
	return s.f.ref.At(s.index)
}

func (c *counter) locate(id profile.PlaceID) instruction {
	if c.instructions[id].point == nil {
		c.instructions[id] = c.find(c.resolve(id))
	}
	return c.instructions[id]
}

func (c *counter) find(p *point, binding *Binding) instruction {
	if p.lost == symbolized.Mismatched && p.f != nil && !binding.Fit.WrongBuild {
		_, totals, _ := c.instructionCounts(binding, p.f)
		totals.Withheld = true
	}
	if p.lost != "" {
		return instruction{point: p}
	}
	return c.instructionAt(binding, p)
}

func (c *counter) instructionAt(binding *Binding, p *point) instruction {
	code := binding.Build.Input.Code(p.f)
	index, _ := code.Index(p.at)
	if len(code) == 0 {
		return instruction{point: &point{lost: symbolized.Undecoded}}
	} else if index < 0 {
		return instruction{point: &point{lost: symbolized.Mismatched}}
	}
	f := c.functions[p.f]
	if f == nil {
		f = &function{symbol: p.f, binding: binding, code: code, exits: map[int][]symbolized.Edge{}}
		f.ref, f.totals, f.isNew = c.instructionCounts(binding, p.f)
		f.records.TakenOnly = len(c.series.Runs) == 0 && !binding.part.BoltNames()
		c.functions[p.f] = f
		c.order = append(c.order, f)
	}
	return instruction{p, f, index}
}
