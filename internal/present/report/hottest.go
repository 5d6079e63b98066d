package report

import (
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
	p.total(s.Heat)
	p.hottestFunctions(s.Heat, rows)
	p.hottestLines(s.Heat, rows)
	p.coldButHot(s.Heat, rows)
	p.unattributed(s.Heat, minShareForCure)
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

func (p *page) hottestFunctions(h *heat.Heat, rows int) {
	functions := slices.DeleteFunc(slices.Clone(h.Functions), func(f *heat.Function) bool { return f.Weight == 0 })
	functions = top(p, "Hottest functions", functions, rows)
	if len(functions) == 0 {
		return
	}
	t := newTable(column{"share", right}, column{}, column{weightTitle(h.Metric), right}, column{layout: suffix},
		column{"incl.", right}, column{"calls", right}, column{"function", truncateEnd}, column{"source", truncateStart})
	for i, name := range functionNames(functions) {
		f := functions[i]
		var calls cell
		if f.HasEntries {
			calls.text = wording.Digits(f.Entries)
		}
		t.add(shareCell(h, f.Weight, f.Stale), p.barCell(h, f.Weight, functions[0].Weight, f.Stale),
			cell{text: wording.Short(f.Weight, h.Metric.Unit)}, p.functionMarks(f), inclusiveCell(h, f.Inclusive, f.Weight),
			calls, cell{text: name}, cell{p.position(f.Position), faint})
	}
	p.table(t)
}

// functionNames returns short names, and full ones where the short would repeat.
func functionNames(functions []*heat.Function) []string {
	names, uses := make([]string, len(functions)), map[string]int{}
	for i, f := range functions {
		names[i] = f.ShortName()
		uses[names[i]]++
	}
	for i, f := range functions {
		if uses[names[i]] > 1 || names[i] == "" {
			names[i] = f.Name
		}
	}
	return names
}

func (p *page) hottestLines(h *heat.Heat, rows int) {
	lines := top(p, "Hottest lines", h.HottestLines(0), rows)
	if len(lines) == 0 {
		return
	}
	t := newTable(column{"share", right}, column{}, column{h.Metric.Name, right}, column{layout: suffix},
		column{"line", truncateStart}, column{layout: truncateEnd})
	for _, l := range lines {
		t.add(shareCell(h, l.Weight, l.Stale), p.barCell(h, l.Weight, lines[0].Weight, l.Stale),
			cell{text: countText(h.Metric, l.Count)}, p.lineMarks(l), cell{p.position(l.Position), faint}, excerpt(h, l.Position))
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

func (p *page) coldButHot(h *heat.Heat, rows int) {
	functions := top(p, "Hot now, but BOLT laid it out as cold", h.ColdButHot(), rows)
	if len(functions) == 0 {
		return
	}
	t := newTable(column{"share", right}, column{layout: suffix}, column{"function", truncateEnd}, column{"line", truncateStart}, column{layout: truncateEnd})
	for i, name := range functionNames(functions) {
		f := functions[i]
		at := hottestColdLine(h, f)
		t.add(shareCell(h, f.ColdWeight, f.Stale), p.functionMarks(f), cell{text: name}, cell{p.position(at), faint}, excerpt(h, at))
	}
	p.table(t)
	p.note("The workload has changed since the binary was optimized. Run BOLT again with this profile.")
}

// hottestColdLine returns the line of f with the most weight in cold fragments, or else f's declaration.
func hottestColdLine(h *heat.Heat, f *heat.Function) heat.Position {
	at, most := f.Position, uint64(0)
	for _, share := range f.Lines {
		if file := h.Files[share.Path]; file != nil {
			if l := file.Line(share.Line); l != nil && min(l.ColdWeight, share.Weight) > most {
				at, most = l.Position, min(l.ColdWeight, share.Weight)
			}
		}
	}
	return at
}
