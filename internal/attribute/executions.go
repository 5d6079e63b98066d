package attribute

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/flow"
	"github.com/hotlens/hotlens/internal/heat"
	"github.com/hotlens/hotlens/internal/parallel"
	"github.com/hotlens/hotlens/internal/saturate"
	"github.com/hotlens/hotlens/internal/tally"
	"github.com/hotlens/hotlens/profile"
)

// A function is what one recording says of one function of an input.
type function struct {
	symbol  *indexer.Symbol
	binding *Binding
	code    flow.Code
	ref     tally.Ref
	body    *tally.Body
	fresh   bool // no earlier recording has added to body

	records   flow.Records
	exits     map[int][]tally.Way // by instruction
	unclaimed uint64              // entries from outside the binary
	claimed   map[int]bool        // calls that were counted by their callee
	graph     *flow.Graph
	counts    []uint64
	doubtful  []bool // by instruction; nil unless the profile is exhaustive
	calls     []tally.Call
}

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
	}
	for _, f := range c.order {
		if !exhaustive {
			f.counts = f.graph.Counts()
		}
		if len(a.series.Runs) > 0 {
			c.observe(f)
		}
		f.addCounts()
		a.Tally.Calls = append(a.Tally.Calls, f.calls...)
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

func (s spot) ref() tally.Ref {
	if s.f == nil {
		return tally.Ref{}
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
	if p.lost == heat.Mismatched && p.f != nil && !binding.Fit.Foreign {
		_, body, _ := c.wholeBodyOf(binding, p.f)
		body.Withheld = true
	}
	if p.lost != "" {
		return spot{point: p}
	}
	return c.spotAt(binding, p)
}

func (c *counting) spotAt(binding *Binding, p *point) spot {
	code := binding.Build.Input.code(p.f)
	index, _ := code.Index(p.at)
	if len(code) == 0 {
		return spot{point: &point{lost: heat.Undecoded}}
	} else if index < 0 {
		return spot{point: &point{lost: heat.Mismatched}}
	}
	f := c.functions[p.f]
	if f == nil {
		f = &function{symbol: p.f, binding: binding, code: code, exits: map[int][]tally.Way{}}
		f.ref, f.body, f.fresh = c.wholeBodyOf(binding, p.f)
		f.records.TakenOnly = len(c.series.Runs) == 0 && !binding.part.BoltNames()
		c.functions[p.f] = f
		c.order = append(c.order, f)
	}
	return spot{p, f, index}
}

func (f *function) buildGraph() {
	f.graph = flow.NewGraph(f.code, &f.records, f.binding.Build.Input.noReturn)
}

// addCounts adds the function's counts to its body.
func (f *function) addCounts() {
	for i, count := range f.counts {
		site := &f.body.Sites[i]
		saturate.Grow(&site.Count, count)
		site.Never = site.Count == 0 && f.doubtful != nil && !f.doubtful[i] && (site.Never || f.fresh)
	}
	f.markCold()
	if f.body.Function == f.body.Symbol && (f.counts[0] > 0 || f.doubtful == nil || !f.doubtful[0]) {
		f.body.HasEntries = true
		saturate.Grow(&f.body.Entries, saturate.Sub(f.counts[0], f.graph.LoopsToStart()))
	}
}

// addJumps adds the ways that the function's jumps went to its body.
func (f *function) addJumps() {
	jumps := f.graph.Jumps()
	if f.body.Jumps == nil {
		f.body.Jumps = slices.Grow(f.body.Jumps, len(jumps))
	}
	var ways []tally.Way
	for _, jump := range jumps {
		ways = append(ways[:0], f.exits[jump.At]...)
		for _, way := range jump.Taken {
			if way.To != flow.Elsewhere {
				ways = append(ways, tally.Way{To: f.ref.At(way.To), Count: way.Count, Taken: true})
			}
		}
		if f.code[jump.At].Kind == indexer.ConditionalJump && jump.At+1 < len(f.code) {
			if len(ways) == 0 {
				ways = append(ways, tally.Way{Taken: true})
				if target := f.code.Target(jump.At); target >= 0 {
					ways[0].To = f.ref.At(target)
				}
			}
			ways = append(ways, tally.Way{To: f.ref.At(jump.At + 1), Count: jump.Fell})
		}
		addJump(f.body, tally.Jump{Site: int32(jump.At), Ways: ways, Mispredicted: jump.Mispredicted})
	}
}

// addJump adds to the counts of a jump that an earlier recording may have seen too.
func addJump(body *tally.Body, jump tally.Jump) {
	i, ok := slices.BinarySearchFunc(body.Jumps, jump.Site, func(j tally.Jump, site int32) int { return cmp.Compare(j.Site, site) })
	if !ok {
		body.Jumps = slices.Insert(body.Jumps, i, tally.Jump{Site: jump.Site, Ways: make([]tally.Way, 0, len(jump.Ways))})
	}
	sum := &body.Jumps[i]
	saturate.Grow(&sum.Mispredicted, jump.Mispredicted)
	conditional := len(jump.Ways) == 2 && !jump.Ways[1].Taken
	for _, way := range jump.Ways {
		k := slices.IndexFunc(sum.Ways, func(w tally.Way) bool { return w.Taken == way.Taken && (conditional || w.To == way.To) })
		if k < 0 {
			sum.Ways = append(sum.Ways, way)
		} else {
			sum.Ways[k].To = cmp.Or(sum.Ways[k].To, way.To)
			saturate.Grow(&sum.Ways[k].Count, way.Count)
		}
	}
}
