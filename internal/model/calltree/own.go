package calltree

import (
	"context"
	"slices"

	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// A Chain is a function and then its caller, that one's caller and so on; or likewise its callees.
// It leaves out the library code between the user's functions, and a function's calls of itself.
type Chain []Key

// A Key tells a function from its namesakes, such as two lambdas, and is the same in every query of a profile.
type Key struct {
	Symbol string `json:"symbol"`
	Path   string `json:"path,omitempty"` // of its declaration
	Line   int    `json:"line,omitzero"`
}

// KeyOf returns a function's key.
func KeyOf(f *symbolized.Function) Key { return Key{f.Symbol, f.Path, f.Line} }

// OwnCallers returns the user's functions that lead to the end of a chain of callers, heaviest first, each
// with the user's lines that make the call. Where no frame further out is the user's, it gives the direct caller.
func OwnCallers(ctx context.Context, p *symbolized.Profile, chain Chain) []*Node {
	b := newBuilder(p)
	b.eachCallStack(ctx, chain, func(frames []symbolized.Frame, chain Chain, weight uint64) {
		if callee, caller := follow(frames, chain, nextOwn); caller >= 0 {
			b.step(b.root, frames[caller], frames[caller], caller == callee+1 && frames[callee].Inlined, weight)
		}
	})
	return b.finish().Children
}

// OwnCallees returns what the end of a chain of callees calls, heaviest first. A function of
// the user's has its direct callees. A library's has the user's functions that it calls back.
func OwnCallees(ctx context.Context, p *symbolized.Profile, chain Chain) []*Node {
	next := func(frames []symbolized.Frame, from int) int {
		if frames[from].IsOwn || !slices.ContainsFunc(frames, isOwn) {
			return from + 1
		} else if i := slices.IndexFunc(frames[from:], isOwn); i >= 0 {
			return from + i
		}
		return len(frames)
	}
	b := newBuilder(p)
	b.eachCallStack(ctx, chain, func(frames []symbolized.Frame, chain Chain, weight uint64) {
		slices.Reverse(frames)
		if caller, callee := follow(frames, chain, next); callee >= 0 {
			b.step(b.root, frames[callee], frames[caller], frames[callee].Inlined, weight)
		}
	})
	return b.finish().Children
}

func isOwn(f symbolized.Frame) bool { return f.IsOwn }

func nextOwn(frames []symbolized.Frame, from int) int {
	return from + 1 + max(slices.IndexFunc(frames[from+1:], isOwn), 0)
}

// follow walks a chain along a stack, from the first frame of its first function. It returns the index of
// the last frame in the chain's last function and of the frame that comes next, or -1 if the stack has no such frames.
func follow(frames []symbolized.Frame, chain Chain, next func(frames []symbolized.Frame, from int) int) (last, beyond int) {
	at := slices.IndexFunc(frames, func(f symbolized.Frame) bool { return KeyOf(f.Function) == chain[0] })
	for _, key := range chain {
		if at < 0 || at >= len(frames) || KeyOf(frames[at].Function) != key {
			return -1, -1
		}
		for at < len(frames) && KeyOf(frames[at].Function) == key {
			last, at = at, next(frames, at)
		}
	}
	if at >= len(frames) {
		return -1, -1
	}
	return last, at
}

// eachCallStack visits the stacks of a sampled profile. A count of executions has only single calls. Each
// is visited as a stack of its own, with the number of calls as its weight and only the end of the chain to match.
func (b *builder) eachCallStack(ctx context.Context, chain Chain, visit func(innermostFirst []symbolized.Frame, chain Chain, weight uint64)) {
	if len(chain) == 0 {
		return
	}
	if b.profile.Metric.Basis == symbolized.Samples {
		isFirst := func(f symbolized.Frame) bool { return KeyOf(f.Function) == chain[0] }
		b.eachStackWith(ctx, isFirst, func(frames []symbolized.Frame, weight uint64) { visit(frames, chain, weight) })
		return
	}
	table, end := symbolized.NewFrameTable(b.profile), chain[len(chain)-1:]
	for _, call := range b.profile.Calls {
		if ctx.Err() != nil {
			return
		} else if call.From.Symbol == 0 || call.To.Symbol == 0 {
			continue
		}
		from, to := table.At(call.From), table.At(call.To)
		// The caller is the innermost of the user's functions there, and the callee is the one that was entered.
		visit([]symbolized.Frame{to[len(to)-1], from[max(slices.IndexFunc(from, isOwn), 0)]}, end, call.Count)
	}
}

// FunctionsAt returns the functions that have code on a line, heaviest first.
func FunctionsAt(ctx context.Context, p *symbolized.Profile, path string, line int) []*Node {
	b := newBuilder(p)
	isThere := func(f symbolized.Frame) bool { return f.Line == line && f.Path == path }
	b.eachStackWith(ctx, isThere, func(frames []symbolized.Frame, weight uint64) {
		frame := frames[slices.IndexFunc(frames, isThere)]
		b.step(b.root, frame, symbolized.Frame{}, frame.Inlined, weight)
	})
	return b.finish().Children
}
