package calltree

import (
	"container/heap"
	"context"

	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// A Branch is a node of the tree that Heaviest returns.
type Branch struct {
	Function *symbolized.Function // nil for the root
	Total    uint64
	Self     uint64
	Inlined  bool
	Stale    bool
	// Responsible is the line that most of Total is due to. For each stack, that is the line
	// of this frame if it is chosen, or else that of the nearest chosen caller. It is zero if there is none.
	Responsible Call
	Children    []*Branch // heaviest first
}

// Heaviest returns the heaviest nodes of the TopDown tree, at most limit of them besides the root,
// and whether that is all. It never builds the others: a recursive program's tree can have
// tens of millions of nodes. chosen says which frames can be responsible.
func Heaviest(ctx context.Context, p *symbolized.Profile, limit int, chosen func(*symbolized.Frame) bool) (root *Branch, whole bool) {
	g := grower{
		table: symbolized.NewFrameTable(p), chosen: chosen,
		functions: map[*symbolized.Function]*callee{}, lines: map[Call]*Call{},
	}
	g.steps = newSiteMemo(p, g.stepsAt)
	walks := make([]walk, 0, len(p.Stacks))
	for stack := range p.AllStacks() {
		outermost := len(stack.Frames) - 1
		walks = append(walks, walk{refs: stack.Frames[:outermost], steps: g.steps.at(stack.Frames[outermost]), weight: stack.Weight})
	}
	all := make([]*walk, len(walks))
	for i := range walks {
		all[i] = &walks[i]
	}
	root = &Branch{Total: p.Total()}
	g.split(root, all)
	for ; limit > 0 && len(g.pending) > 0 && ctx.Err() == nil; limit-- {
		next := heap.Pop(&g.pending).(rankedCandidate)
		next.Responsible = heaviestLine(next.walks)
		next.parent.Children = append(next.parent.Children, next.Branch)
		g.split(next.Branch, next.walks)
	}
	return root, len(g.pending) == 0
}

// A walk follows one stack inwards from its outermost frame.
type walk struct {
	refs        []symbolized.Ref // the sites that are still to come, innermost first
	steps       []step           // likewise, the frames of the current site
	responsible *Call            // nil if no frame so far was chosen
	weight      uint64
}

// A step is a frame. It points at the places where its function and its line are summed, so that a walk looks nothing up.
type step struct {
	callee         *callee
	line           *Call // nil unless the frame is chosen; its Weight is for heaviestLine
	inlined, stale bool
}

// A callee is a function, and its candidate below the branch that was last split into it.
type callee struct {
	function *symbolized.Function
	latest   *candidate
}

type grower struct {
	table     *symbolized.FrameTable
	chosen    func(*symbolized.Frame) bool
	steps     *siteMemo[[]step]
	functions map[*symbolized.Function]*callee
	lines     map[Call]*Call
	pending   candidates
	made      int
}

func (g *grower) stepsAt(r symbolized.Ref) (steps []step) {
	for _, frame := range g.table.At(r) {
		if g.functions[frame.Function] == nil {
			g.functions[frame.Function] = &callee{function: frame.Function}
		}
		s := step{callee: g.functions[frame.Function], inlined: frame.Inlined, stale: frame.Stale}
		if g.chosen(&frame) {
			line := Call{Path: frame.Path, Line: frame.Line}
			if line.Line == 0 {
				line = Call{Path: frame.Function.Path, Line: frame.Function.Line}
			}
			if g.lines[line] == nil {
				g.lines[line] = &line
			}
			s.line = g.lines[line]
		}
		steps = append(steps, s)
	}
	return steps
}

// advance returns the next step of a walk, or nil at its end.
func (g *grower) advance(w *walk) *step {
	if len(w.steps) == 0 {
		if len(w.refs) == 0 {
			return nil
		}
		last := len(w.refs) - 1
		w.refs, w.steps = w.refs[:last], g.steps.at(w.refs[last])
	}
	s := &w.steps[len(w.steps)-1]
	w.steps = w.steps[:len(w.steps)-1]
	if s.line != nil {
		w.responsible = s.line
	}
	return s
}

// split makes a candidate of each function that the walks through parent enter next. The first takes over the list's memory.
func (g *grower) split(parent *Branch, walks []*walk) {
	parent.Self = parent.Total
	var callees []*candidate
	for _, w := range walks {
		s := g.advance(w)
		if s == nil {
			continue
		}
		c := s.callee.latest
		if c == nil || c.parent != parent {
			c = &candidate{Branch: &Branch{Function: s.callee.function, Inlined: true}, parent: parent}
			if len(callees) == 0 {
				c.walks = walks[:0]
			}
			s.callee.latest, callees = c, append(callees, c)
		}
		c.walks = append(c.walks, w)
		c.Inlined, c.Stale = c.Inlined && s.inlined, c.Stale || s.stale
		saturate.Grow(&c.Total, w.weight)
		parent.Self = saturate.Sub(parent.Self, w.weight)
	}
	for _, c := range callees {
		g.made++
		heap.Push(&g.pending, rankedCandidate{c, c.Total, g.made})
	}
}

func heaviestLine(walks []*walk) (heaviest Call) {
	for _, w := range walks {
		if line := w.responsible; line != nil && line.Line != 0 {
			if saturate.Grow(&line.Weight, w.weight); line.Weight > heaviest.Weight {
				heaviest = *line
			}
		}
	}
	for _, w := range walks {
		if w.responsible != nil {
			w.responsible.Weight = 0
		}
	}
	return heaviest
}

// A candidate is a branch that is not in the tree yet, though its parent is.
type candidate struct {
	*Branch
	parent *Branch
	walks  []*walk
}

// A rankedCandidate has at hand what the heap compares, which spares it a cache miss at every level.
type rankedCandidate struct {
	*candidate
	total uint64
	order int // among equal weights the earlier wins, so that no one stack takes up the limit
}

// candidates is a heap with the heaviest on top.
type candidates []rankedCandidate

func (h candidates) Len() int      { return len(h) }
func (h candidates) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *candidates) Push(c any)   { *h = append(*h, c.(rankedCandidate)) }

func (h candidates) Less(i, j int) bool {
	return h[i].total > h[j].total || h[i].total == h[j].total && h[i].order < h[j].order
}

func (h *candidates) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
