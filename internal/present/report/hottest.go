package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace"
)

// Hottest writes the heaviest functions and lines, at most rows of each unless that is 0.
func Hottest(w io.Writer, s *workspace.Snapshot, rows int, st Style) error {
	p := newPage(w, st, s.Root)
	p.overview(s)
	h := s.Heat
	p.total(h)
	p.cost(h)
	for _, table := range p.rankings(h) {
		table(h, rows)
	}
	p.missedOptimizations(s, rows)
	p.boltLayout(h, rows)
	if h.Cost == heat.Own {
		p.notOwn(h)
	} else {
		p.unattributed(h, minShareForCure)
	}
	return p.finish()
}

// top writes a heading that says how much of items is shown, and returns that part.
func top[T any](p *page, title string, items []T, rows int) []T {
	switch {
	case rows > 0 && len(items) > rows:
		p.heading(fmt.Sprintf("%s (%d of %s)", title, rows, wording.Digits(uint64(len(items)))))
		return items[:rows]
	case len(items) > 0:
		p.heading(title)
	}
	return items
}

// rankings returns the tables of lines and of functions, the more telling one first. Where none of the
// lines is the user's, as in a program without debug info, the lines are only those of the C library.
func (p *page) rankings(h *heat.Heat) []func(h *heat.Heat, rows int) {
	if h.HasOwn() {
		return []func(*heat.Heat, int){p.hottestLines, p.hottestFunctions}
	}
	return []func(*heat.Heat, int){p.hottestFunctions, p.hottestLines}
}

// rankedLines leaves the libraries' lines out of a ranking by inclusive cost, where each call would fill a row for every level of the library.
func rankedLines(h *heat.Heat) []*heat.Line {
	return slices.DeleteFunc(h.RankedLines(0), func(l *heat.Line) bool {
		return h.Cost == heat.Inclusive && h.HasOwn() && !h.Files[l.Path].IsOwn
	})
}

// rankedFunctions leaves out of a ranking by inclusive cost the start-up code, which has all that the user's outermost function has.
func rankedFunctions(h *heat.Heat) []*heat.Function {
	functions := h.RankedFunctions()
	first := slices.IndexFunc(functions, func(f *heat.Function) bool { return f.IsOwn })
	if h.Cost != heat.Inclusive || first < 0 {
		return functions
	}
	outermost := h.FunctionCost(functions[first])
	return slices.DeleteFunc(functions, func(f *heat.Function) bool {
		return !f.IsOwn && h.FunctionCost(f) >= outermost && f.Weight < outermost/2
	})
}

func (p *page) hottestFunctions(h *heat.Heat, rows int) {
	functions := top(p, "Hottest functions", rankedFunctions(h), rows)
	if len(functions) == 0 {
		return
	}
	t := newTable(column{"share", right}, column{}, column{wording.WeightName(h.Metric), right}, column{layout: suffix},
		column{"incl.", right}, column{"calls", right}, column{"function", truncateMiddle}, column{"source", truncateStart})
	for i, name := range functionNames(functions) {
		f, cost := functions[i], h.FunctionCost(functions[i])
		var calls cell
		if f.HasEntries {
			calls.text = wording.Digits(f.Entries)
		}
		t.add(p.costCell(h, cost, f.Stale), p.barCell(h, cost, h.FunctionCost(functions[0]), f.Stale),
			cell{text: wording.Short(cost, h.Metric.Unit)}, p.functionMarks(f), p.inclusiveCell(h, f.Inclusive, cost),
			calls, cell{text: name}, cell{p.position(f.Position), faint})
	}
	p.table(t)
}

func (p *page) hottestLines(h *heat.Heat, rows int) {
	lines := top(p, "Hottest lines", rankedLines(h), rows)
	if len(lines) == 0 {
		return
	}
	t := newTable(column{"share", right}, column{}, column{h.Metric.Name, right}, column{layout: suffix},
		pairedColumn(h), column{"each", right}, column{"line", truncateStart}, column{layout: truncateEnd})
	for _, l := range lines {
		cost := h.LineCost(l)
		paired, each := p.timingCells(h, l)
		t.add(p.costCell(h, cost, l.Stale), p.barCell(h, cost, h.LineCost(lines[0]), l.Stale),
			p.lineCount(h, l), p.lineMarks(l), paired, each, cell{p.position(l.Position), faint}, excerpt(h, l.Position))
		t.addBelow(2, cell{cmp.Or(implicitMember(h, l), breakdown(h, l)), advice})
	}
	p.table(t)
}

// excerpt returns the text of a line, if its source was found.
func excerpt(h *heat.Heat, at heat.Position) cell {
	const maxExcerptWidth = 200 // generated code has lines of megabytes
	f := h.Files[at.Path]
	if f == nil || f.Source == nil {
		return cell{}
	}
	return cell{text: keepStart(strings.Join(strings.Fields(f.Source.Line(at.Line)), " "), maxExcerptWidth)}
}
