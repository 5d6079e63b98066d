package heat

import (
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/symname"
)

// inlinedFunction returns the function that all the inlined copies of one in a module add up in.
// Each unit of debug info describes it again.
func (s *aggregator) inlinedFunction(recorded *indexer.Function, module string) *function {
	if f := s.inlinedByRecord[recorded]; f != nil {
		return f
	}
	file, declared := recorded.Declaration()
	v := s.versions[file]
	line, stale, missing := v.Line(declared)
	var declaration Position
	if missing == "" {
		declaration = Position{v.Shown.Path, line}
	}
	hash := maphash.Comparable(s.seed, [3]string{recorded.Symbol, module, declaration.Path}) + uint64(declaration.Line)
	f := s.inlinedByHash[hash]
	if f == nil || f.Symbol != recorded.Symbol || f.Module != module || f.Position != declaration {
		f = s.inlinedFunctions.New()
		f.Position, f.Symbol, f.Mangled, f.Module = declaration, recorded.Symbol, recorded.Symbol, module
		f.Inlined, f.IsOwn, f.Stale = true, v.Version != nil && v.Shown.Own, stale
		s.inlinedByHash[hash] = f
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
