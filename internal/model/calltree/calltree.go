// Package calltree merges the stacks of a symbolized profile into trees of callees and of callers.
// A query that takes a context stops when that ends, and its result is then incomplete.
package calltree

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/base/slab"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// A Node is a function, as reached by the path from the root.
type Node struct {
	Function *symbolized.Function // nil for the root, which stands for the whole profile
	Total    uint64               // the weight of the stacks that pass through it
	Self     uint64               // the part of Total that goes no further
	Inlined  bool                 // each call between it and its parent was inlined
	Stale    bool
	Calls    []Call  // where the calls between it and its parent are made, heaviest first
	Children []*Node // heaviest first
}

// A Call is a line that makes a call, and the weight that goes through it.
type Call struct {
	Path   string
	Line   int
	Weight uint64
}

// TopDown returns the tree whose children are callees. The root's Self is the weight that is in no stack.
func TopDown(p *symbolized.Profile) *Node {
	b := newBuilder(p)
	b.eachStack(func(frames []symbolized.Frame, weight uint64) {
		n, caller := b.root, symbolized.Frame{}
		for _, frame := range slices.Backward(frames) {
			n, caller = b.step(n, frame, caller, frame.Inlined, weight), frame
		}
	})
	return b.finish()
}

// Callers returns the tree whose children are callers. The root's children are
// the functions that match. A stack counts once, from its innermost match.
func Callers(p *symbolized.Profile, match func(*symbolized.Function) bool) *Node {
	b, matches := newBuilder(p), frameMatcher(match)
	b.eachStackWith(context.Background(), matches, func(frames []symbolized.Frame, weight uint64) {
		start := slices.IndexFunc(frames, matches)
		n := b.step(b.root, frames[start], symbolized.Frame{}, frames[start].Inlined, weight)
		for i := start + 1; i < len(frames); i++ {
			n = b.step(n, frames[i], frames[i], frames[i-1].Inlined, weight)
		}
	})
	return b.finish()
}

// frameMatcher asks match once for each function, since comparing names means demangling them.
func frameMatcher(match func(*symbolized.Function) bool) func(symbolized.Frame) bool {
	matches := map[*symbolized.Function]bool{}
	return func(f symbolized.Frame) bool {
		if _, known := matches[f.Function]; !known {
			matches[f.Function] = match(f.Function)
		}
		return matches[f.Function]
	}
}

type builder struct {
	profile *symbolized.Profile
	root    *Node
	nodes   slab.Slab[Node] // all but the root
	crowded map[edge]*Node  // the children of a node beyond its first scannedChildren
}

// scannedChildren is more than most nodes have, and scanning them is quicker than a map of the whole tree.
const scannedChildren = 8

type edge struct {
	parent   *Node
	function *symbolized.Function
}

func newBuilder(p *symbolized.Profile) *builder {
	return &builder{profile: p, root: &Node{Total: p.Total()}, crowded: map[edge]*Node{}}
}

type stackVisitor func(innermostFirst []symbolized.Frame, weight uint64)

func (b *builder) eachStack(visit stackVisitor) {
	b.eachStackWith(context.Background(), func(symbolized.Frame) bool { return true }, visit)
}

// eachStackWith visits the stacks that have a wanted frame, until ctx ends.
func (b *builder) eachStackWith(ctx context.Context, wanted func(symbolized.Frame) bool, visit stackVisitor) {
	framesAt := newSiteMemo(b.profile, symbolized.NewFrameTable(b.profile).At)
	isWanted := newSiteMemo(b.profile, func(r symbolized.Ref) bool { return slices.ContainsFunc(framesAt.at(r), wanted) })
	var frames []symbolized.Frame
	for stack := range b.profile.AllStacks() {
		if ctx.Err() != nil {
			return
		} else if !slices.ContainsFunc(stack.Frames, isWanted.at) {
			continue
		}
		frames = frames[:0]
		for _, r := range stack.Frames {
			frames = append(frames, framesAt.at(r)...)
		}
		visit(frames, stack.Weight)
	}
}

// step adds a weight to the child of parent that a frame is in, and returns that child.
func (b *builder) step(parent *Node, frame, caller symbolized.Frame, inlined bool, weight uint64) *Node {
	n := b.child(parent, frame.Function)
	saturate.Grow(&n.Total, weight)
	n.Inlined, n.Stale = n.Inlined && inlined, n.Stale || frame.Stale
	if caller.Line != 0 {
		i := slices.IndexFunc(n.Calls, func(c Call) bool { return c.Line == caller.Line && c.Path == caller.Path })
		if i < 0 {
			i, n.Calls = len(n.Calls), append(n.Calls, Call{Path: caller.Path, Line: caller.Line})
		}
		saturate.Grow(&n.Calls[i].Weight, weight)
	}
	return n
}

// child returns the child of parent for a function, which it adds if it is new.
func (b *builder) child(parent *Node, function *symbolized.Function) *Node {
	for _, n := range parent.Children[:min(len(parent.Children), scannedChildren)] {
		if n.Function == function {
			return n
		}
	}
	isCrowded := len(parent.Children) >= scannedChildren
	if isCrowded {
		if n := b.crowded[edge{parent, function}]; n != nil {
			return n
		}
	}
	n := b.nodes.Add(Node{Function: function, Inlined: true})
	if parent.Children = append(parent.Children, n); isCrowded {
		b.crowded[edge{parent, function}] = n
	}
	return n
}

func (b *builder) finish() *Node {
	b.root.finish()
	for n := range b.nodes.All() {
		n.finish()
	}
	return b.root
}

func (n *Node) finish() {
	n.Self = n.Total
	for _, child := range n.Children {
		n.Self = saturate.Sub(n.Self, child.Total)
	}
	slices.SortStableFunc(n.Calls, func(a, b Call) int { return cmp.Compare(b.Weight, a.Weight) })
	slices.SortStableFunc(n.Children, func(a, b *Node) int {
		return cmp.Or(cmp.Compare(b.Total, a.Total), strings.Compare(a.Function.Symbol, b.Function.Symbol))
	})
}
