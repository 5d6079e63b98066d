package report

import (
	"fmt"
	"io"
	"slices"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace"
)

// minUncomparedShare is the share from which something that cannot be compared could hide a change that matters.
const minUncomparedShare = 0.01

const moreRunsAdvice = "A busy machine can double a line's time, so with so few runs a smaller change is only a maybe. " +
	"To settle it, record five runs of each version, by turns, and run: hotlens diff --base 'before-*.pprof' after-*.pprof"

// Diff writes the lines and functions that changed most from the baseline, at most rows of each unless that is 0.
func Diff(w io.Writer, s *workspace.Snapshot, rows int, st Style) error {
	p := newPage(w, st, s.Root)
	h := s.Heat
	p.comparison(s)
	p.overview(s)
	p.cost(h)
	p.staleShare(h)

	lines, functions := h.ChangedLines(), h.ChangedFunctions()
	p.changedLines(h, top(p, "Lines that changed", lines, rows))
	if deleted := wording.DeletedLines(h); deleted != "" {
		p.emit("")
		p.paragraph(cell{}, cell{text: deleted})
	}
	p.changedFunctions(h, top(p, "Functions that changed", functions, rows))
	isUncompared := func(base *heat.Base, cost uint64) bool { return base == nil && h.Share(cost) >= minUncomparedShare }
	otherLines := slices.DeleteFunc(h.RankedLines(0), func(l *heat.Line) bool { return !isUncompared(l.Base, h.LineCost(l)) })
	otherFunctions := slices.DeleteFunc(h.RankedFunctions(), func(f *heat.Function) bool { return !isUncompared(f.Base, h.FunctionCost(f)) })
	if len(functions)+len(lines) == 0 {
		subject := "No function or line"
		if len(otherFunctions)+len(otherLines) > 0 {
			subject += " that could be compared"
		}
		p.emit("")
		p.paragraph(cell{}, cell{text: subject + " differs" + noiseAdvice(h)})
	}
	if slices.ContainsFunc(lines, func(l *heat.Line) bool { return h.Change(l.Base).NeedsRuns }) ||
		slices.ContainsFunc(functions, func(f *heat.Function) bool { return h.Change(f.Base).NeedsRuns }) {
		p.emit("")
		p.paragraph(cell{}, cell{text: moreRunsAdvice})
	}

	p.changedLines(h, top(p, "Lines that could not be compared", otherLines, rows))
	p.changedFunctions(h, top(p, "Functions that could not be compared", otherFunctions, rows))
	if h.Cost != heat.Own {
		p.unattributed(h, minShareForCure)
	}
	return p.finish()
}

// noiseAdvice ends the sentence that says that nothing differs.
func noiseAdvice(h *heat.Heat) string {
	switch {
	case h.Metric.Basis == symbolized.Counted:
		return "."
	case h.Metric.Basis != symbolized.Samples:
		return " by more than sampling, or the length of the run, can explain."
	case h.Comparison.Benchmark && h.Metric.IsCPUTime():
		return " by more than noise. A Go benchmark fills the same time however fast it is, unless it is run with -benchtime=Nx."
	case h.Comparison.Runs+h.Comparison.BaseRuns > 2:
		return " by more than noise. Longer runs would show a smaller change."
	}
	return " by more than noise. Longer runs, or five of each version, would show a smaller change."
}

// comparison says how the whole profile changed, and from what.
func (p *page) comparison(s *workspace.Snapshot) {
	h := s.Heat
	look := trendStyle(h.Comparison.Total)
	if wording.WaitsMore(h) {
		look = caution
	} else if !h.Comparison.Total.IsReal() {
		look = strong
	}
	p.field("Change", cell{wording.TotalChange(h), look})
	if c := h.Comparison; c.Runs+c.BaseRuns > 2 {
		p.field("", cell{fmt.Sprintf("each figure is the mean of a run, from %s before and %s after",
			wording.Plural(c.BaseRuns, "run"), wording.Plural(c.Runs, "run")), faint})
	}
	p.field("Baseline", cell{p.paths(s.Baseline), strong})
}

