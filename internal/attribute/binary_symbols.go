package attribute

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/symname"
)

// boltNamed returns the symbols that a name in BOLT's spelling may stand for:
// "f" is global, "f/2" the second local f by address, and "f/a.c/2" the second in a.c.
// Unless numbered is set, the numbers are taken to follow another binary's addresses.
func (b *Binary) boltNamed(name string, numbered bool) []*indexer.Symbol {
	named := func(name string, keep func(*indexer.Symbol) bool) []*indexer.Symbol {
		symbols := b.Symbols().Named(name)
		if private, ok := strings.CutPrefix(name, "PG"); ok && symbols == nil {
			symbols = b.Symbols().Named(private)
		}
		symbols = slices.DeleteFunc(slices.Clone(symbols), func(s *indexer.Symbol) bool { return !keep(s) })
		slices.SortStableFunc(symbols, func(a, b *indexer.Symbol) int { return cmp.Compare(a.Address, b.Address) })
		return slices.CompactFunc(symbols, func(a, b *indexer.Symbol) bool { return a.Address == b.Address })
	}
	if plt, ok := strings.CutSuffix(name, "@PLT"); ok {
		stubs := b.Symbols().Named(plt + "@PLT")
		return stubs[:min(len(stubs), 1)]
	}
	rest, last, _ := cutLast(name, "/")
	number, err := strconv.Atoi(last)
	if err != nil || number < 1 {
		if globals := named(name, func(s *indexer.Symbol) bool { return !s.Local }); len(globals) > 0 {
			return globals
		}
		return named(name, func(*indexer.Symbol) bool { return true })
	}
	locals := named(rest, func(s *indexer.Symbol) bool { return s.Local })
	// A file symbol may itself have slashes, as a name may.
	for i := 0; len(locals) == 0 && i < len(rest); i++ {
		if rest[i] == '/' {
			locals = named(rest[:i], func(s *indexer.Symbol) bool { return s.Local && s.File == rest[i+1:] })
		}
	}
	switch {
	case number > len(locals):
		return nil
	case numbered:
		return locals[number-1 : number]
	}
	return locals
}

// IsUnrelatedTo reports whether the part is large and a binary has none of a
// spread of the functions that it names. That is far cheaper to find out than a Fit.
func (p *Part) IsUnrelatedTo(b *Binary) bool {
	const large, probes = 4096, 128
	if !p.BoltNames() || len(p.places) < large {
		return false
	}
	for i := range probes {
		name := p.recording.profile.Places[p.places[i*len(p.places)/probes]].Symbol
		if !isStub(name) && len(b.boltNamed(name, false)) > 0 {
			return false
		}
	}
	return true
}

func cutLast(s, separator string) (before, after string, found bool) {
	i := strings.LastIndex(s, separator)
	if i < 0 {
		return s, "", false
	}
	return s[:i], s[i+len(separator):], true
}

// parentOf returns the function that a compiler or BOLT split f from, or else f.
func (b *Binary) parentOf(f *indexer.Symbol) *indexer.Symbol {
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
		return b.parentOf(namesakes[0])
	}
	return cmp.Or(b.Symbols().At(namesakes[0].Address), f)
}

func (b *Binary) jumpsInto(from, to *indexer.Symbol) bool {
	return slices.ContainsFunc(b.code(from), func(in indexer.Instruction) bool {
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

// folded reports whether the linker folded different functions into f.
//
// The symbol table shows folding and aliasing alike. Aliases are told by their
// names: a constructor's variants demangle alike, and an alias such as
// __libc_malloc or f.localalias holds the name that it stands for.
func (b *Binary) folded(f *indexer.Symbol, names *symname.Memo) bool {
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
