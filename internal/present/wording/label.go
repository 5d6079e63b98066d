package wording

import (
	"fmt"
	"strings"

	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

const (
	separator = " · "
	staleMark = "~"
)

// Count is a line's short count. A line whose whole cost lies in what it
// inlined or called shows that cost, after a Σ.
func Count(h *heat.Heat, l *heat.Line) string {
	switch {
	case l.Gone:
		return ""
	case l.Count == 0 && l.Inclusive > 0:
		return "Σ" + Short(l.Inclusive, h.Metric.Unit)
	case l.Partial:
		return "≥" + Short(l.Count, h.Metric.Unit)
	}
	return Short(l.Count, h.Metric.Unit)
}

// UnknownCount stands in for the count of a line that has code, but of which the profile tells nothing.
const UnknownCount = "?"

// MarkedCount is Count for a narrow column, with a mark if the count is stale or shared.
func MarkedCount(h *heat.Heat, l *heat.Line) string {
	switch {
	case l.Gone:
		return UnknownCount
	case l.Stale:
		return staleMark + Count(h, l)
	}
	return when(l.Shared, "≤") + Count(h, l)
}

// MarkedShare is Percent, with a mark if the share is stale.
func MarkedShare(share float64, stale bool) string { return when(stale, staleMark) + Percent(share) }

// Hint is what stands at the end of a line.
func Hint(h *heat.Heat, l *heat.Line) string {
	if l.Gone {
		return ""
	}
	hint := Count(h, l)
	if l.Count > 0 && l.Inclusive > l.Count {
		hint += " Σ" + Short(l.Inclusive, h.Metric.Unit)
	}
	if l.Base != nil && l.Base.Trend != heat.Same {
		hint += " " + LineChange(l)
	}
	return hint + caveats(l.Stale, l.Shared)
}

// Diagnostic is a hint and the line's share, for editors that cannot tint a line.
func Diagnostic(h *heat.Heat, l *heat.Line) string {
	return Hint(h, l) + separator + Percent(h.Share(max(l.Weight, l.Inclusive)))
}

// Lens sums up the functions that are declared on one line, such as a template's instances.
func Lens(h *heat.Heat, functions []*heat.Function) string {
	sum := heat.Function{HasEntries: true}
	for _, fn := range functions {
		saturate.Grow(&sum.Entries, fn.Entries)
		saturate.Grow(&sum.Weight, fn.Weight)
		sum.HasEntries = sum.HasEntries && fn.HasEntries
		sum.Stale, sum.Shared = sum.Stale || fn.Stale, sum.Shared || fn.Shared
		sum.Partial = sum.Partial || fn.Partial
	}
	var parts []string
	// Do not say "0 calls" of a function that ran: sampling easily misses the only call of one that runs for long.
	if sum.HasEntries && (sum.Entries > 0 || sum.Weight == 0) {
		parts = append(parts, when(sum.Partial, "≥")+Plural(sum.Entries, "call"))
	}
	if h.Metric.Basis == symbolized.Samples {
		parts = append(parts, Short(sum.Weight, h.Metric.Unit))
	}
	if sum.Partial {
		parts = append(parts, "not instrumented")
	} else {
		parts = append(parts, Percent(h.Share(sum.Weight)))
	}
	if len(functions) > 1 {
		// Instances may call each other, so their inclusive costs do not add up.
		parts = append(parts, fmt.Sprintf("%d instances", len(functions)))
	} else {
		parts = append(parts, lensDetails(h, functions[0])...)
	}
	return strings.Join(parts, separator) + caveats(sum.Stale, sum.Shared)
}

func lensDetails(h *heat.Heat, fn *heat.Function) []string {
	var parts []string
	if fn.Inclusive > fn.Weight {
		parts = append(parts, Percent(h.Share(fn.Inclusive))+" with callees")
	}
	if fn.Base != nil && fn.Base.Trend != heat.Same {
		parts = append(parts, FunctionChange(fn)+" from the baseline")
	}
	return parts
}

func caveats(stale, shared bool) string {
	switch {
	case stale:
		return " (stale)"
	case shared:
		return " (shared)"
	}
	return ""
}

// LineChange says how the count of a line that has a Base differs from it: −30%, ×12.
func LineChange(l *heat.Line) string {
	if l.Count == l.Base.Count { // the same count, of more or fewer instructions
		return change(l.Base.Weight, l.Weight, l.Base.Trend, l.Gone)
	}
	return change(l.Base.Count, l.Count, l.Base.Trend, l.Gone)
}

// FunctionChange is LineChange for a function's weight.
func FunctionChange(fn *heat.Function) string {
	return change(fn.Base.Weight, fn.Weight, fn.Base.Trend, fn.Gone)
}

func change(before, after uint64, trend heat.Trend, gone bool) string {
	switch {
	case gone:
		return "gone"
	case before != after && trend == heat.Same:
		return "≈"
	}
	return Change(before, after)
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
