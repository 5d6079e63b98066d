package heat

import (
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/symname"
)

// An inlinedKey tells one inlined function from another. Each unit of debug info describes it again.
type inlinedKey struct {
	module string
	symbol uint64 // a hash, so that a growing map need not read thousands of long names again
	file   *file
	line   int
}

// inlinedFunction returns the function that all the inlined copies of one in a module add up in.
func (s *aggregator) inlinedFunction(recorded *indexer.Function, module string) *function {
	if f := s.inlinedByRecord[recorded]; f != nil {
		return f
	}
	file, declared := recorded.Declaration()
	key, v := inlinedKey{module: module, symbol: maphash.String(s.seed, recorded.Symbol)}, s.versions[file]
	line, stale, missing := v.Line(declared)
	var declaration Position
	if missing == "" {
		key.file, key.line, declaration = v.file, line, Position{v.Shown.Path, line}
	}
	f := s.inlinedByKey[key]
	if f == nil || f.Symbol != recorded.Symbol {
		f = s.inlinedFunctions.New()
		f.Function = Function{
			Position: declaration, Symbol: recorded.Symbol, Mangled: recorded.Symbol, Module: module,
			Inlined: true, IsOwn: v.Version != nil && v.Shown.Own, Stale: stale,
		}
		s.inlinedByKey[key] = f
	}
	s.inlinedByRecord[recorded] = f
	return f
}

func (s *aggregator) finishInlinedFunctions(names *symname.Memo) {
	// Ties keep the order in which they were met, since tens of thousands of long names are slow to sort.
	type rank struct {
		weight, inclusive uint64
		met               int
		function          *Function
	}
	var ranked []rank
	for f := range s.inlinedFunctions.All() {
		if f.Weight == 0 && f.Inclusive == 0 && f.Own == 0 {
			continue
		}
		f.OwnLines, f.Callers = f.ownShares(), sortedCalls(f.callers)
		f.ownLines, f.callers = nil, nil // the Function keeps this struct alive
		if f.IsOwn {
			f.Name = names.Demangle(f.Mangled)
		}
		ranked = append(ranked, rank{f.Weight, f.Inclusive, len(ranked), &f.Function})
	}
	slices.SortFunc(ranked, func(a, b rank) int {
		return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(b.inclusive, a.inclusive), cmp.Compare(a.met, b.met))
	})
	for _, r := range ranked {
		s.heat.InlinedFunctions = append(s.heat.InlinedFunctions, r.function)
	}
	s.heat.IndexInlined()
}

// IndexInlined gives the files of a heat that is being built their Inlined.
func (h *Heat) IndexInlined() {
	for _, file := range h.Files {
		file.Inlined = nil
	}
	for _, f := range h.InlinedFunctions {
		if file := h.Files[f.Path]; file != nil {
			file.Inlined = append(file.Inlined, f)
		}
	}
	for _, file := range h.Files {
		slices.SortStableFunc(file.Inlined, func(a, b *Function) int { return cmp.Compare(a.Line, b.Line) })
	}
}
