package bolt

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute/program"
)

// Named returns the functions that a name in BOLT's spelling may stand for. "f" is global. "f/2" is
// the second local symbol f by address, data included, and "f/a.c/2" the second local function f of a.c.
// If numbered is false, the numbers follow another binary's addresses, and all candidates are returned.
func Named(binary *program.Binary, name string, numbered bool) []*indexer.Symbol {
	table := binary.Symbols()
	if strings.HasSuffix(name, "@PLT") {
		stubs := table.Named(name)
		return stubs[:min(len(stubs), 1)]
	}
	rest, last, _ := cutLast(name, "/")
	number, err := strconv.Atoi(last)
	if err != nil || number < 1 {
		if globals := byAddress(table, name, func(s *indexer.Symbol) bool { return !s.Local }); len(globals) > 0 {
			return distinct(globals)
		}
		return distinct(byAddress(table, name, func(*indexer.Symbol) bool { return true }))
	}
	locals := byAddress(table, rest, func(s *indexer.Symbol) bool { return s.Local })
	var data []indexer.Address
	if len(locals) > 0 {
		data = binary.DataNamed(locals[0].Name)
	}
	// A file symbol may itself have slashes, as a name may.
	for i := 0; len(locals) == 0 && i < len(rest); i++ {
		if rest[i] == '/' {
			locals = byAddress(table, rest[:i], func(s *indexer.Symbol) bool { return s.Local && s.File == rest[i+1:] })
		}
	}
	switch {
	case number > len(locals)+len(data):
		return nil
	case numbered:
		return withNumber(number, locals, data)
	}
	return distinct(locals)
}

// withNumber returns the function that has a number, from 1, among its namesakes. It returns none if data has it.
func withNumber(number int, functions []*indexer.Symbol, data []indexer.Address) []*indexer.Symbol {
	for i := min(number, len(functions)) - 1; i >= 0 && i >= number-1-len(data); i-- {
		dataBelow := 0
		for _, address := range data {
			if address < functions[i].Address {
				dataBelow++
			}
		}
		if i+dataBelow == number-1 {
			return functions[i : i+1]
		}
	}
	return nil
}

// byAddress returns the functions of a name that pass a test. BOLT writes PG before the name of a private symbol.
func byAddress(table *indexer.Symbols, name string, keep func(*indexer.Symbol) bool) []*indexer.Symbol {
	symbols := table.Named(name)
	if private, ok := strings.CutPrefix(name, "PG"); ok && symbols == nil {
		symbols = table.Named(private)
	}
	symbols = slices.DeleteFunc(slices.Clone(symbols), func(s *indexer.Symbol) bool { return !keep(s) })
	slices.SortStableFunc(symbols, func(a, b *indexer.Symbol) int { return cmp.Compare(a.Address, b.Address) })
	return symbols
}

// distinct keeps one of the functions that a linker has folded together.
func distinct(sorted []*indexer.Symbol) []*indexer.Symbol {
	return slices.CompactFunc(sorted, func(a, b *indexer.Symbol) bool { return a.Address == b.Address })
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
