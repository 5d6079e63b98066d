package compare

import (
	"path/filepath"
	"regexp"
	"slices"

	"github.com/hotlens/hotlens/internal/model/heat"
)

// A functionMatch pairs the baseline's functions with the current ones. A function
// that cannot be told from another of the same name is in none of its fields.
type functionMatch struct {
	counterpart map[*heat.Function]*heat.Function // by the baseline's function
	gone, added []*heat.Function
}

// An identity is what two functions must share to be taken for one.
type identity struct {
	name string
	heat.Position
}

// An identifier makes a function's identity; path is the current path of its file.
type identifier func(f *heat.Function, path string) identity

func bySymbolAndLine(f *heat.Function, path string) identity {
	return identity{f.Symbol, heat.Position{Path: path, Line: f.Line}}
}

func bySymbol(f *heat.Function, path string) identity {
	return identity{f.Symbol, heat.Position{Path: path}}
}

func byTrimmedSymbol(f *heat.Function, path string) identity {
	return identity{trimCloneSuffix(f.Symbol), heat.Position{Path: path}}
}

// bySymbolAndModule tells apart the namesakes of several binaries that have no debug info.
func bySymbolAndModule(f *heat.Function, path string) identity {
	return identity{f.Symbol + " " + filepath.Base(f.Module), heat.Position{Path: path}}
}

// byName ignores the hashes in Rust's symbols, which differ between builds.
func byName(f *heat.Function, path string) identity {
	return identity{f.FullName(), heat.Position{Path: path}}
}

func byTrimmedSymbolAnywhere(f *heat.Function, _ string) identity {
	return identity{name: trimCloneSuffix(f.Symbol)}
}

// cloneSuffix matches what compilers append to a clone's name, and BOLT to a local's.
var cloneSuffix = regexp.MustCompile(
	`(\.(llvm|__uniq|constprop|isra|part|lto_priv|specialized|localalias)(\.\d+)?)*((/[^/]+)?/\d+)?(\(\*\d+\))?$`)

func trimCloneSuffix(symbol string) string {
	return symbol[:cloneSuffix.FindStringIndex(symbol)[0]]
}

func isSingle(was, now []*heat.Function) bool { return len(was) == 1 && len(now) == 1 }

// matchFunctions pairs functions by ever looser identities.
func matchFunctions(base, current []*heat.Function, files fileMatch) functionMatch {
	m := functionMatch{
		counterpart: map[*heat.Function]*heat.Function{},
		gone:        slices.Clone(base),
		added:       slices.Clone(current),
	}
	for _, id := range []identifier{bySymbolAndLine, bySymbol, bySymbolAndModule, byTrimmedSymbol, byName} {
		m.matchBy(id, files, isSingle)
	}
	// Static functions in different files may share a name, so match across files only if one side has no file.
	m.matchBy(byTrimmedSymbolAnywhere, files, func(was, now []*heat.Function) bool {
		return isSingle(was, now) && (was[0].Path == "" || now[0].Path == "")
	})
	// The rest of those that share a name are ambiguous: call them neither gone nor added.
	m.matchBy(byTrimmedSymbolAnywhere, files, func(was, now []*heat.Function) bool {
		return !isSingle(was, now) && len(now) > 0
	})
	return m
}

// matchBy groups the functions still unmatched by identity, and takes the groups that
// accept agrees to out of gone and added. A group with one on each side is a pair.
func (m *functionMatch) matchBy(id identifier, files fileMatch, accept func(was, now []*heat.Function) bool) {
	before, after := map[identity][]*heat.Function{}, map[identity][]*heat.Function{}
	for _, f := range m.gone {
		path, ok := files.counterpart[f.Path]
		if !ok {
			path = f.Path
		}
		key := id(f, path)
		before[key] = append(before[key], f)
	}
	for _, f := range m.added {
		key := id(f, f.Path)
		after[key] = append(after[key], f)
	}
	matched := map[*heat.Function]bool{}
	for key, was := range before {
		now := after[key]
		if !accept(was, now) {
			continue
		}
		if len(was) == 1 && len(now) == 1 {
			m.counterpart[was[0]] = now[0]
		}
		for _, f := range slices.Concat(was, now) {
			matched[f] = true
		}
	}
	isMatched := func(f *heat.Function) bool { return matched[f] }
	m.gone, m.added = slices.DeleteFunc(m.gone, isMatched), slices.DeleteFunc(m.added, isMatched)
}
