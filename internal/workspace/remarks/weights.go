package remarks

import (
	"path"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// A spot is a line in one inlined copy of some code. The spots of a function form a tree, with the function as its root.
// They join a profile to instructions without addresses, which BOLT moves and many profiles lack.
type spot struct {
	parent   *spot
	children map[fileLine]*spot

	source *symbolized.Source // nil unless its file is the user's
	line   heat.Position      // the innermost of the user's lines that it is at or was inlined at; zero if none

	function string // the symbol of the function whose source it is in

	self uint64 // the weight of its own instructions
	sums        // those of its children are included
}

type sums struct {
	inlined   uint64 // the weight of the instructions
	total     uint64 // with that of what they called
	allocated uint64 // the weight of the calls that allocate on Go's heap
}

// A fileLine is a line as records and debug info agree on it.
type fileLine struct {
	name string
	line uint32
}

func fileLineOf(p indexer.Position) fileLine {
	if p.File == nil {
		return fileLine{}
	}
	return fileLine{path.Base(p.File.Path), p.Line}
}

// weights are the spots of a binary's hot functions.
type weights struct {
	roots    map[string]*spot               // by family
	versions map[string]*symbolized.Version // by the path in debug info
}

// family returns the name that a function shares with the copies that the compiler has specialized. Some profiles do not tell them apart.
func family(symbol string) string { return symname.Unspecialized(symname.Unpromoted(symbol)) }

// newWeights returns a root for each hot function of a module. Those of libraries may have the user's code inlined.
func newWeights(p *symbolized.Profile, h *heat.Heat, module string) *weights {
	w := &weights{roots: map[string]*spot{}, versions: map[string]*symbolized.Version{}}
	versions := p.Versions()
	for _, source := range p.Sources {
		if source.Own && !source.Outdated {
			w.versions[source.Recorded.Path] = versions[source.Recorded]
		}
	}
	for _, f := range h.Functions {
		if f.Module == module && h.MeritsRemarks(max(f.Weight, f.Inclusive)) {
			w.roots[family(f.Symbol)] = &spot{}
		}
	}
	return w
}

// weigh adds the profile's weights, once the functions' code has made their spots.
func (w *weights) weigh(p *symbolized.Profile, module string) {
	roots := make([]*spot, 1+len(p.Symbols)) // by Ref.Symbol
	for i, symbol := range p.Symbols {
		if p.ModuleOf(symbol) != module || symbol.Stale || symbol.Withheld {
			continue
		}
		root := w.roots[family(symbol.Function.Name)]
		if roots[i+1] = root; root != nil && len(p.Stacks) == 0 {
			for k, site := range symbol.Sites {
				w.spotAt(root, framesOf(symbol.Location(k))).addSelf(site.Count)
			}
		}
	}
	for _, stack := range p.Stacks {
		for i := len(stack.Frames) - 1; i >= 0; i-- {
			if root := roots[stack.Frames[i].Symbol]; root != nil {
				i = w.addFrame(p, root, stack, i)
			}
		}
	}
}

// addFrame adds a stack's weight to the spot of its frame i, and returns the innermost frame that is in the same function.
func (w *weights) addFrame(p *symbolized.Profile, root *spot, stack symbolized.Stack, i int) int {
	location := func(i int) indexer.Location {
		if symbol := p.Symbol(stack.Frames[i]); symbol != nil {
			return symbol.Location(int(stack.Frames[i].Site))
		}
		return indexer.Location{}
	}
	s := w.spotAt(root, framesOf(location(i)))
	// A profile that names lines itself has inlined calls as frames like any other.
	for p.Symbol(stack.Frames[i]).Module == symbolized.NoModule && i > 0 && location(i-1).File != nil {
		inlined := s.children[fileLineOf(location(i-1).Position)]
		if inlined == nil {
			break
		}
		s, i = inlined, i-1
	}
	if i == 0 {
		s.addSelf(stack.Weight)
	} else if callee := p.Symbol(stack.Frames[i-1]); callee != nil && allocates(callee.Function.Name) {
		s.add(sums{total: stack.Weight, allocated: stack.Weight})
	} else {
		s.add(sums{total: stack.Weight})
	}
	return i
}

func (s *spot) addSelf(weight uint64) {
	saturate.Grow(&s.self, weight)
	s.add(sums{inlined: weight, total: weight})
}

func (s *spot) add(more sums) {
	for ; s != nil; s = s.parent {
		saturate.Grow(&s.inlined, more.inlined)
		saturate.Grow(&s.total, more.total)
		saturate.Grow(&s.allocated, more.allocated)
	}
}

// allocates reports whether Go's compiler calls that function to put a value on the heap.
func allocates(symbol string) bool {
	name, ok := strings.CutPrefix(symbol, "runtime.")
	return ok && slices.ContainsFunc([]string{"new", "malloc", "make", "growslice", "conv", "concat", "slice", "string"},
		func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// framesOf returns a location's inlined calls, outermost first, and then its own position.
func framesOf(at indexer.Location) []indexer.Position {
	frames := []indexer.Position{at.Position}
	for scope := at.Scope; scope != nil && scope.Parent != nil; scope = scope.Parent {
		frames = append(frames, scope.Call)
	}
	slices.Reverse(frames)
	return frames
}

// spotAt returns the spot that some frames lead to from the root of a function.
func (w *weights) spotAt(s *spot, frames []indexer.Position) *spot {
	for _, frame := range frames {
		key := fileLineOf(frame)
		if s.children == nil {
			s.children = map[fileLine]*spot{}
		}
		if s.children[key] == nil {
			s.children[key] = w.newSpot(s, frame)
		}
		s = s.children[key]
	}
	return s
}

func (w *weights) newSpot(parent *spot, at indexer.Position) *spot {
	s := &spot{parent: parent, line: parent.line}
	if at.File != nil && w.versions[at.File.Path] != nil {
		version := w.versions[at.File.Path]
		s.source, s.line = version.Shown, heat.Position{}
		if line, stale, _ := version.Line(at.Line); line > 0 && !stale {
			s.line = heat.Position{Path: version.Shown.Path, Line: line}
		}
	}
	return s
}
