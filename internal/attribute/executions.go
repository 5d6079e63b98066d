package attribute

import (
	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/parallel"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/profile"
)

// A counting works out executions from the branches and runs of one recording.
type counting struct {
	*joining
	functions map[*indexer.Symbol]*function
	order     []*function
	spots     []spot                     // by place, once located
	traces    map[*indexer.Symbol]*trace // by function of the binary that ran

	// How many records there are of returns, of returns from outside, and of calls to outside.
	returns, resumptions, callsOut int
	partial                        bool // some block could not be placed
}

// addExecutions adds the recording, and reports whether it is exhaustive.
func (a *joining) addExecutions() bool {
	c := &counting{joining: a, spots: make([]spot, len(a.refs)), functions: map[*indexer.Symbol]*function{}, traces: map[*indexer.Symbol]*trace{}}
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
		c.claimFatalCalls()
	}
	for _, f := range c.order {
		c.addFallThroughs(f)
	}
	parallel.Each(c.order, (*function).buildGraph)
	exhaustive := c.isInstrumented()
	for _, f := range c.order {
		if exhaustive { // instrumentation takes all that reaches the first block for an entry, loops too
			f.unclaimed = saturate.Sub(f.unclaimed, f.graph.LoopsToStart())
		}
		f.graph.Enter(f.unclaimed)
	}
	if exhaustive {
		c.countInstrumented()
	} else {
		parallel.Each(c.order, (*function).count)
	}
	for _, f := range c.order {
		if len(a.series.Runs) > 0 {
			c.observe(f)
		}
		f.addCounts()
		a.Symbolized.Calls = append(a.Symbolized.Calls, f.calls...)
	}
	parallel.Each(c.order, (*function).addJumps)
	return exhaustive
}

// A spot is an instruction of a function, or else the reason why a place is none.
type spot struct {
	*point
	f     *function
	index int
}

func (s spot) ref() symbolized.Ref {
	if s.f == nil {
		return symbolized.Ref{}
	}
	return s.f.ref.At(s.index)
}

func (c *counting) locate(id profile.PlaceID) spot {
	if c.spots[id].point == nil {
		c.spots[id] = c.find(id)
	}
	return c.spots[id]
}

func (c *counting) find(id profile.PlaceID) spot {
	p, binding := c.resolve(id)
	if p.lost == symbolized.Mismatched && p.f != nil && !binding.Fit.WrongBuild {
		_, body, _ := c.wholeBodyOf(binding, p.f)
		body.Withheld = true
	}
	if p.lost != "" {
		return spot{point: p}
	}
	return c.spotAt(binding, p)
}

func (c *counting) spotAt(binding *Binding, p *point) spot {
	code := binding.Build.Input.Code(p.f)
	index, _ := code.Index(p.at)
	if len(code) == 0 {
		return spot{point: &point{lost: symbolized.Undecoded}}
	} else if index < 0 {
		return spot{point: &point{lost: symbolized.Mismatched}}
	}
	f := c.functions[p.f]
	if f == nil {
		f = &function{symbol: p.f, binding: binding, code: code, exits: map[int][]symbolized.Edge{}}
		f.ref, f.body, f.fresh = c.wholeBodyOf(binding, p.f)
		f.records.TakenOnly = len(c.series.Runs) == 0 && !binding.part.BoltNames()
		c.functions[p.f] = f
		c.order = append(c.order, f)
	}
	return spot{p, f, index}
}
