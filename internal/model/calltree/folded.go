package calltree

import (
	"cmp"
	"context"
	"slices"

	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// FoldedTopDown is TopDown for the user's functions and the library functions that they call. What a
// library does within is left out, and so is direct recursion. The root's Self has the stacks with none of the user's code.
func FoldedTopDown(p *symbolized.Profile) *Node {
	b, instances := newBuilder(p), instanceMerger{}
	b.eachStack(func(frames []symbolized.Frame, weight uint64) {
		n, caller, direct := b.root, symbolized.Frame{}, true
		for _, frame := range slices.Backward(frames) {
			switch {
			case frame.Function == n.Function && frame.IsOwn && caller.IsOwn:
			case frame.IsOwn && !caller.IsOwn: // a library's line is no place to send the user to
				n = b.step(n, frame, symbolized.Frame{}, frame.Inlined && direct, weight)
			case frame.IsOwn:
				n = b.step(n, frame, caller, frame.Inlined, weight)
			case caller.IsOwn:
				// The library's lines are not shown, so only the user's line can be stale.
				callee := symbolized.Frame{Function: instances.merge(frame.Function), Stale: caller.Stale}
				n, direct = b.step(n, callee, caller, frame.Inlined, weight), true
			default:
				direct = direct && frame.Inlined
			}
			caller = frame
		}
	})
	return b.finish()
}

// An instanceMerger takes the instances and overloads of a library's function for one, as the user's source does.
// It holds the first that it saw under each one's own symbol, and under its short name.
type instanceMerger map[symbolized.Function]*symbolized.Function

func (m instanceMerger) merge(f *symbolized.Function) *symbolized.Function {
	if m[*f] == nil {
		name := symbolized.Function{Symbol: symname.Unspecialized(symname.Short(f.Symbol)), Module: f.Module, Reason: f.Reason}
		m[name] = cmp.Or(m[name], f)
		m[*f] = m[name]
	}
	return m[*f]
}

// FoldedCallers is Callers for the user's functions only: the libraries between them are left out, and so is direct recursion.
func FoldedCallers(p *symbolized.Profile, match func(*symbolized.Function) bool) *Node {
	b, matches := newBuilder(p), frameMatcher(match)
	b.eachStackWith(context.Background(), matches, func(frames []symbolized.Frame, weight uint64) {
		start := slices.IndexFunc(frames, matches)
		n, inlined := b.step(b.root, frames[start], symbolized.Frame{}, frames[start].Inlined, weight), frames[start].Inlined
		for _, frame := range frames[start+1:] {
			if frame.IsOwn {
				if frame.Function != n.Function {
					n = b.step(n, frame, frame, inlined, weight)
				}
				inlined = true
			}
			inlined = inlined && frame.Inlined
		}
	})
	return b.finish()
}
