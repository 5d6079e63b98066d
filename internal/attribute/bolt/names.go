package bolt

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/indexer"
)

// Named returns the symbols that a name in BOLT's spelling may stand for:
// "f" is global, "f/2" the second local f by address, and "f/a.c/2" the second in a.c.
// If numbered is false, the numbers follow another binary's addresses, and all candidates are returned.
func Named(table *indexer.Symbols, name string, numbered bool) []*indexer.Symbol {
	named := func(name string, keep func(*indexer.Symbol) bool) []*indexer.Symbol {
		symbols := table.Named(name)
		if private, ok := strings.CutPrefix(name, "PG"); ok && symbols == nil {
			symbols = table.Named(private)
		}
		symbols = slices.DeleteFunc(slices.Clone(symbols), func(s *indexer.Symbol) bool { return !keep(s) })
		slices.SortStableFunc(symbols, func(a, b *indexer.Symbol) int { return cmp.Compare(a.Address, b.Address) })
		return slices.CompactFunc(symbols, func(a, b *indexer.Symbol) bool { return a.Address == b.Address })
	}
	if plt, ok := strings.CutSuffix(name, "@PLT"); ok {
		stubs := table.Named(plt + "@PLT")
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

// WithoutNumber drops BOLT's number from the name of a local symbol.
func WithoutNumber(name string) string {
	name, _, _ = cutLast(name, "/")
	return name
}

func cutLast(s, separator string) (before, after string, found bool) {
	i := strings.LastIndex(s, separator)
	if i < 0 {
		return s, "", false
	}
	return s[:i], s[i+len(separator):], true
}
