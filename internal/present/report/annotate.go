package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace"
)

// WholeFile is the context with which Annotate leaves out no line.
const WholeFile = -1

// Annotate writes the source of f with its counts: the lines that ran, and context lines around them.
func Annotate(w io.Writer, s *workspace.Snapshot, f *heat.File, context int, st Style) error {
	p := newPage(w, st, s.Root)
	h := s.Heat
	var heaviest uint64
	for _, l := range f.Lines {
		heaviest = max(heaviest, l.Weight)
	}
	p.overview(s)
	p.field("File", cell{fmt.Sprintf("%s, with %s of the total", p.path(f.Path), wording.Percent(h.Share(f.Weight()))), strong})
	p.emit("")

	t := newTable(column{"share", right}, column{}, column{"incl.", right}, column{h.Metric.Name, right}, column{layout: suffix},
		column{"line", right}, column{layout: truncateEnd})
	addNote := func(number, text string) {
		t.add(cell{}, cell{}, cell{}, cell{}, cell{}, cell{number, faint}, cell{text, faint})
	}
	functions := slices.DeleteFunc(slices.Clone(f.Functions), func(f *heat.Function) bool { return f.Gone })
	shown := shownLines(f, context)
	for i, n := range shown {
		if i > 0 && n > shown[i-1]+1 {
			addNote("...", "")
		}
		source := expandTabs(f.Source.Line(n))
		for _, summary := range p.summaries(h, functions, n) {
			addNote("", source[:len(source)-len(strings.TrimLeft(source, " "))]+summary)
		}
		t.add(append(p.margin(h, f, n, heaviest), cell{strconv.Itoa(n), faint}, cell{source, sourceStyle(h, f.Line(n))})...)
	}
	for _, line := range t.lines(st, "") {
		p.emit(line)
	}
	return p.finish()
}

// shownLines returns the numbers of the lines of f to show, ascending.
func shownLines(f *heat.File, context int) []int {
	last := f.Source.Len()
	var anchors []int
	for _, l := range f.Lines {
		if context == WholeFile || l.Count > 0 || l.Inclusive > 0 {
			anchors = append(anchors, l.Line)
		}
	}
	for _, function := range f.Functions {
		if function.Weight > 0 {
			anchors = append(anchors, function.Line)
		}
	}
	if context == WholeFile || context > last {
		anchors = append(anchors, 1)
		context = last
	}
	slices.Sort(anchors)

	var shown []int
	next := 1
	for _, anchor := range anchors {
		// Do not leave out a single line: the "..." would take as much room.
		if start := anchor - context; start > next+1 || len(shown) == 0 {
			next = max(next, start)
		}
		for ; next <= min(anchor+context, last); next++ {
			shown = append(shown, next)
		}
		// A count past the end of the file is shown too, so that the shares still add up.
		if anchor >= next && f.Line(anchor) != nil {
			shown = append(shown, anchor)
			next = anchor + 1
		}
	}
	return shown
}

// margin returns the cells to the left of line n.
func (p *page) margin(h *heat.Heat, f *heat.File, n int, heaviest uint64) []cell {
	if l := f.Line(n); l != nil && !l.Gone {
		return []cell{
			shareCell(h, l.Weight, l.Stale), p.barCell(h, l.Weight, heaviest, l.Stale),
			inclusiveCell(h, l.Inclusive, l.Weight), p.lineCount(h, l), p.lineMarks(l),
		}
	}
	var count cell
	if f.IsUnknown(n) {
		count = cell{p.mark(markUnknown), faint}
	}
	return []cell{{}, {}, {}, count, {}}
}

func sourceStyle(h *heat.Heat, l *heat.Line) textStyle {
	const boldFromLevel = 4 // the two hottest levels: few enough lines to stand out
	switch {
	case l == nil || l.Gone || l.Stale:
		return normal
	case l.Count == 0 && h.Metric.Basis != symbolized.Samples:
		return faint
	case h.Level(l.Weight) >= boldFromLevel:
		return strong
	}
	return normal
}

// summaries describes the functions declared on line n, as a code lens does.
func (p *page) summaries(h *heat.Heat, functions []*heat.Function, n int) []string {
	const maxSummaries = 3 // a template can have hundreds of instances
	first, _ := slices.BinarySearchFunc(functions, n, func(f *heat.Function, n int) int { return f.Line - n })
	end := first
	for end < len(functions) && functions[end].Line == n {
		end++
	}
	var summaries []string
	for i, name := range functionNames(functions[first:end]) {
		if i == maxSummaries {
			return append(summaries, fmt.Sprintf("[and %d more]", end-first-maxSummaries))
		}
		f := functions[first+i]
		summary := name + ": " + wording.Percent(h.Share(f.Weight)) + p.functionMarks(f).text
		if f.Inclusive > f.Weight {
			summary += ", " + wording.Percent(h.Share(f.Inclusive)) + " with its callees"
		}
		if f.HasEntries && f.Partial {
			summary += ", at least " + wording.Plural(f.Entries, "call")
		} else if f.HasEntries {
			summary += ", " + wording.Plural(f.Entries, "call")
		}
		summaries = append(summaries, "["+summary+"]")
	}
	return summaries
}
