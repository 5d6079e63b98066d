package heat

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/symname"
)

// An inlinedKey tells one inlined function from another. Each unit of debug info describes it again.
type inlinedKey struct {
	module, symbol string
	declaration    Position
}

// inlinedFunction returns the function that all the inlined copies of one in a module add up in.
func (s *aggregator) inlinedFunction(recorded *indexer.Function, module string) *function {
	if f := s.inlinedByRecord[recorded]; f != nil {
		return f
	}
	file, declared := recorded.Declaration()
	key, v := inlinedKey{module: module, symbol: recorded.Symbol}, s.versions[file]
	line, stale, missing := v.Line(declared)
	if missing == "" {
		key.declaration = Position{v.Shown.Path, line}
	}
	f := s.inlinedByKey[key]
	if f == nil {
		f = s.inlinedFunctions.add()
		f.Function = Function{
			Position: key.declaration, Symbol: key.symbol, Mangled: key.symbol, Module: module,
			Inlined: true, IsOwn: v.Version != nil && v.Shown.Own, Stale: stale,
		}
		s.inlinedByKey[key] = f
	}
	s.inlinedByRecord[recorded] = f
	return f
}

func (s *aggregator) finishInlinedFunctions(names *symname.Memo) {
	for f := range s.inlinedFunctions.all() {
		if f.Weight == 0 && f.Inclusive == 0 && f.Own == 0 {
			continue
		}
		out := f.Function
		out.OwnLines, out.Callers = f.ownShares(), sortedCalls(&f.callers)
		if out.IsOwn {
			out.Name = names.Demangle(out.Mangled)
		}
		s.heat.InlinedFunctions = append(s.heat.InlinedFunctions, &out)
	}
	slices.SortFunc(s.heat.InlinedFunctions, hottestFirst)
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
