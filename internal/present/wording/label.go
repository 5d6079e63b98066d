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

// Count is a line's short count, or for samples its cost. A line that
// has none of that cost shows the cost of what it inlined or called, after a Σ.
func Count(h *heat.Heat, l *heat.Line) string {
	switch cost := h.LineCost(l); {
	case l.Gone:
		return ""
	case !isSampled(h):
		return when(l.Partial, "≥") + Short(l.Count, h.Metric.Unit)
	case cost == 0 && l.Inclusive > 0:
		return "Σ" + boundMark(h, heat.Inclusive) + Short(l.Inclusive, h.Metric.Unit)
	default:
		return when(cost > 0, boundMark(h, h.Cost)) + Short(cost, h.Metric.Unit)
	}
}

// UnknownCount stands in for the count of a line that has code, but of which the profile tells nothing.
const UnknownCount = "?"

// MarkedCount is what a narrow column shows of a line: how often it ran, or its
// share of the samples. It has a mark if that is stale or shared.
func MarkedCount(h *heat.Heat, l *heat.Line) string {
	switch {
	case l.Gone:
		return UnknownCount
	case l.Stale:
		return staleMark + figure(h, l)
	case l.Shared: // both too high and too low, if it is also a lower bound; the hover says so
		return "≤" + strings.Replace(figure(h, l), "≥", "", 1)
	}
	return figure(h, l)
}

func figure(h *heat.Heat, l *heat.Line) string {
	switch cost := h.LineCost(l); {
	case !isSampled(h):
		return Count(h, l)
	case cost == 0 && l.Inclusive > 0:
		return "Σ" + costShare(h, heat.Inclusive, l.Inclusive)
	default:
		return costShare(h, h.Cost, cost)
	}
}

// Hint is what stands at the end of a line.
func Hint(h *heat.Heat, l *heat.Line) string {
	if l.Gone {
		return ""
	}
	hint := figure(h, l)
	if cost := h.LineCost(l); isSampled(h) && cost > 0 {
		hint = join(hint, Short(cost, h.Metric.Unit), when(l.Inclusive > cost, "Σ"+costShare(h, heat.Inclusive, l.Inclusive)))
	}
	if h.Change(l.Base).IsReal() {
		hint += " " + LineChange(h, l)
	}
	return hint + caveats(l.Stale, l.Shared)
}

// Diagnostic is a hint with the line's share and where that goes, for editors that cannot tint a line.
func Diagnostic(h *heat.Heat, l *heat.Line) string {
	return join(Hint(h, l), when(!isSampled(h), Percent(h.Share(h.LineCost(l)))), SpentIn(h, l))
}

// Only names an active filter, for text that is shown beside the counts. It returns "" for none.
func Only(filter symbolized.Filter) string { return prefixed("only ", Label(filter.String())) }

// WithFilter adds an active filter to a lens or a diagnostic.
func WithFilter(text string, filter symbolized.Filter) string { return join(text, Only(filter)) }

// Lens sums up the functions that are declared on one line, such as a template's instances.
func Lens(h *heat.Heat, functions []*heat.Function) string {
	sum, instances := sumFunctions(functions)
	kind := costFor(h, sum)
	cost := kind.OfFunction(sum)
	share, amount := costShare(h, kind, cost), when(isSampled(h) && cost > 0, Short(cost, h.Metric.Unit))
	callees := withCallees(h, sum, cost)
	if len(functions) > 1 && isSampled(h) { // the inclusive cost is that of the heaviest alone
		callees = AtLeast(callees)
		if kind == heat.Inclusive {
			share = AtLeast(share)
		}
	}
	if sum.Partial {
		share = "not instrumented"
	}
	// Do not say "0 calls" of a function that ran: sampling easily misses the only call of one that runs for long.
	calls := when(sum.HasEntries && (sum.Entries > 0 || sum.Weight == 0), when(sum.Partial, "≥")+Plural(sum.Entries, "call"))
	lens := join(calls, share+when(isSampled(h), " "+string(kind)), amount, noLine(h, sum))
	if instances > 1 {
		lens = join(lens, fmt.Sprintf("%d instances", instances))
	} else {
		lens = join(lens, callees, when(sum.Inlined, "inlined"))
	}
	if fn := functions[0]; instances == 1 && h.Change(fn.Base).IsReal() {
		lens = join(lens, FunctionChange(h, fn)+" from the baseline")
	}
	return lens + caveats(sum.Stale, sum.Shared)
}

// sumFunctions also returns how many different functions there are. A function and its inlined copies are one.
func sumFunctions(functions []*heat.Function) (sum *heat.Function, instances int) {
	sum = &heat.Function{HasEntries: true, Inlined: true}
	symbols := map[string]bool{}
	for _, fn := range functions {
		if !fn.Inlined || !symbols[fn.Mangled] {
			instances++
		}
		symbols[fn.Mangled] = true
		saturate.Grow(&sum.Entries, fn.Entries)
		saturate.Grow(&sum.Weight, fn.Weight)
		saturate.Grow(&sum.Own, fn.Own)
		saturate.Grow(&sum.OwnNoLine, fn.OwnNoLine)
		sum.Inclusive = max(sum.Inclusive, fn.Inclusive) // they may call each other, so these do not add up
		sum.HasEntries, sum.Inlined = sum.HasEntries && fn.HasEntries, sum.Inlined && fn.Inlined
		sum.Stale, sum.Shared = sum.Stale || fn.Stale, sum.Shared || fn.Shared
		sum.Partial, sum.IsOwn = sum.Partial || fn.Partial, sum.IsOwn || fn.IsOwn
	}
	return sum, instances
}

// costFor returns the cost to show of a function. A library's has no own cost, so it shows its self cost.
func costFor(h *heat.Heat, fn *heat.Function) heat.Cost {
	if h.Cost == "" || h.Cost == heat.Own && !fn.IsOwn {
		return heat.Self
	}
	return h.Cost
}

func noLine(h *heat.Heat, fn *heat.Function) string {
	return when(fn.OwnNoLine > 0, Percent(h.Share(fn.OwnNoLine))+" on no line")
}

// withCallees gives a function's cost with that of the functions in and below it, if that is more than the cost shown.
func withCallees(h *heat.Heat, fn *heat.Function, shown uint64) string {
	if !isSampled(h) {
		return when(fn.Weight > shown, Percent(h.Share(fn.Weight))+" with inlined functions")
	}
	inclusive := heat.Inclusive.OfFunction(fn)
	return when(inclusive > shown, costShare(h, heat.Inclusive, inclusive)+" with callees")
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
