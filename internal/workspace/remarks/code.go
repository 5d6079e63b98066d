package remarks

import (
	"cmp"
	"context"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute"
	"github.com/hotlens/hotlens/internal/base/fspath"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/model/assembly"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/remark"
)

// A function is the machine code of a hot function that has some of the user's lines.
type function struct {
	symbol  indexer.Symbol
	name    string // as a record has it
	root    *spot
	code    []*instruction
	loops   []*loop // the innermost ones
	size    int     // in instructions, padding aside
	at      map[fileLine][]frame
	sources map[*symbolized.Source]bool // the user's
	inlined map[string]bool             // symbols
}

type instruction struct {
	indexer.Instruction
	frames    []indexer.Position // outermost first
	scope     *indexer.Scope
	spot      *spot
	inAnyLoop bool
	loop      *loop // the innermost loop that it is in
	before    *loop // otherwise the one that starts just after it
}

// A frame is one of the positions of an instruction.
type frame struct {
	*instruction
	depth int // the index in its frames
}

// hotFunctions decodes and locates the functions that have roots, and returns those with some of the user's code.
func hotFunctions(ctx context.Context, binary *indexer.Binary, w *weights) (functions []*function, err error) {
	if !binary.Info().HasLines() {
		return nil, nil
	}
	for _, symbol := range binary.Symbols().All() {
		if root := w.roots[family(symbol.Name)]; root != nil {
			functions = append(functions, &function{symbol: symbol, name: symname.Unpromoted(symbol.Name), root: root})
		}
	}
	slices.SortStableFunc(functions, func(a, b *function) int { return cmp.Compare(a.symbol.Address, b.symbol.Address) })
	functions = slices.CompactFunc(functions, func(a, b *function) bool { return a.symbol.Address == b.symbol.Address })
	decoded := make([][]indexer.Instruction, len(functions))
	var addresses []indexer.Address
	for i, f := range functions {
		if decoded[i], err = binary.AppendInstructions(nil, f.symbol, nil); err != nil {
			return nil, err
		}
		for _, in := range decoded[i] {
			addresses = append(addresses, in.Address)
		}
	}
	slices.Sort(addresses)
	addresses = slices.Compact(addresses)
	locations, err := binary.Locate(ctx, addresses, nil)
	if err != nil {
		return nil, err
	}
	noReturn := attribute.NewBinary(binary).NoReturn
	name := func(a indexer.Address) string { return cmp.Or(binary.Symbols().At(a), &indexer.Symbol{}).Name }
	for i, f := range functions {
		f.at, f.sources, f.inlined = map[fileLine][]frame{}, map[*symbolized.Source]bool{}, map[string]bool{}
		for _, in := range decoded[i] {
			k, _ := slices.BinarySearch(addresses, in.Address)
			f.add(in, locations.Of[k], w)
		}
		if len(f.sources) > 0 {
			innermost, inLoop := assembly.Loops(decoded[i], name, noReturn)
			f.addLoops(innermost, inLoop, name)
		}
	}
	return slices.DeleteFunc(functions, func(f *function) bool { return len(f.sources) == 0 }), nil
}

func (f *function) add(decoded indexer.Instruction, at indexer.Location, w *weights) {
	in := &instruction{Instruction: decoded, frames: framesOf(at), scope: at.Scope}
	in.spot = w.spotAt(f.root, in.frames)
	if f.code = append(f.code, in); in.Kind == indexer.Nop {
		return
	}
	f.size++
	for depth, position := range in.frames {
		key := fileLineOf(position)
		f.at[key] = append(f.at[key], frame{in, depth})
	}
	for s := in.spot; s != nil; s = s.parent {
		if s.source != nil {
			f.sources[s.source] = true
		}
	}
	for s, scope := in.spot, at.Scope; scope != nil; s, scope = s.parent, scope.Parent {
		s.function, f.inlined[scope.Function.Symbol] = scope.Function.Symbol, true
	}
}

// framesAt returns the code at a position. It goes by the column too, unless no code has that column.
func (f *function) framesAt(p remark.Position) []frame {
	if p.Line == 0 {
		return nil
	}
	onLine := f.at[fileLine{p.Name(), p.Line}]
	exact := slices.DeleteFunc(slices.Clone(onLine), func(fr frame) bool { return fr.frames[fr.depth].Column != p.Column })
	if len(exact) > 0 {
		return exact
	}
	return onLine
}

// isSubjectOf reports whether a remark names the function, or for Go, a line of it.
func (f *function) isSubjectOf(r remark.Remark) bool {
	if r.Function != "" {
		return symname.Unpromoted(r.Function) == f.name
	}
	outermost := append(slices.Clip(r.Calls), r.At)[0]
	return slices.ContainsFunc(f.framesAt(outermost), func(fr frame) bool { return fr.depth == 0 && isFile(fr.frames[0].File, outermost.File) })
}

// isFile reports whether debug info and a record can mean the same file. Files of one name are common, so their folders must agree too.
func isFile(known *indexer.File, named string) bool {
	return known != nil && fspath.CommonSuffix(known.Path, named) >= min(2, len(fspath.Elements(known.Path)), len(fspath.Elements(named)))
}

// place returns the spot of the frame itself, which is outside what was inlined there.
func (fr frame) place() *spot {
	s := fr.spot
	for range len(fr.frames) - 1 - fr.depth {
		s = s.parent
	}
	return s
}

// isReachedBy reports whether some inlined calls are among those that lead to the frame.
func (fr frame) isReachedBy(calls []remark.Position) bool {
	for _, outer := range fr.frames[:fr.depth] {
		if len(calls) > 0 && fileLineOf(outer) == (fileLine{calls[0].Name(), calls[0].Line}) {
			calls = calls[1:]
		}
	}
	return len(calls) == 0
}

// isIn reports whether the instruction is part of a function, inlined or not.
func (in *instruction) isIn(symbol string) bool {
	for scope := in.scope; scope != nil; scope = scope.Parent {
		if scope.Function.Symbol == symbol {
			return true
		}
	}
	return false
}

// straightWeight returns the weight of the function's instructions that are in no loop.
func (f *function) straightWeight() uint64 {
	weight, seen := f.root.inlined, map[*spot]bool{}
	for _, in := range f.code {
		if in.inAnyLoop && !seen[in.spot] {
			weight, seen[in.spot] = saturate.Sub(weight, in.spot.self), true
		}
	}
	return weight
}

// isDeclaredAt reports whether the function is the one that is declared at a position.
func (f *function) isDeclaredAt(p remark.Position) bool {
	if len(f.code) == 0 || f.code[0].scope == nil {
		return false
	}
	scope := f.code[0].scope
	for scope.Parent != nil {
		scope = scope.Parent
	}
	return scope.Function.Line == p.Line && scope.Function.File != nil && fspath.CommonSuffix(scope.Function.File.Path, p.File) > 0
}
