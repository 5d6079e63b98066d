package heat

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// addJumps gives the lines their branches.
func (s *aggregator) addJumps() {
	for i, symbol := range s.profile.Symbols {
		for _, jump := range symbol.Jumps {
			l := s.linesOf[i][jump.Site]
			if l == nil || len(jump.Edges) < 2 {
				continue
			}
			branch := Branch{Mispredicted: jump.Mispredicted}
			for _, way := range jump.Edges {
				branch.Ways = append(branch.Ways, Way{To: s.positionOf(s.beyond(l, way.To)), Count: way.Count, Taken: way.Taken})
			}
			if isTable := branch.Ways[len(branch.Ways)-1].Taken; isTable {
				slices.SortStableFunc(branch.Ways, func(a, b Way) int { return cmp.Compare(b.Count, a.Count) })
			}
			l.Branches = append(l.Branches, branch)
		}
	}
}

// beyond follows control from a site to the first that is not on line l, since
// "went to this line" tells a reader nothing. It gives up where control has a choice.
func (s *aggregator) beyond(l *line, from symbolized.Ref) symbolized.Ref {
	const maxSteps = 16
	at := from
	for range maxSteps {
		symbol := s.profile.Symbol(at)
		if next := s.lineOf(at); symbol == nil || next != nil && next != l {
			return at
		}
		i, jumps := slices.BinarySearchFunc(symbol.Jumps, at.Site, func(j symbolized.Jump, site int32) int { return cmp.Compare(j.Site, site) })
		switch next := int(at.Site) + 1; {
		case jumps && len(symbol.Jumps[i].Edges) == 1:
			at = symbol.Jumps[i].Edges[0].To
		case !jumps && next < len(symbol.Sites) && symbol.Sites[next].Count == symbol.Sites[at.Site].Count && symbol.Sites[at.Site].Count > 0:
			at = at.At(next)
		default:
			return from
		}
	}
	return from
}

func (s *aggregator) addCalls() {
	for _, call := range s.profile.Calls {
		s.addCall(call)
	}
}

func (s *aggregator) addCall(call symbolized.Call) {
	var caller, callee callKey
	if call.From.Symbol != 0 {
		caller = callKey{symbol: s.functionOf[call.From.Symbol-1].Symbol, at: s.positionOf(call.From)}
	}
	if symbol := s.profile.Symbol(call.To); symbol != nil {
		f := s.functionOf[call.To.Symbol-1]
		callee = callKey{symbol: f.Symbol, at: f.Position}
		if secondaryEntry := s.executions() && (call.To.Site != 0 || symbol.Symbol.Name != symbol.Function.Name); secondaryEntry {
			callee.at = s.positionOf(call.To)
		}
		grow(&f.callers, caller, call.Count)
	}
	if l := s.lineOf(call.From); l != nil {
		grow(&l.calls, callee, call.Count)
	}
}

// addStacks gives lines and functions their inclusive weights, and the calls that samples were taken in.
func (s *aggregator) addStacks() {
	// Stacks repeat the same few calls, so these are summed by number before anything is looked up by name.
	var calls counter[sampledCall]
	for stack := range s.profile.AllStacks() {
		s.addStack(stack.Frames, stack.Weight, &calls)
	}
	for i, call := range calls.keys {
		s.addCall(symbolized.Call{From: call.from, To: symbolized.Ref{Symbol: call.to}, Count: calls.counts[i]})
	}
	for in := range s.inlined.All() {
		if in.call != nil && in.weight > 0 {
			s.addInlinedCall(in, in.weight)
		}
	}
}

// A sampledCall is a site and the symbol that it calls.
type sampledCall struct {
	from symbolized.Ref
	to   int32
}

// addStack counts a weight once on each line, function and call of a stack, however often it recurs there.
func (s *aggregator) addStack(frames []symbolized.Ref, weight uint64, calls *counter[sampledCall]) {
	s.visit++
	for i, frame := range frames {
		if frame.Symbol == 0 {
			continue
		}
		if l := s.lineOf(frame); s.include(l, weight) && i > 0 && s.withDetails {
			saturate.Grow(calls.at(sampledCall{frame, frames[i-1].Symbol}), weight)
		}
		for in := s.scopesOf[frame.Symbol-1][frame.Site]; in.parent != nil; in = in.parent {
			in.function.include(s.visit, weight)
			if s.include(in.call, weight) {
				saturate.Grow(&in.weight, weight)
			}
		}
		s.functionOf[frame.Symbol-1].include(s.visit, weight)
	}
}

// include adds to a line's inclusive weight, unless this stack has already, and reports whether it did.
func (s *aggregator) include(l *line, weight uint64) bool {
	if l == nil || l.visit == s.visit {
		return false
	}
	l.visit = s.visit
	saturate.Grow(&l.Inclusive, weight)
	return true
}
