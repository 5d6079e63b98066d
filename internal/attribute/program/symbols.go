package program

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/symname"
)

// ParentOf returns the function that a compiler or BOLT split f from, or else f.
func (b *Binary) ParentOf(f *indexer.Symbol) *indexer.Symbol {
	name, ok := parentName(f.Name)
	if !ok {
		return f
	}
	namesakes := b.Symbols().Named(name)
	if len(namesakes) > 1 {
		namesakes = slices.DeleteFunc(slices.Clone(namesakes), func(parent *indexer.Symbol) bool {
			return !b.jumpsInto(parent, f) && !b.jumpsInto(f, parent)
		})
	}
	if len(namesakes) != 1 {
		return f
	}
	if _, ok := parentName(name); ok {
		return b.ParentOf(namesakes[0])
	}
	return cmp.Or(b.Symbols().At(namesakes[0].Address), f)
}

func (b *Binary) jumpsInto(from, to *indexer.Symbol) bool {
	return slices.ContainsFunc(b.Code(from), func(in indexer.Instruction) bool {
		return in.Kind != indexer.Call && in.Target != 0 && b.Symbols().At(in.Target) == to
	})
}

// parentName strips the suffix of a split-off part, such as .cold, .cold.0 or .__part.1.
func parentName(name string) (string, bool) {
	if trimmed := strings.TrimRight(name, "0123456789"); trimmed != name {
		name = strings.TrimSuffix(trimmed, ".")
	}
	for _, suffix := range []string{".cold", ".warm", ".eh", ".__part"} {
		if parent, ok := strings.CutSuffix(name, suffix); ok {
			return parent, true
		}
	}
	return "", false
}

// Folded reports whether the linker folded different functions into f.
//
// The symbol table shows folding and aliasing alike. Aliases are told by their
// names: a constructor's variants demangle alike, and an alias such as
// __libc_malloc or f.localalias holds the name that it stands for.
func (b *Binary) Folded(f *indexer.Symbol, names *symname.Memo) bool {
	aliases := b.Symbols().Aliases(f)
	if len(aliases) < 2 {
		return false
	}
	core := func(s *indexer.Symbol) string {
		name, _, _ := strings.Cut(s.Name, ".")
		name, _, _ = strings.Cut(name, "@") // a symbol version
		return strings.Trim(names.Demangle(name), "_")
	}
	own := core(f)
	return slices.ContainsFunc(aliases, func(alias *indexer.Symbol) bool {
		other := core(alias)
		return other != own && !holdsWord(own, other) && !holdsWord(other, own)
	})
}

func holdsWord(name, word string) bool { return strings.Contains("_"+name+"_", "_"+word+"_") }

// IsStub reports whether a symbol is code that a linker or BOLT added, which has no source.
func IsStub(symbol string) bool {
	return strings.HasSuffix(symbol, "@PLT") || strings.HasSuffix(symbol, "@plt") || strings.HasPrefix(symbol, "__BOLT_")
}

// DataNamed returns the addresses of the local data symbols that have a function's name.
func (b *Binary) DataNamed(name string) []indexer.Address {
	if b.data == nil {
		b.data, _ = b.DataNamesakes() // the same table was read for the functions
	}
	return b.data[name]
}
