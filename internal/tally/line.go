package tally

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/internal/heat"
	"github.com/hotlens/hotlens/internal/saturate"
)

// A line is a source line while it is being summed.
type line struct {
	heat.Line
	copies  counter[*scope]
	calls   counter[callKey]
	entered uint64 // how often the calls that were inlined here were entered
	never   bool   // some of its code is known not to have run
	unknown bool   // some of its code may have run uncounted
	visit   int
}

// A callKey is the other end of a call.
type callKey struct {
	symbol  string
	at      heat.Position
	inlined bool
}

// A counter keeps a count for each key, in order of appearance.
type counter[K comparable] struct {
	keys   []K
	counts []uint64
	index  map[K]int // nil while a scan is as quick
}

func (c *counter[K]) at(key K) *uint64 {
	const scanLimit = 8
	i, ok := c.index[key]
	if c.index == nil {
		i = slices.Index(c.keys, key)
		ok = i >= 0
	}
	if ok {
		return &c.counts[i]
	}
	c.keys, c.counts = append(c.keys, key), append(c.counts, 0)
	if c.index != nil {
		c.index[key] = len(c.keys) - 1
	} else if len(c.keys) > scanLimit {
		c.index = map[K]int{}
		for i, k := range c.keys {
			c.index[k] = i
		}
	}
	return &c.counts[len(c.counts)-1]
}

func (l *line) position() heat.Position {
	if l == nil {
		return heat.Position{}
	}
	return l.Position
}

func (l *line) add(body *Body, site Site, in *scope, executions bool) {
	l.Stale = l.Stale || body.Stale || body.Withheld
	l.Shared = l.Shared || body.Shared
	l.Cold = l.Cold || site.Cold
	if site.Count == 0 {
		l.Partial = l.Partial || body.Uncounted
		l.never = l.never || site.Never
		l.unknown = l.unknown || !site.Never && executions
		return
	}
	saturate.Grow(&l.Weight, site.Count)
	if site.Cold {
		saturate.Grow(&l.ColdWeight, site.Count)
	}
	if count := l.copies.at(in); executions {
		*count = max(*count, site.Count)
	} else {
		saturate.Grow(count, site.Count)
	}
}

func (l *line) addAccess(access Access) {
	i := slices.IndexFunc(l.Accesses, func(a heat.Access) bool { return a.Name == access.Data })
	if i < 0 {
		i, l.Accesses = len(l.Accesses), append(l.Accesses, heat.Access{Name: access.Data})
	}
	saturate.Grow(&l.Accesses[i].Count, access.Count)
}

// finish completes the heat.Line, and reports whether its count is known.
func (l *line) finish(story bool) bool {
	for i, in := range l.copies.keys {
		saturate.Grow(&l.Count, l.copies.counts[i])
		if story {
			l.Copies = append(l.Copies, heat.Copy{Symbol: in.holder.Symbol, InlinedAt: in.call.position(), Count: l.copies.counts[i]})
		}
	}
	if l.Count == 0 && l.entered > 0 {
		l.Count, l.Derived = l.entered, true
	}
	l.Calls = sortedCalls(&l.calls)
	slices.SortStableFunc(l.Copies, func(a, b heat.Copy) int { return cmp.Compare(b.Count, a.Count) })
	slices.SortStableFunc(l.Accesses, func(a, b heat.Access) int { return cmp.Compare(b.Count, a.Count) })
	slices.SortStableFunc(l.Branches, func(a, b heat.Branch) int { return cmp.Compare(timesRun(b), timesRun(a)) })
	// The heat.Line keeps this struct alive.
	l.copies, l.calls = counter[*scope]{}, counter[callKey]{}
	return l.Count > 0 || l.Inclusive > 0 || l.never && !l.unknown
}

func timesRun(b heat.Branch) uint64 {
	var count uint64
	for _, way := range b.Ways {
		saturate.Grow(&count, way.Count)
	}
	return count
}

func sortedCalls(c *counter[callKey]) []heat.Call {
	var calls []heat.Call
	for i, key := range c.keys {
		calls = append(calls, heat.Call{Symbol: key.symbol, At: key.at, Count: c.counts[i], Inlined: key.inlined})
	}
	slices.SortStableFunc(calls, func(a, b heat.Call) int { return cmp.Compare(b.Count, a.Count) })
	return calls
}
