package heat

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// A line is a source line while it is being summed.
type line struct {
	Line
	calls    *counter[callKey] // nil if it made none
	ownIn    *counter[Part]    // nil if its own cost is all in its own instructions
	entered  uint64            // how often the calls that were inlined here were entered
	visit    int32
	share    int32 // its index among the shares of the function that visited it last
	fileRank int32
	isOwn    bool
	never    bool // some of its code is known not to have run
	unknown  bool // some of its code may have run uncounted
}

// A lineCopy is the code of a line in one scope.
type lineCopy struct {
	line *line
	in   *scope
}

// addCopies gives the lines their counts from the copies in one symbol: for
// executions that of a copy's most executed instruction, for samples their sum.
func (s *aggregator) addCopies(index int) {
	symbol, lines, scopes := s.profile.Symbols[index], s.linesOf[index], s.scopesOf[index]
	copies := &s.copies
	copies.reset()
	var previous lineCopy
	var count *uint64
	for i, site := range symbol.Sites {
		if site.Count == 0 || lines[i] == nil {
			continue
		}
		if c := (lineCopy{lines[i], scopes[i]}); c != previous {
			previous, count = c, copies.at(c)
		}
		if s.executions() {
			*count = max(*count, site.Count)
		} else {
			saturate.Grow(count, site.Count)
		}
	}
	for i, c := range copies.keys {
		saturate.Grow(&c.line.Count, copies.counts[i])
		if s.withDetails {
			c.line.Copies = append(c.line.Copies, Copy{Symbol: s.functionOf[index].Symbol, InlinedAt: c.in.call.position(), Count: copies.counts[i]})
		}
	}
}

func (l *line) position() Position {
	if l == nil {
		return Position{}
	}
	return l.Position
}

func (l *line) add(symbol *symbolized.SymbolCounts, site symbolized.Site, executions bool) {
	l.Stale = l.Stale || symbol.Stale || symbol.Withheld
	l.Shared = l.Shared || symbol.Shared
	l.Cold = l.Cold || site.Cold
	l.Partial = l.Partial || symbol.Uncounted // even its entries lack those through a pointer
	if site.Count == 0 {
		l.never = l.never || site.Never
		l.unknown = l.unknown || !site.Never && executions
		return
	}
	saturate.Grow(&l.Weight, site.Count)
	if site.Cold {
		saturate.Grow(&l.ColdWeight, site.Count)
	}
}

func (l *line) addAccess(access symbolized.Access) {
	i := slices.IndexFunc(l.Accesses, func(a Access) bool { return a.Name == access.Data })
	if i < 0 {
		i = len(l.Accesses)
		l.Accesses = append(l.Accesses, Access{Name: access.Data})
	}
	saturate.Grow(&l.Accesses[i].Count, access.Count)
}

// finish completes the Line, and reports whether its count is known.
func (l *line) finish() bool {
	if l.Count == 0 && l.entered > 0 {
		l.Count, l.Derived = l.entered, true
	}
	if l.ownIn != nil {
		l.OwnIn, l.ownIn = sortedParts(l.ownIn), nil
	}
	l.Calls, l.calls = sortedCalls(l.calls), nil // the Line keeps this struct alive
	slices.SortStableFunc(l.Copies, func(a, b Copy) int { return cmp.Compare(b.Count, a.Count) })
	slices.SortStableFunc(l.Accesses, func(a, b Access) int { return cmp.Compare(b.Count, a.Count) })
	slices.SortStableFunc(l.Branches, func(a, b Branch) int { return cmp.Compare(timesRun(b), timesRun(a)) })
	return l.Count > 0 || l.Inclusive > 0 || l.never && !l.unknown && l.Own == 0
}

func timesRun(b Branch) uint64 {
	var count uint64
	for _, way := range b.Ways {
		saturate.Grow(&count, way.Count)
	}
	return count
}
