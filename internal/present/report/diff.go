package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace"
)

// Diff writes the functions and lines that changed most from the baseline, at most rows of each unless that is 0.
func Diff(w io.Writer, s *workspace.Snapshot, rows int, st Style) error {
	p := newPage(w, st, s.Root)
	h := s.Heat
	p.field("Baseline", cell{p.paths(s.Baseline), strong})
	p.overview(s)
	p.field("Total", cell{text: fmt.Sprintf("%s, against the baseline's %s (%s)",
		weightText(h.Metric, h.Total), wording.Short(h.BaseTotal, h.Metric.Unit), wording.Change(h.BaseTotal, h.Total))})
	p.staleShare(h)

	functions := changed(h, h.Functions, func(f *heat.Function) (*heat.Base, uint64) { return f.Base, f.Weight })
	lines := changed(h, allLines(h), func(l *heat.Line) (*heat.Base, uint64) { return l.Base, l.Weight })
	p.changedFunctions(h, top(p, "Functions that differ", functions, rows))
	p.changedLines(h, top(p, "Lines that differ", lines, rows))
	if len(functions)+len(lines) == 0 {
		p.emit("")
		p.paragraph(cell{}, cell{text: "No function or line differs."})
	}
	p.unattributed(h, minShareForCure)
	return p.finish()
}

// changed returns the items that are better or worse, then the heavy ones that cannot
// be compared, and then those that differ within noise, each with the largest first.
func changed[T any](h *heat.Heat, items []T, parts func(T) (*heat.Base, uint64)) []T {
	const minUncomparedShare = 0.001 // anything lighter could not hide a change that matters
	var significant, uncompared, noisy []T
	for _, item := range items {
		switch base, weight := parts(item); {
		case base == nil:
			if h.Share(weight) >= minUncomparedShare {
				uncompared = append(uncompared, item)
			}
		case base.Trend != heat.Same:
			significant = append(significant, item)
		case base.Weight != weight:
			noisy = append(noisy, item)
		}
	}
	size := func(item T) uint64 {
		base, weight := parts(item)
		if base == nil {
			return weight
		}
		return max(weight, base.Weight) - min(weight, base.Weight)
	}
	for _, group := range [][]T{significant, uncompared, noisy} {
		slices.SortStableFunc(group, func(a, b T) int { return cmp.Compare(size(b), size(a)) })
	}
	return slices.Concat(significant, uncompared, noisy)
}

func (p *page) changedFunctions(h *heat.Heat, functions []*heat.Function) {
	if len(functions) == 0 {
		return
	}
	t := newTable(append(changeColumns(), column{"function", truncateEnd}, column{"source", truncateStart})...)
	for i, name := range functionNames(functions) {
		f := functions[i]
		c := change{base: f.Base, weight: f.Weight, gone: f.Gone, after: wording.Short(f.Weight, h.Metric.Unit), marks: p.functionMarks(f)}
		if f.Base != nil {
			c.before, c.delta = wording.Short(f.Base.Weight, h.Metric.Unit), wording.FunctionChange(f)
		}
		t.add(append(p.changeCells(h, c), cell{text: name}, cell{p.position(f.Position), faint})...)
	}
	p.table(t)
}

func (p *page) changedLines(h *heat.Heat, lines []*heat.Line) {
	if len(lines) == 0 {
		return
	}
	t := newTable(append(changeColumns(), column{"line", truncateStart}, column{layout: truncateEnd})...)
	for _, l := range lines {
		c := change{base: l.Base, weight: l.Weight, gone: l.Gone, after: countText(h.Metric, l.Count), marks: p.lineMarks(l)}
		if l.Base != nil {
			c.before, c.delta = countText(h.Metric, l.Base.Count), wording.LineChange(l)
		}
		t.add(append(p.changeCells(h, c), cell{p.position(l.Position), faint}, excerpt(h, l.Position))...)
	}
	p.table(t)
}

// A change is what a row says of a line or function.
type change struct {
	base          *heat.Base
	weight        uint64
	gone          bool
	before, after string
	delta         string
	marks         cell
}

func changeColumns() []column {
	return []column{{"trend", left}, {"change", right}, {"before", right}, {"after", right}, {layout: suffix}, {"share", right}, {layout: suffix}, {layout: suffix}}
}

func (p *page) changeCells(h *heat.Heat, c change) []cell {
	arrow, share := cell{" → ", faint}, cell{text: wording.Percent(h.Share(c.weight))}
	if c.base == nil {
		unknown := cell{p.mark(markUnknown), faint}
		return []cell{{}, {}, unknown, {text: c.after}, c.marks, unknown, arrow, share}
	}
	trend := cell{string(c.base.Trend), bad}
	switch c.base.Trend {
	case heat.Better:
		trend.style = good
	case heat.Same:
		trend, c.delta = cell{p.mark(markNoise), faint}, ""
	}
	if c.gone {
		c.after, arrow, share = "-", cell{}, cell{}
	}
	baseShare := cell{text: wording.Percent(h.BaseShare(c.base))}
	return []cell{trend, {c.delta, trend.style}, {text: c.before}, {text: c.after}, c.marks, baseShare, arrow, share}
}
