package heat

import (
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// addStacks gives lines and functions their inclusive weights, and the calls that samples were taken in.
func (s *aggregator) addStacks() {
	// Stacks repeat the same few calls, so these are summed by number before anything is looked up by name.
	calls := newSampledCalls(s.profile)
	for stack := range s.profile.AllStacks() {
		s.addStack(stack.Frames, stack.Weight, calls)
	}
	for _, call := range calls.list {
		s.addCall(call)
	}
	for in := range s.inlined.All() {
		if in.call != nil && in.weight > 0 {
			s.addInlinedCall(in, in.weight)
		}
	}
}

// addStack counts a weight once on each line, function and call of a stack, however often it recurs there.
func (s *aggregator) addStack(frames []symbolized.Ref, weight uint64, calls *sampledCalls) {
	s.visit++
	for i, frame := range frames {
		if frame.Symbol == 0 {
			continue
		}
		if l := s.lineOf(frame); s.include(l, weight) && i > 0 && s.withDetails {
			calls.add(frame, frames[i-1].Symbol, weight)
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

// sampledCalls sums the weight of each pair of a site and a symbol that it calls.
type sampledCalls struct {
	list      []symbolized.Call
	firstSite []uint64       // by symbol, the number of its first site among all
	index     map[uint64]int // by those two numbers, since a map is quickest with one word for a key
}

func newSampledCalls(p *symbolized.Profile) *sampledCalls {
	c := &sampledCalls{firstSite: make([]uint64, len(p.Symbols)+1), index: map[uint64]int{}}
	for i, symbol := range p.Symbols {
		c.firstSite[i+1] = c.firstSite[i] + uint64(len(symbol.Sites))
	}
	return c
}

func (c *sampledCalls) add(from symbolized.Ref, to int32, weight uint64) {
	key := (c.firstSite[from.Symbol-1]+uint64(from.Site))<<32 | uint64(to)
	i, ok := c.index[key]
	if !ok {
		i, c.list = len(c.list), append(c.list, symbolized.Call{From: from, To: symbolized.Ref{Symbol: to}})
		c.index[key] = i
	}
	saturate.Grow(&c.list[i].Count, weight)
}
