package heat

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// A callKey is the other end of a call. It holds no text, which would be slow to hash and compare.
type callKey struct {
	function *function // the first of its name; nil for code outside the profiled binaries
	at       *line
	inlined  bool
}

func (s *aggregator) callEnd(f *function, at *line, inlined bool) callKey {
	if f.namesake == nil {
		f.namesake = cmp.Or(s.namesakes[f.Symbol], f)
		s.namesakes[f.Symbol] = f.namesake
	}
	return callKey{f.namesake, at, inlined}
}

func (s *aggregator) addCalls() {
	for _, call := range s.profile.Calls {
		s.addCall(call)
	}
}

func (s *aggregator) addCall(call symbolized.Call) {
	var caller, callee callKey
	if call.From.Symbol != 0 {
		caller = s.callEnd(s.functionOf[call.From.Symbol-1], s.nearestLine(call.From), false)
	}
	if symbol := s.profile.Symbol(call.To); symbol != nil {
		f := s.functionOf[call.To.Symbol-1]
		callee = s.callEnd(f, f.declaration, false)
		if secondaryEntry := s.executions() && (call.To.Site != 0 || symbol.Symbol.Name != symbol.Function.Name); secondaryEntry {
			callee.at = s.nearestLine(call.To)
		}
		grow(&f.callers, caller, call.Count)
	}
	if l := s.lineOf(call.From); l != nil {
		grow(&l.calls, callee, call.Count)
	}
}

func sortedCalls(c *counter[callKey]) []Call {
	if c == nil {
		return nil
	}
	calls := make([]Call, len(c.keys))
	for i, key := range c.keys {
		calls[i] = Call{At: key.at.position(), Count: c.counts[i], Inlined: key.inlined}
		if key.function != nil {
			calls[i].Symbol = key.function.Symbol
		}
	}
	slices.SortStableFunc(calls, func(a, b Call) int { return cmp.Compare(b.Count, a.Count) })
	return calls
}
