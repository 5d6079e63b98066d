package attribute

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/profile"
)

// perfNames finds the symbols that perf script names. Unless told otherwise it prints them
// demangled and without parameters, so overloads look alike, as static functions do. They are
// told apart by where in a page they start, which is the same in the file and at run time.
type perfNames struct {
	symbols *indexer.Symbols
	byStart map[uint32][]*indexer.Symbol // by Place.Index; made when first needed
}

func (n *perfNames) find(name string, start uint32) []*indexer.Symbol {
	if stub, ok := strings.CutSuffix(name, "@plt"); ok {
		if found := n.symbols.Named(stub + "@PLT"); len(found) > 0 {
			return found[:1]
		}
	}
	exact := n.symbols.Named(name)
	if start == 0 || len(exact) == 1 && profile.PageOffset(uint64(exact[0].Address)) == start {
		return exact
	}
	if n.byStart == nil {
		n.byStart = map[uint32][]*indexer.Symbol{}
		for i, all := 0, n.symbols.All(); i < len(all); i++ {
			key := profile.PageOffset(uint64(all[i].Address))
			n.byStart[key] = append(n.byStart[key], &all[i])
		}
	}
	var found []*indexer.Symbol
	wanted := skeleton(name)
	for _, s := range n.byStart[start] {
		if slices.ContainsFunc(n.symbols.Aliases(s), func(alias *indexer.Symbol) bool { return mayBePrintedAs(alias.Name, wanted) }) {
			found = append(found, s)
		}
	}
	if len(found) == 0 {
		return exact // of another build, which the judge of fit has to see
	}
	slices.SortStableFunc(found, func(a, b *indexer.Symbol) int { return cmp.Compare(a.Address, b.Address) })
	found = slices.CompactFunc(found, func(a, b *indexer.Symbol) bool { return a.Address == b.Address })
	if len(found) > 1 { // instances of one template
		squeezed := func(s string) string { return strings.ReplaceAll(s, " ", "") }
		spelt := slices.DeleteFunc(slices.Clone(found), func(s *indexer.Symbol) bool {
			return !strings.Contains(squeezed(symname.Demangle(s.Name)), squeezed(name)+"(")
		})
		if len(spelt) == 1 {
			return spelt
		}
	}
	return found
}

// mayBePrintedAs compares the end of a symbol's name, since a template's may start with its result type.
func mayBePrintedAs(symbol, wanted string) bool {
	return wanted != "" && strings.HasSuffix(" "+skeleton(symbol), " "+wanted)
}

// skeleton returns the identifiers of a name outside its brackets. Demanglers agree on those, and on little else.
func skeleton(name string) string {
	name, _, _ = strings.Cut(name, "@")
	name = strings.NewReplacer("operator<<", "operator", "operator<", "operator", "->", "", " const", "").Replace(symname.Demangle(name))
	depth := 0
	outside := strings.Map(func(c rune) rune {
		switch {
		case strings.ContainsRune("<([{", c):
			depth++
		case strings.ContainsRune(">)]}", c):
			depth = max(depth-1, 0)
		case depth == 0 && (c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c)):
			return c
		}
		return ' '
	}, name)
	return strings.Join(slices.DeleteFunc(strings.Fields(outside), isRustHash), " ")
}

func isRustHash(word string) bool {
	return len(word) == 17 && word[0] == 'h' && strings.Trim(word[1:], "0123456789abcdef") == ""
}
