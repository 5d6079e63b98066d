package symbolized

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
)

// A scope is one copy of a function's code: a body, or an inlined call in one.
type scope struct {
	parent   *scope // nil for the outermost
	child    *scope // the first call that was inlined into it, and most often the only one
	twin     *scope // another function's, inlined at the same position of parent
	call     *line
	recorded *indexer.Scope
	depth    int32

	stale, shared bool

	weight  uint64 // samples: all that was sampled in it
	once    uint64 // executions: the highest count of an instruction that runs at most once an entry
	perhaps uint64 // the highest count in a loop that may be its own or its caller's
}

func (s *scope) isOf(f *indexer.Function) bool {
	return s.recorded.Function == f || s.recorded.Function.Symbol == f.Symbol
}

// A callSite is where a call was inlined.
type callSite struct {
	parent *scope
	call   indexer.Position
}

// A trail is a scope of debug info and those around it, outermost first.
// Neighbouring instructions share most of theirs, so following it does less work than a table of all scopes would.
type trail struct{ scopes, spare []*indexer.Scope }

// moveTo makes the trail end at a scope, which may be nil, and returns how many of its scopes stay.
func (t *trail) moveTo(innermost *indexer.Scope) (kept int) {
	scopes := t.spare[:0]
	for s := innermost; s != nil; s = s.Parent {
		scopes = append(scopes, s)
	}
	slices.Reverse(scopes)
	for kept < min(len(scopes), len(t.scopes)) && scopes[kept] == t.scopes[kept] {
		kept++
	}
	t.scopes, t.spare = scopes, t.scopes
	return kept
}

// A nest is the scopes of the body that is being added.
type nest struct {
	body      *Body
	trail     trail
	open      []*scope                  // parallel to the trail, but never without the outermost
	instances scratch[callSite, *scope] // but for each scope's child
}

func (n *nest) begin(body *Body, outermost *scope) {
	n.body = body
	n.open = append(n.open[:0], outermost)
	n.trail.moveTo(nil)
	n.instances.reset()
}

// enter returns the scope of a location in the body that is being added.
func (s *summer) enter(recorded *indexer.Scope) *scope {
	n := &s.nest
	n.open = n.open[:max(n.trail.moveTo(recorded), 1)]
	for depth := len(n.open); depth < len(n.trail.scopes); depth++ {
		n.open = append(n.open, s.instance(n.open[depth-1], n.trail.scopes[depth]))
	}
	return n.open[len(n.open)-1]
}

// instance returns the scope of an inlined call. A compiler that duplicates one,
// as in unrolling, may describe it twice; it is still one copy.
func (s *summer) instance(parent *scope, recorded *indexer.Scope) *scope {
	site, first := callSite{parent, recorded.Call}, parent.child
	var twin *scope
	if first != nil {
		if first.recorded.Call == recorded.Call && first.isOf(recorded.Function) {
			return first
		}
		twin = s.nest.instances[site]
	}
	for in := twin; in != nil; in = in.twin {
		if in.isOf(recorded.Function) {
			return in
		}
	}
	body, in := s.nest.body, s.inlined.add()
	*in = scope{
		parent: parent, twin: twin, recorded: recorded, depth: parent.depth + 1,
		stale: body.Stale || body.Withheld, shared: body.Shared,
	}
	in.call, _ = s.lineAt(recorded.Call.File, recorded.Call.Line)
	if first == nil {
		parent.child = in
	} else {
		s.nest.instances[site] = in
	}
	return in
}
