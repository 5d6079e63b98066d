package wording

import (
	"cmp"
	"fmt"
	"time"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// LineChange says how a line that has a Base differs from it, by the cost in force: −30%, ×12.
func LineChange(h *heat.Heat, l *heat.Line) string {
	c := h.Change(l.Base)
	if h.Metric.Basis != symbolized.Samples {
		// Executions are shown as counts, unless the change is in how many instructions each of them takes.
		before, after := h.PerBaseRun(l.Base.Count), h.PerRun(l.Count)
		if by := cmp.Compare(after, before); by != 0 && by != cmp.Compare(c.Before, c.After) {
			c.Before, c.After = before, after
		}
	}
	return change(c, l.Gone)
}

// FunctionChange is LineChange for a function.
func FunctionChange(h *heat.Heat, fn *heat.Function) string {
	return change(h.Change(fn.Base), fn.Gone)
}

func change(c heat.Change, gone bool) string {
	switch {
	case gone && c.After == 0:
		return "gone"
	case c.Before != c.After && c.Trend == heat.Same && !c.Unsure:
		return "≈"
	}
	return Change(c.Before, c.After)
}

// Change says how a number differs from an earlier one, whether or not the difference is noise.
func Change(before, after uint64) string {
	ratio := float64(after) / float64(max(before, 1))
	switch {
	case before == after:
		return "="
	case before == 0:
		return "new"
	case ratio >= 10:
		return fmt.Sprintf("×%.0f", ratio)
	case ratio > 1:
		return "+" + Percent(ratio-1)
	}
	return "−" + Percent(1-ratio)
}

// Elapsed returns the mean length of a run by the clock, in nanoseconds, for the baseline and
// the profile. Both are 0 unless both are known.
func Elapsed(h *heat.Heat) (before, after uint64) {
	if h.Comparison.BaseElapsed <= 0 || h.Elapsed <= 0 {
		return 0, 0
	}
	return h.PerBaseRun(uint64(h.Comparison.BaseElapsed)), h.PerRun(uint64(h.Elapsed))
}

// WaitsMore reports whether a program that now costs less takes clearly longer by the clock.
func WaitsMore(h *heat.Heat) bool {
	const (
		longer      = 1.2                    // a busy machine alone stretches a run by less, mostly
		minIncrease = 100 * time.Millisecond // starting and stopping a recording can take nearly this long
	)
	before, after := Elapsed(h)
	total := h.Comparison.Total
	return (total.IsReal() || total.NeedsRuns) && total.After < total.Before && h.Metric.IsCPUTime() &&
		float64(after) > longer*float64(before) && after-before > uint64(minIncrease)
}

// TotalChange says in one line how the total and the elapsed time differ from the baseline's.
func TotalChange(h *heat.Heat) string {
	fromTo := func(before, after uint64, unit string) string {
		return fmt.Sprintf("%s → %s (%s", Short(before, unit), Short(after, unit), Change(before, after))
	}
	total := h.Comparison.Total
	text := h.Metric.Name + " " + fromTo(total.Before, total.After, h.Metric.Unit)
	switch {
	case WaitsMore(h) || total.Before == total.After:
	case total.NeedsRuns:
		text += ", which more runs must confirm"
	case total.Unsure:
		text += ", which need not be the code's doing"
	case h.Metric.Basis == symbolized.Branches || h.Metric.Basis == symbolized.Probes:
		text += ", which depends on the length of the recording"
	case total.IsReal():
		text += ", " + string(total.Trend)
	default:
		text += ", within noise"
	}
	text += ")"
	if before, after := Elapsed(h); before > 0 {
		text += when(WaitsMore(h), " but") + when(!WaitsMore(h), ",") + " elapsed " + fromTo(before, after, "nanoseconds") + ")"
	}
	return text
}

// TotalVerdict is TotalChange in a few words, for a status line. It is "" if the totals cannot be compared.
func TotalVerdict(h *heat.Heat) string {
	total := h.Comparison.Total
	isRelative := h.Metric.Basis == symbolized.Branches || h.Metric.Basis == symbolized.Probes
	switch {
	case isRelative || WaitsMore(h) || total.Before == 0:
		return ""
	case total.Before == total.After:
		return "total unchanged"
	case !total.IsReal() && !total.Unsure:
		return "total within noise"
	}
	return "total" + when(total.Unsure, " maybe") + " " + Change(total.Before, total.After)
}

// DeletedLines says what the baseline's lines cost that are no longer in the source, or is "" if that is within noise.
func DeletedLines(h *heat.Heat) string {
	deleted := h.Comparison.Deleted.Of(h.Cost)
	if !deleted.IsReal() || h.Cost == heat.Inclusive { // inclusive costs do not add up
		return ""
	}
	return "Lines that have been deleted since the baseline cost " + Short(deleted.Before, h.Metric.Unit) + "."
}

// lineBaseline writes what the baseline says of a line that has a Base.
func (p *page) lineBaseline(l *heat.Line) {
	before := p.heat.Change(l.Base).Before
	if p.heat.Metric.Basis != symbolized.Samples {
		before = p.heat.PerBaseRun(l.Base.Count)
	}
	p.baseline(p.amount(before), l.Base, LineChange(p.heat, l))
}

// functionBaseline is lineBaseline for a function.
func (p *page) functionBaseline(fn *heat.Function) {
	before := Short(p.heat.Change(fn.Base).Before, p.heat.Metric.Unit) + when(p.heat.Metric.Basis != symbolized.Samples, " in all")
	p.baseline(before, fn.Base, FunctionChange(p.heat, fn))
}

func (p *page) baseline(before string, base *heat.Base, label string) {
	c := p.heat.Change(base)
	verdict := p.strong(label) + ", " + string(c.Trend)
	switch {
	case label == "=":
		verdict = "unchanged"
	case label == "≈":
		verdict = "the change is within sampling noise"
	case label == "gone":
		verdict = ""
	case c.NeedsRuns:
		verdict = p.strong(label) + ", but the machine's speed can vary this much, and more runs would tell"
	case c.Unsure:
		verdict = p.strong(label) + ", but the machine's speed or the amount of work may have changed"
	}
	if runs := p.heat.Comparison.BaseRuns; runs > 1 {
		before += fmt.Sprintf(", the mean of %d runs", runs)
	}
	p.paragraph("Baseline: "+before, Percent(p.heat.BaseShare(base)), verdict)
}
