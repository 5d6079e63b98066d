package callchain

import (
	"slices"

	"github.com/hotlens/hotlens/internal/attribute/unwind"
	"github.com/hotlens/hotlens/profile"
)

// followsFramePointers reports whether the stacks are chains of frame pointers and were not unwound, for a profile that does not say.
// The two differ at a function without a frame: only an unwinder finds the call that went to it.
func (c *checker) followsFramePointers(series *profile.Series) bool {
	var found, missed int
	seen := map[[2]profile.PlaceID]bool{}
	for _, s := range series.Samples {
		for i := 1; i < len(s.Stack); i++ {
			callee, pair := c.frameAt(s.Stack[i-1]), [2]profile.PlaceID{s.Stack[i-1], s.Stack[i]}
			if callee.kind != unwind.Frameless && callee.kind != unwind.ReusedPointer || seen[pair] {
				continue
			}
			seen[pair] = true
			caller := c.frameAt(s.Stack[i])
			if caller.End == 0 {
				if c.Places[s.Stack[i]].Kind == profile.Outside {
					missed++
				}
				continue
			}
			call, ok := caller.callAt(caller.address)
			switch reached := c.reachedBy(caller.binary, call); {
			case slices.Contains(reached, callee.function), ok && caller.binary.isStubOf(call.target, callee.function):
				found++
			case !ok, len(reached) > 0: // a call through a pointer tells nothing
				missed++
			}
		}
	}
	return missed > found
}

// markEnd sets how an unwound stack ends, and leaves its frames alone.
func (c *checker) markEnd(s *profile.Sample) {
	switch {
	case s.End != profile.EndUnknown || len(s.Stack) == 0:
	case slices.ContainsFunc(s.Stack, func(id profile.PlaceID) bool { return c.frameAt(id).startsThread }):
		s.End = profile.EndComplete
	default:
		s.End = c.endOf(s.Stack)
	}
}
