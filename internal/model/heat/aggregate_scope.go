package heat

import (
	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/scratch"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// A scope is one copy of a function's code: a symbol, or an inlined call in one.
type scope struct {
	parent   *scope // nil for the outermost
	child    *scope // the first call that was inlined into it, and most often the only one
	twin     *scope // another function's, inlined at the same position of parent
	function *function
	call     *line
	recorded *indexer.Scope
	depth    int32

	stale, shared bool

	weight  uint64 // samples: all that was sampled in it
	once    uint64 // executions: the highest count of an instruction that runs at most once an entry
	perhaps uint64 // the highest count in a loop that may be its own or its caller's
}

func (s *scope) isOf(f *indexer.Function) bool {
	return s.recorded.Function == f || s.recorded.Function.Symbol == f.Symbol
}

// A callSite is where a call was inlined.
type callSite struct {
	parent *scope
	call   indexer.Position
}

// An inlineTree is the scopes of the symbol that is being added.
type inlineTree struct {
	symbol    *symbolized.SymbolCounts
	stack     symbolized.InlineStack
	open      []*scope            // parallel to the stack, but never without the outermost
	instances map[callSite]*scope // but for each scope's child
}

func (n *inlineTree) begin(symbol *symbolized.SymbolCounts, outermost *scope) {
	n.symbol = symbol
	n.open = append(n.open[:0], outermost)
	n.stack.MoveTo(nil)
	n.instances = scratch.Emptied(n.instances)
}

// enter returns the scope of a location in the symbol that is being added.
func (s *aggregator) enter(recorded *indexer.Scope) *scope {
	n := &s.inlineTree
	n.open = n.open[:max(n.stack.MoveTo(recorded), 1)]
	for depth := len(n.open); depth < len(n.stack.Scopes); depth++ {
		n.open = append(n.open, s.instance(n.open[depth-1], n.stack.Scopes[depth]))
	}
	return n.open[len(n.open)-1]
}

// instance returns the scope of an inlined call. A compiler that duplicates one,
// as in unrolling, may describe it twice; it is still one copy.
func (s *aggregator) instance(parent *scope, recorded *indexer.Scope) *scope {
	site, first := callSite{parent, recorded.Call}, parent.child
	var twin *scope
	if first != nil {
		if first.recorded.Call == recorded.Call && first.isOf(recorded.Function) {
			return first
		}
		twin = s.inlineTree.instances[site]
	}
	for in := twin; in != nil; in = in.twin {
		if in.isOf(recorded.Function) {
			return in
		}
	}
	symbol, in := s.inlineTree.symbol, s.inlined.New()
	*in = scope{
		parent: parent, twin: twin, recorded: recorded, depth: parent.depth + 1,
		stale: symbol.Stale || symbol.Withheld, shared: symbol.Shared,
	}
	in.function = s.inlinedFunction(recorded.Function, parent.function.Module)
	in.function.Stale = in.function.Stale || in.stale
	in.call, _ = s.lineAt(recorded.Call.File, recorded.Call.Line)
	if first == nil {
		parent.child = in
	} else {
		s.inlineTree.instances[site] = in
	}
	return in
}
