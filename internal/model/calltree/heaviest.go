package calltree

import (
	"container/heap"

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
func Heaviest(p *symbolized.Profile, limit int, chosen func(*symbolized.Frame) bool) (root *Branch, whole bool) {
	g := grower{table: symbolized.NewFrameTable(p), chosen: chosen}
	var walks []*walk
	for stack := range p.AllStacks() {
		outermost := len(stack.Frames) - 1
		walks = append(walks, &walk{refs: stack.Frames[:outermost], frames: g.table.At(stack.Frames[outermost]), weight: stack.Weight})
	}
	root = &Branch{Total: p.Total()}
	g.split(root, walks)
	for ; limit > 0 && len(g.pending) > 0; limit-- {
		next := heap.Pop(&g.pending).(*candidate)
		next.Responsible = heaviestLine(next.walks)
		next.parent.Children = append(next.parent.Children, next.Branch)
		g.split(next.Branch, next.walks)
	}
	return root, len(g.pending) == 0
}

// A walk follows one stack inwards from its outermost frame.
type walk struct {
	refs        []symbolized.Ref   // the sites that are still to come, innermost first
	frames      []symbolized.Frame // likewise, the frames of the current site
	responsible *symbolized.Frame
	weight      uint64
}

type grower struct {
	table   *symbolized.FrameTable
	chosen  func(*symbolized.Frame) bool
	pending candidates
	made    int
}

// advance returns the next frame of a walk, or nil at its end.
func (g *grower) advance(w *walk) *symbolized.Frame {
	if len(w.frames) == 0 {
		if len(w.refs) == 0 {
			return nil
		}
		last := len(w.refs) - 1
		w.refs, w.frames = w.refs[:last], g.table.At(w.refs[last])
	}
	frame := &w.frames[len(w.frames)-1]
	w.frames = w.frames[:len(w.frames)-1]
	if g.chosen(frame) {
		w.responsible = frame
	}
	return frame
}

// split makes a candidate of each function that the walks through parent enter next.
func (g *grower) split(parent *Branch, walks []*walk) {
	parent.Self = parent.Total
	byFunction := map[*symbolized.Function]*candidate{}
	var callees []*candidate
	for _, w := range walks {
		frame := g.advance(w)
		if frame == nil {
			continue
		}
		c := byFunction[frame.Function]
		if c == nil {
			g.made++
			c = &candidate{Branch: &Branch{Function: frame.Function, Inlined: true}, parent: parent, order: g.made}
			byFunction[frame.Function], callees = c, append(callees, c)
		}
		c.walks = append(c.walks, w)
		c.Inlined, c.Stale = c.Inlined && frame.Inlined, c.Stale || frame.Stale
		saturate.Grow(&c.Total, w.weight)
		parent.Self = saturate.Sub(parent.Self, w.weight)
	}
	for _, c := range callees {
		heap.Push(&g.pending, c)
	}
}

func heaviestLine(walks []*walk) (heaviest Call) {
	weights := map[Call]uint64{}
	for _, w := range walks {
		if w.responsible == nil {
			continue
		}
		line := Call{Path: w.responsible.Path, Line: w.responsible.Line}
		if line.Line == 0 {
			line = Call{Path: w.responsible.Function.Path, Line: w.responsible.Function.Line}
		}
		weights[line] = saturate.Add(weights[line], w.weight)
		if line.Line != 0 && weights[line] > heaviest.Weight {
			heaviest = Call{Path: line.Path, Line: line.Line, Weight: weights[line]}
		}
	}
	return heaviest
}

// A candidate is a branch that is not in the tree yet, though its parent is.
type candidate struct {
	*Branch
	parent *Branch
	walks  []*walk
	order  int // among equal weights the earlier wins, so that no one stack takes up the limit
}

// candidates is a heap with the heaviest on top.
type candidates []*candidate

func (h candidates) Len() int      { return len(h) }
func (h candidates) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *candidates) Push(c any)   { *h = append(*h, c.(*candidate)) }

func (h candidates) Less(i, j int) bool {
	return h[i].Total > h[j].Total || h[i].Total == h[j].Total && h[i].order < h[j].order
}

func (h *candidates) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
