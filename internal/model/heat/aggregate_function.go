package heat

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/parallel"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// A function is a function, with all its symbols, while it is being summed.
type function struct {
	Function
	symbols     []int
	declaration *line             // nil if it has none, or is inlined
	namesake    *function         // the first function with its symbol, once a call needs it
	callers     *counter[callKey] // nil if it has none, as is the next
	ownLines    *counter[*line]
	visit       int32
	notOwn      int32 // 1 + its index among the parts that are not the user's, once it has one
}

func (s *aggregator) functionFor(symbol *symbolized.SymbolCounts) *function {
	key := symbol.FunctionKey()
	f := s.functions[key]
	if f == nil {
		f = &function{}
		f.Symbol, f.Mangled = key.Symbol.Name, symname.Original(key.Symbol.Name, symbol.DeclaredName())
		f.Module = s.profile.ModuleOf(symbol)
		s.functions[key] = f
	}
	if f.Path == "" {
		declaration := s.declaration(symbol)
		f.Position, f.Stale = declaration.position(), f.Stale || declaration != nil && declaration.Stale
		f.declaration, f.IsOwn = declaration, declaration != nil && declaration.isOwn
	}
	saturate.Grow(&f.Entries, symbol.Entries)
	f.Partial = f.Partial || symbol.Uncounted && symbol.Symbol.Name == symbol.Function.Name
	f.HasEntries = f.HasEntries || symbol.HasEntries
	f.Shared, f.Stale = f.Shared || symbol.Shared, f.Stale || symbol.Stale || symbol.Withheld
	return f
}

// declaration returns the line that declares a symbol's function. Where debug info
// has lines only, that of its first instruction stands in.
func (s *aggregator) declaration(symbol *symbolized.SymbolCounts) *line {
	var first *line
	for i, at := range symbol.Locations {
		outer, position := at.Scope, at.Position
		for outer != nil && outer.Parent != nil {
			outer, position = outer.Parent, outer.Call
		}
		if outer != nil {
			if l, _ := s.lineAt(outer.Function.Declaration()); l != nil {
				return l
			}
		}
		if first == nil && symbol.Sites[i].Offset == 0 && symbol.Symbol.Name == symbol.Function.Name {
			first, _ = s.lineAt(position.File, position.Line)
		}
	}
	return first
}

func (f *function) add(site symbolized.Site) {
	saturate.Grow(&f.Weight, site.Count)
	if site.Unoptimized {
		saturate.Grow(&f.UnoptimizedWeight, site.Count)
	}
	if site.Cold {
		saturate.Grow(&f.ColdWeight, site.Count)
	}
}

// A lineShare is a Share that is quick to sort.
type lineShare struct {
	weight, order uint64
	line          *line
}

// sharesOf returns the lines that a function's weight is on, heaviest first.
func (s *aggregator) sharesOf(f *function) []Share {
	s.visit++
	sums := s.shares[:0]
	for _, index := range f.symbols {
		for i, site := range s.profile.Symbols[index].Sites {
			l := s.linesOf[index][i]
			if l == nil || site.Count == 0 {
				continue
			}
			if l.visit != s.visit {
				l.visit, l.share = s.visit, int32(len(sums))
				sums = append(sums, lineShare{order: uint64(l.fileRank)<<32 | uint64(l.Line.Line), line: l})
			}
			saturate.Grow(&sums[l.share].weight, site.Count)
		}
	}
	slices.SortFunc(sums, func(a, b lineShare) int {
		return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.order, b.order))
	})
	s.shares = sums
	shares := slices.Grow([]Share(nil), len(sums))
	for _, sum := range sums {
		shares = append(shares, Share{sum.line.Position, sum.weight})
	}
	return shares
}

func (f *function) ownShares() []Share {
	if f.ownLines == nil {
		return nil
	}
	shares := make([]Share, 0, len(f.ownLines.keys))
	for l, weight := range f.ownLines.all {
		shares = append(shares, Share{l.Position, weight})
	}
	slices.SortFunc(shares, heaviestFirst)
	return shares
}

func heaviestFirst(a, b Share) int {
	if a.Weight != b.Weight {
		return cmp.Compare(b.Weight, a.Weight)
	}
	return comparePositions(a.Position, b.Position)
}

// include adds to a function's inclusive weight, once for each stack.
func (f *function) include(visit int32, weight uint64) {
	if f.visit != visit {
		f.visit = visit
		saturate.Grow(&f.Inclusive, weight)
	}
}

func (s *aggregator) finishFunctions(names *symname.Memo) {
	for i, f := range s.functionOf {
		stub := s.executions() && strings.HasSuffix(f.Symbol, "@PLT")
		counted := f.Weight > 0 || f.Inclusive > 0 || f.Entries > 0
		ranUncounted := f.Partial && f.Path != ""
		wholeFile := f.Symbol == "" && s.profile.Metric.Method == symbolized.Coverage
		if f.symbols[0] != i || stub || wholeFile || !counted && !ranUncounted {
			continue
		}
		out := &f.Function
		if startUp := f.Path == "" && f.Entries <= 1; startUp { // BOLT always skips some of the C runtime's
			out.Partial = false
		}
		out.Callers, out.OwnLines = sortedCalls(f.callers), f.ownShares()
		f.callers, f.ownLines = nil, nil // the Function keeps this struct alive
		out.Lines = s.sharesOf(f)
		s.heat.Functions = append(s.heat.Functions, out)
	}
	parallel.Each(s.heat.Functions, func(f *Function) { f.Name = names.Demangle(f.Mangled) })
	slices.SortStableFunc(s.heat.Functions, hottestFirst)
	for _, f := range s.heat.Functions {
		if f.Path != "" {
			file := s.heatFile(s.files[f.Path])
			file.Functions = append(file.Functions, f)
		}
	}
	for _, file := range s.heat.Files {
		slices.SortStableFunc(file.Functions, func(a, b *Function) int { return cmp.Compare(a.Line, b.Line) })
	}
}

func hottestFirst(a, b *Function) int {
	if a.Weight != b.Weight {
		return cmp.Compare(b.Weight, a.Weight)
	}
	if a.Inclusive != b.Inclusive {
		return cmp.Compare(b.Inclusive, a.Inclusive)
	}
	if order := strings.Compare(a.Symbol, b.Symbol); order != 0 {
		return order
	}
	return comparePositions(a.Position, b.Position)
}

func comparePositions(a, b Position) int {
	return cmp.Or(strings.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
}