func (p *page) changedFunctions(h *heat.Heat, functions []*heat.Function) {
	if len(functions) == 0 {
		return
	}
	t := newTable(append(changeColumns(), column{"function", truncateEnd}, column{"source", truncateStart})...)
	for i, name := range functionNames(functions) {
		f := functions[i]
		r := changeRow{after: wording.Short(h.PerRun(h.FunctionCost(f)), h.Metric.Unit), marks: p.functionMarks(f)}
		if f.Base != nil {
			c := h.Change(f.Base)
			r.change, r.label = &c, wording.FunctionChange(h, f)
			r.before, r.after = wording.Short(c.Before, h.Metric.Unit), wording.Short(c.After, h.Metric.Unit)
		}
		t.add(append(p.changeCells(r), cell{text: name}, cell{p.position(f.Position), faint})...)
	}
	p.table(t)
}

func (p *page) changedLines(h *heat.Heat, lines []*heat.Line) {
	if len(lines) == 0 {
		return
	}
	t := newTable(append(changeColumns(), column{"line", truncateStart}, column{layout: truncateEnd})...)
	for _, l := range lines {
		t.add(append(p.changeCells(p.lineChangeRow(h, l)), cell{p.position(l.Position), faint}, excerpt(h, l.Position))...)
	}
	p.table(t)
}

// lineChangeRow gives the costs of sampled lines, and how often the others ran.
func (p *page) lineChangeRow(h *heat.Heat, l *heat.Line) changeRow {
	c, r := h.Change(l.Base), changeRow{marks: p.lineMarks(l)}
	before, after := c.Before, h.PerRun(h.LineCost(l))
	if l.Base != nil {
		r.change, r.label = &c, wording.LineChange(h, l)
	}
	if h.Metric.Basis != symbolized.Samples {
		if f := h.Files[l.Path]; f.Line(l.Line) == nil {
			r.before, r.after = p.mark(markUnknown), p.mark(markUnknown)
			return r
		}
		if after = h.PerRun(l.Count); l.Base != nil {
			before = h.PerBaseRun(l.Base.Count)
		}
	}
	r.before, r.after = countText(h.Metric, before), countText(h.Metric, after)
	return r
}

// A changeRow is what a row says of a line or function.
type changeRow struct {
	change        *heat.Change // nil if it cannot be compared
	label         string
	before, after string
	marks         cell
}

func changeColumns() []column {
	return []column{{"trend", left}, {"change", right}, {"before", right}, {"after", right}, {layout: suffix}}
}

func (p *page) changeCells(r changeRow) []cell {
	if r.change == nil {
		return []cell{{}, {}, {p.mark(markUnknown), faint}, {text: r.after}, r.marks}
	}
	trend := cell{string(r.change.Trend), trendStyle(*r.change)}
	if r.change.Unsure {
		trend.text = p.mark(markUnsure)
	}
	if r.label == "gone" {
		r.after = "-"
	}
	return []cell{trend, {r.label, trend.style}, {text: r.before}, {text: r.after}, r.marks}
}

// changeCell is the change of a line beside its source, if it is more than noise. The line may be nil.
func (p *page) changeCell(h *heat.Heat, l *heat.Line) cell {
	if l == nil {
		return cell{}
	}
	switch c := h.Change(l.Base); {
	case c.Unsure:
		return cell{p.mark(markUnsure) + " " + wording.LineChange(h, l), trendStyle(c)}
	case c.IsReal():
		return cell{wording.LineChange(h, l), trendStyle(c)}
	}
	return cell{}
}

func trendStyle(c heat.Change) textStyle {
	switch c.Trend {
	case heat.Better:
		return good
	case heat.Worse:
		return bad
	}
	return caution
}
