package tally

import (
	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/saturate"
)

// A scope is one copy of a function's code: a body, or an inlined call in one.
type scope struct {
	holder       *function // whose machine code it is in
	root, parent *scope    // both nil for the outermost
	depth        int
	call         *line
	function     *indexer.Function

	stale, shared bool

	weight  uint64 // samples: all that was sampled in it
	once    uint64 // executions: the highest count of an instruction that runs at most once an entry
	perhaps uint64 // the highest count in a loop that may be its own or its caller's
}

// An instanceKey identifies an inlined call. A compiler that duplicates one, as
// in unrolling, may describe it twice; it is still one copy.
type instanceKey struct {
	parent *scope
	symbol string
	call   indexer.Position
}

// scopeFor returns the scope of a location in the body whose outermost scope is root.
func (s *summer) scopeFor(recorded *indexer.Scope, root *scope) *scope {
	if recorded == nil || recorded.Parent == nil {
		return root
	}
	if in := s.scopes[recorded]; in != nil && in.root == root {
		return in
	}
	parent := s.scopeFor(recorded.Parent, root)
	key := instanceKey{parent, recorded.Function.Symbol, recorded.Call}
	in := s.instances[key]
	if in == nil {
		in = &scope{holder: root.holder, root: root, parent: parent, depth: parent.depth + 1, function: recorded.Function}
		in.call, _ = s.lineAt(recorded.Call.File, recorded.Call.Line)
		s.instances[key], s.inlined = in, append(s.inlined, in)
	}
	s.scopes[recorded] = in
	return in
}

func (s *summer) addInlinedCall(in *scope, count uint64) {
	if s.stories {
		callee := callKey{symbol: in.function.Symbol, at: s.positionAt(in.function.File, in.function.Line), inlined: true}
		saturate.Grow(in.call.calls.at(callee), count)
	}
	if in.call.Weight == 0 || !s.executions() {
		in.call.Stale, in.call.Shared = in.call.Stale || in.stale, in.call.Shared || in.shared
	}
}

// addInlinedCalls works out how often each inlined call was entered.
//
// An inlined call has no first instruction to count: the compiler hoists and
// interleaves its code. But outside its own loops no instruction runs more than
// once an entry, so the highest count there is the number of entries.
func (s *summer) addInlinedCalls() {
	for i, body := range s.tally.Bodies {
		loops := s.loopDepths(i)
		for j, site := range body.Sites {
			if site.Count == 0 || s.linesOf[i][j] == nil {
				continue
			}
			for in := s.scopesOf[i][j]; in.depth > loops[j].certain; in = in.parent {
				if in.depth > loops[j].possible {
					in.once = max(in.once, site.Count)
				} else {
					in.perhaps = max(in.perhaps, site.Count)
				}
			}
		}
	}
	// Several calls may be inlined on one line; as with instructions, the most executed stands for it.
	type copyKey struct {
		call   *line
		parent *scope
	}
	entered := map[copyKey]uint64{}
	for _, in := range s.inlined {
		if in.call == nil || in.once == 0 && in.perhaps == 0 {
			continue
		}
		in.call.unknown = true // it ran, so it must not be called never run
		if in.perhaps <= in.once {
			s.addInlinedCall(in, in.once)
			key := copyKey{in.call, in.parent}
			saturate.Grow(&in.call.entered, saturate.Sub(in.once, entered[key]))
			entered[key] = max(entered[key], in.once)
		}
	}
}

// A loopDepth is the depth of the innermost scope whose own loop holds an instruction.
type loopDepth struct {
	certain  int // all of the loop's code is in that scope
	possible int // its first and last instructions are
}

func (s *summer) loopDepths(index int) []loopDepth {
	body, scopes := s.tally.Bodies[index], s.scopesOf[index]
	depths := make([]loopDepth, len(body.Sites))
	for _, jump := range body.Jumps {
		for _, way := range jump.Ways {
			if way.Count == 0 || int(way.To.Body) != index+1 || way.To.Site > jump.Site {
				continue
			}
			var first, last, all *scope
			for i := way.To.Site; i <= jump.Site && (first == nil || first.parent != nil); i++ {
				if body.Sites[i].Count > 0 && s.linesOf[index][i] != nil {
					if last = scopes[i]; first == nil {
						first, all = last, last
					}
					all = enclosing(all, last)
				}
			}
			if first == nil || first.parent == nil {
				continue
			}
			possible := enclosing(first, last).depth
			for i := way.To.Site; i <= jump.Site; i++ {
				depths[i] = loopDepth{max(depths[i].certain, all.depth), max(depths[i].possible, possible)}
			}
		}
	}
	return depths
}

// enclosing returns the innermost scope that holds two scopes of one function.
func enclosing(a, b *scope) *scope {
	for a != b {
		if a.depth < b.depth {
			a, b = b, a
		}
		a = a.parent
	}
	return a
}
