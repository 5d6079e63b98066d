package tally

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/heat"
	"github.com/hotlens/hotlens/internal/saturate"
	"github.com/hotlens/hotlens/internal/symname"
)

// A function is a function, with all its bodies, while it is being summed.
type function struct {
	heat.Function
	lines   counter[*line]
	callers counter[callKey]
	visit   int
}

type functionKey struct {
	module int
	symbol indexer.Symbol
}

func (s *summer) functionFor(body *Body) *function {
	key := functionKey{body.Module, body.Function}
	f := s.functions[key]
	if f == nil {
		f = &function{}
		f.Symbol, f.Name, f.ShortName = key.symbol.Name, symname.Demangle(key.symbol.Name), symname.Short(key.symbol.Name)
		s.functions[key] = f
	}
	if f.Path == "" {
		declaration := s.declaration(body)
		f.Position, f.Stale = declaration.position(), f.Stale || declaration != nil && declaration.Stale
	}
	saturate.Grow(&f.Entries, body.Entries)
	f.Partial = f.Partial || body.Uncounted && body.Symbol.Name == body.Function.Name
	f.HasEntries = f.HasEntries || body.HasEntries
	f.Shared, f.Stale = f.Shared || body.Shared, f.Stale || body.Stale || body.Withheld
	return f
}

// declaration returns the line that declares a body's function. Where debug info
// has lines only, that of its first instruction stands in.
func (s *summer) declaration(body *Body) *line {
	var first *line
	for i, at := range body.Locations {
		outer, position := at.Scope, at.Position
		for outer != nil && outer.Parent != nil {
			outer, position = outer.Parent, outer.Call
		}
		if outer != nil {
			if l, _ := s.lineAt(outer.Function.File, outer.Function.Line); l != nil {
				return l
			}
		}
		if first == nil && body.Sites[i].Offset == 0 && body.Symbol.Name == body.Function.Name {
			first, _ = s.lineAt(position.File, position.Line)
		}
	}
	return first
}

func (f *function) add(site Site, l *line) {
	saturate.Grow(&f.Weight, site.Count)
	if site.Cold {
		saturate.Grow(&f.ColdWeight, site.Count)
	}
	if l != nil && site.Count > 0 {
		saturate.Grow(f.lines.at(l), site.Count)
	}
}

func (s *summer) finishFunctions() {
	finished := map[*function]bool{}
	for _, f := range s.functionOf {
		stub := s.executions() && strings.HasSuffix(f.Symbol, "@PLT")
		if finished[f] || stub || f.Weight == 0 && f.Inclusive == 0 && f.Entries == 0 {
			continue
		}
		finished[f] = true
		out := f.Function
		if startUp := f.Path == "" && f.Entries <= 1; startUp { // BOLT always skips some of the C runtime's
			out.Partial = false
		}
		out.Callers = sortedCalls(&f.callers)
		for i, l := range f.lines.keys {
			out.Lines = append(out.Lines, heat.Share{Position: l.Position, Weight: f.lines.counts[i]})
		}
		slices.SortFunc(out.Lines, func(a, b heat.Share) int {
			return cmp.Or(cmp.Compare(b.Weight, a.Weight), comparePositions(a.Position, b.Position))
		})
		s.heat.Functions = append(s.heat.Functions, &out)
	}
	slices.SortStableFunc(s.heat.Functions, func(a, b *heat.Function) int {
		return cmp.Or(cmp.Compare(b.Weight, a.Weight), cmp.Compare(b.Inclusive, a.Inclusive),
			cmp.Compare(a.Symbol, b.Symbol), comparePositions(a.Position, b.Position))
	})
	for _, f := range s.heat.Functions {
		if f.Path != "" {
			file := s.heatFile(s.files[f.Path])
			file.Functions = append(file.Functions, f)
		}
	}
	for _, file := range s.heat.Files {
		slices.SortStableFunc(file.Functions, func(a, b *heat.Function) int { return cmp.Compare(a.Line, b.Line) })
	}
}

func comparePositions(a, b heat.Position) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
}
