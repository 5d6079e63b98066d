package assembly

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/order"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// A Copy is one copy of a function's machine code.
type Copy struct {
	Symbols []int  // the parts of the function that holds it, as indexes in Profile.Symbols; the main one comes first
	Inlined bool   // into that function
	Weight  uint64 // without what it calls

	function symbolized.Function
}

// Find returns the copies of the functions that a user may mean by a name, heaviest first.
// If path is not "", they are declared in that file.
func Find(p *symbolized.Profile, name, path string) []Copy {
	f := finder{
		name: name, path: path, frames: symbolized.NewFrameTable(p), versions: p.Versions(),
		inlined: map[*indexer.Function]*symbolized.Function{},
	}
	var copies []Copy
	for _, function := range Functions(p) {
		copies = append(copies, f.copiesIn(p, function.Symbols)...)
	}
	// The user's own function wins over a library's, and a whole name over the end of one.
	copies = order.Prefer(copies,
		func(c Copy) bool { return c.function.IsOwn },
		func(c Copy) bool { return symname.Short(c.function.Symbol) == name },
	)
	slices.SortFunc(copies, func(a, b Copy) int {
		return cmp.Or(cmp.Compare(b.Weight, a.Weight), a.Symbols[0]-b.Symbols[0], cmp.Compare(a.function.Symbol, b.function.Symbol))
	})
	return copies
}

type finder struct {
	name, path string
	frames     *symbolized.FrameTable
	versions   map[*indexer.File]*symbolized.Version
	inlined    map[*indexer.Function]*symbolized.Function // nil for those that are not wanted
}

// copiesIn returns the function with some parts, if it is wanted, or else the wanted ones that were inlined into it.
func (f *finder) copiesIn(p *symbolized.Profile, symbols []int) (copies []Copy) {
	main := p.Symbols[symbols[0]]
	whole := Copy{Symbols: symbols, function: symbolized.Function{Symbol: main.Function.Name}}
	if len(main.Sites) > 0 {
		frames := f.frames.At(symbolized.Ref{Symbol: int32(symbols[0] + 1)})
		whole.function = *frames[len(frames)-1].Function
	}
	if (main.Function.Name == f.name || whole.function.IsNamed(f.name)) && (f.path == "" || whole.function.Path == f.path) {
		for _, i := range symbols {
			saturate.Grow(&whole.Weight, p.Symbols[i].Weight())
		}
		return []Copy{whole}
	}
	for _, i := range symbols {
		for j, site := range p.Symbols[i].Sites {
			function := f.wantedIn(p.Symbols[i].Location(j).Scope)
			if function == nil {
				continue
			}
			k := slices.IndexFunc(copies, func(c Copy) bool { return c.function == *function })
			if k < 0 {
				k, copies = len(copies), append(copies, Copy{Symbols: symbols, Inlined: true, function: *function})
			}
			saturate.Grow(&copies[k].Weight, site.Count)
		}
	}
	return copies
}

// wantedIn returns the innermost wanted function among the inlined ones around a scope, or nil.
func (f *finder) wantedIn(scope *indexer.Scope) *symbolized.Function {
	for ; scope != nil && scope.Parent != nil; scope = scope.Parent {
		function, ok := f.inlined[scope.Function]
		if !ok {
			function = &symbolized.Function{Symbol: scope.Function.Symbol}
			if version := f.versions[scope.Function.File]; version != nil {
				function.Path, function.IsOwn = version.Shown.Path, version.Shown.Own
			}
			if !function.IsNamed(f.name) || f.path != "" && function.Path != f.path {
				function = nil
			}
			f.inlined[scope.Function] = function
		}
		if function != nil {
			return function
		}
	}
	return nil
}

// holds reports whether an instruction is part of an inlined copy.
func (c Copy) holds(in Instruction) bool {
	return slices.ContainsFunc(in.Frames, func(f symbolized.Frame) bool {
		return f.Inlined && f.Function.Symbol == c.function.Symbol && f.Function.Path == c.function.Path
	})
}
