package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace"
)

// Annotate writes an excerpt of the source of f with its counts.
func Annotate(w io.Writer, s *workspace.Snapshot, f *heat.File, e Excerpt, st Style) error {
	p := newPage(w, st, s.Root)
	h := s.Heat
	f = e.of(f)
	var heaviest uint64
	costly := map[int]*heat.Line{}
	for _, l := range slices.Concat(f.Uncounted, f.Lines) {
		heaviest, costly[l.Line] = max(heaviest, h.LineCost(l)), l
	}
	if len(s.Baseline) > 0 {
		p.comparison(s)
	}
	p.overview(s)
	p.cost(h)
	p.field("File", cell{p.describeFile(h, f, e), strong})
	p.emit("")

	t := newTable(column{"share", right}, column{}, column{"incl.", right}, column{h.Metric.Name, right}, column{layout: suffix},
		pairedColumn(h), column{"each", right}, column{"change", right}, column{"line", right}, column{layout: truncateEnd})
	addNote := func(number string, text cell) {
		t.add(append(make([]cell, len(t.columns)-2), cell{number, faint}, text)...)
	}
	functions := declaredIn(h, f)
	shown := slices.DeleteFunc(shownLines(f, e.Context), func(n int) bool { return !e.has(n) })
	for i, n := range shown {
		if i > 0 && n > shown[i-1]+1 {
			addNote("...", cell{})
		}
		source, l := expandTabs(f.Source.Line(n)), costly[n]
		indent := strings.Repeat(" ", indentation(f.Source, n))
		for _, summary := range p.summaries(h, functions, n) {
			addNote("", cell{indent + summary, faint})
		}
		paired, each := p.timingCells(h, l)
		t.add(append(p.margin(h, f, n, l, heaviest), paired, each, p.changeCell(h, l), cell{strconv.Itoa(n), faint}, cell{source, sourceStyle(h, l)})...)
		if l != nil && breakdown(h, l) != "" {
			addNote("", cell{indent + breakdown(h, l), advice})
		}
		for _, note := range p.remarkNotes(l, indent) {
			addNote("", note)
		}
	}
	for _, line := range t.lines(st, "") {
		p.emit(line)
	}
	return p.finish()
}

// describeFile names a file and its share. Inclusive costs do not add up, so their share is that of the self costs.
func (p *page) describeFile(h *heat.Heat, f *heat.File, e Excerpt) string {
	name, weight := p.path(f.Path), f.Weight()
	for _, span := range e.Spans[:min(len(e.Spans), 1)] {
		name += fmt.Sprintf(":%d-%d", span.First, e.Spans[len(e.Spans)-1].Last)
	}
	switch h.Cost {
	case heat.Own:
		weight = f.Own()
	case heat.Inclusive:
		return fmt.Sprintf("%s, with %s of the total in its own instructions", name, wording.Percent(h.Share(weight)))
	}
	return fmt.Sprintf("%s, with %s of the total", name, p.atLeast(h.IsLowerBound(h.Cost), wording.Percent(h.Share(weight))))
}

// declaredIn returns the functions of a file that get a summary, by line and then costliest first.
func declaredIn(h *heat.Heat, f *heat.File) []*heat.Function {
	functions := slices.DeleteFunc(slices.Concat(f.Functions, f.Inlined), func(f *heat.Function) bool {
		return f.Gone || f.Inlined && max(h.FunctionCost(f), f.Inclusive) == 0
	})
	slices.SortStableFunc(functions, func(a, b *heat.Function) int {
		return cmp.Or(a.Line-b.Line, cmp.Compare(h.FunctionCost(b), h.FunctionCost(a)))
	})
	return functions
}

// shownLines returns the numbers of the lines of f to show, ascending.
func shownLines(f *heat.File, context int) []int {
	last := f.Source.Len()
	var anchors []int
	for _, l := range slices.Concat(f.Lines, f.Uncounted) {
		if context == WholeFile || l.Count > 0 || l.Inclusive > 0 || l.Own > 0 || l.Gone {
			anchors = append(anchors, l.Line)
		}
	}
	for _, function := range slices.Concat(f.Functions, f.Inlined) {
		if function.Weight > 0 || function.Own > 0 {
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

// margin returns the cells to the left of line n. l is that line, or nil if it has no cost or count.
func (p *page) margin(h *heat.Heat, f *heat.File, n int, l *heat.Line, heaviest uint64) []cell {
	if l != nil && !l.Gone {
		cost := h.LineCost(l)
		return []cell{
			p.costCell(h, cost, l.Stale), p.barCell(h, cost, heaviest, l.Stale),
			p.inclusiveCell(h, l.Inclusive, cost), p.lineCount(h, l), p.lineMarks(l),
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
	case l.Count == 0 && l.Own == 0 && h.Metric.Basis != symbolized.Samples:
		return faint
	case h.Level(h.LineCost(l)) >= boldFromLevel:
		return strong
	}
	return normal
}

// minShareOnNoLine is the least that a summary mentions. Less would not show in a function's share.
const minShareOnNoLine = 0.001

// onNoLine returns the part of a function's cost that none of its lines has.
func onNoLine(h *heat.Heat, f *heat.Function) uint64 {
	if h.Cost == heat.Own || f.Inlined {
		return f.OwnNoLine
	}
	rest := f.Weight
	for _, share := range f.Lines {
		rest = saturate.Sub(rest, share.Weight)
	}
	return rest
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
		cost := h.FunctionCost(f)
		summary := name + ": " + p.atLeast(h.IsLowerBound(h.Cost), wording.Percent(h.Share(cost))) + p.functionMarks(f).text
		// Much of a function can be in instructions that the compiler merged from several lines.
		if lost := onNoLine(h, f); h.Share(lost) >= minShareOnNoLine {
			summary += " (" + wording.Percent(h.Share(lost)) + " on no line)"
		}
		if f.Inclusive > cost {
			summary += ", " + p.inclusiveShare(h, f.Inclusive) + " with its callees"
		}
		if f.HasEntries && f.Partial {
			summary += ", at least " + wording.Plural(f.Entries, "call")
		} else if f.HasEntries {
			summary += ", " + wording.Plural(f.Entries, "call")
		}
		if h.Change(f.Base).IsReal() {
			summary += ", " + wording.FunctionChange(h, f) + " from the baseline"
		}
		summaries = append(summaries, "["+summary+"]")
	}
	return summaries
}
