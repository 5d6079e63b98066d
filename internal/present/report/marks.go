package report

import (
	"strings"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/present/wording"
)

// A mark qualifies a count, or stands in for one. Marks are text, so that they survive a pipe.
type mark string

const (
	markNever      mark = "never"
	markUnsure     mark = "maybe"
	markUnknown    mark = "?"
	markDerived    mark = ">"
	markShared     mark = "*"
	markPartial    mark = "+"
	markStale      mark = "~"
	markLowerBound mark = "≥"
)

func (p *page) mark(m mark) string {
	p.marks[m] = true
	return string(m)
}

// legend explains the marks that the page has used.
func (p *page) legend() {
	if len(p.marks) == 0 {
		return
	}
	p.emit("")
	for _, entry := range []struct {
		mark    mark
		meaning string
	}{
		{markNever, "has code that never ran"},
		{markUnsure, "more than noise, but the machine's speed, the amount of work, the lines that it replaced or missing debug info can explain it"},
		{markUnknown, "unknown: the profile does not tell, so it may have run"},
		{markDerived, "derived: only an inlined call, entered this often; its cost is on the callee's lines"},
		{markShared, "shared: the same machine code serves other source too"},
		{markPartial, "at least: some of its code is in a function that BOLT did not instrument"},
		{markLowerBound, "at least: the recording lacks callers, so the true share may be higher"},
		{markStale, "stale: counted in another version of the code; rebuild and profile again"},
	} {
		if p.marks[entry.mark] {
			label := strings.Repeat(" ", len(indent)+len(markNever)-displayWidth(string(entry.mark))) + string(entry.mark) + gap
			p.paragraph(cell{text: label}, cell{entry.meaning, faint})
		}
	}
}

func (p *page) qualifiers(derived, shared, partial, stale bool) cell {
	c := cell{style: caution}
	if derived {
		c.text += p.mark(markDerived)
	}
	if shared {
		c.text += p.mark(markShared)
	}
	if partial {
		c.text += p.mark(markPartial)
	}
	if stale {
		c.text += p.mark(markStale)
	}
	return c
}

func (p *page) lineMarks(l *heat.Line) cell {
	return p.qualifiers(l.Derived, l.Shared, l.Partial, l.Stale)
}

func (p *page) functionMarks(f *heat.Function) cell {
	return p.qualifiers(false, f.Shared, f.Partial, f.Stale)
}

// countText gives executions in full, as they can be exact, and rounds the weights of samples.
func countText(m symbolized.Metric, count uint64) string {
	if m.Basis == symbolized.Samples {
		return wording.Short(count, m.Unit)
	}
	return wording.Digits(count)
}

// lineCount shows how often a line ran, or for samples its cost of the kind in force.
func (p *page) lineCount(h *heat.Heat, l *heat.Line) cell {
	count, style := l.Count, weightStyle(h, h.LineCost(l), l.Stale || l.Derived)
	if h.Metric.Basis == symbolized.Samples {
		count = h.LineCost(l)
	}
	switch f := h.Files[l.Path]; {
	case count == 0 && h.Metric.Basis == symbolized.Samples:
		return cell{}
	case f != nil && f.IsUnknown(l.Line):
		return cell{p.mark(markUnknown), faint}
	case count == 0 && !l.Stale && !l.Derived:
		return cell{p.mark(markNever), neverRan}
	}
	return cell{countText(h.Metric, count), style}
}

func weightStyle(h *heat.Heat, weight uint64, stale bool) textStyle {
	if stale {
		return faint
	}
	return heatStyle(h.Level(weight))
}

func shareCell(h *heat.Heat, weight uint64, stale bool) cell {
	if weight == 0 {
		return cell{}
	}
	return cell{wording.Percent(h.Share(weight)), weightStyle(h, weight, stale)}
}

// barCell draws weight against the heaviest in its table, if the terminal has room.
func (p *page) barCell(h *heat.Heat, weight, heaviest uint64, stale bool) cell {
	const (
		minWidthForBars = 70 // a narrower terminal needs all its room for names
		maxBarLength    = 12 // in eighths of a column, this resolves 1%
		widthPerColumn  = 14 // a bar grows by one column for this many of the terminal
	)
	if p.style.Width < minWidthForBars || weight == 0 {
		return cell{}
	}
	length := min(p.style.Width/widthPerColumn, maxBarLength)
	return cell{bar(float64(weight)/float64(heaviest), length), weightStyle(h, weight, stale)}
}
