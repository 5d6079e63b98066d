package wording

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

func isSampled(h *heat.Heat) bool { return h.Metric.Basis == symbolized.Samples }

// boundMark returns the mark for a cost that missing callers may make too low, or "".
func boundMark(h *heat.Heat, cost heat.Cost) string { return when(h.IsLowerBound(cost), "≥") }

// costShare writes a weight of some cost as a share, marked if that is a lower bound.
func costShare(h *heat.Heat, cost heat.Cost, weight uint64) string {
	share := Percent(h.Share(weight))
	if weight == 0 || !h.IsLowerBound(cost) {
		return share
	}
	return AtLeast(share)
}

// MarkedShare writes a weight of the cost in force as a share, marked if it is stale or a lower bound.
func MarkedShare(h *heat.Heat, weight uint64, stale bool) string {
	return when(stale, staleMark) + costShare(h, h.Cost, weight)
}

// CallDetail says how much goes through a call: its share of the samples, or how often it was made.
func CallDetail(h *heat.Heat, weight uint64, inlined, stale bool) string {
	figure := Plural(weight, "call")
	if isSampled(h) {
		figure = join(costShare(h, heat.Inclusive, weight), Short(weight, h.Metric.Unit))
	}
	return join(figure, when(inlined, "inlined")) + caveats(stale, false)
}

// spentIn is Breakdown at the length that suits a hover, with the line's own instructions among the parts.
func (p *page) spentIn(l *heat.Line) {
	const maxParts, longestName = 5, 60
	parts, itself := OwnIn(l), l.Own
	if len(parts) == 0 || !isSampled(p.heat) && p.heat.Cost != heat.Own {
		return
	}
	for i, part := range parts {
		parts[i].Name, itself = p.code(CutMiddle(part.Name, longestName)), saturate.Sub(itself, part.Weight)
	}
	if itself > 0 {
		parts = append(parts, NamedPart{Name: "the line itself", Weight: itself})
		slices.SortStableFunc(parts, func(a, b NamedPart) int { return cmp.Compare(b.Weight, a.Weight) })
	}
	var phrases []string
	rest := l.Own
	for _, part := range parts[:min(len(parts), maxParts)] {
		phrases, rest = append(phrases, part.Name+" "+p.share(part.Weight)), saturate.Sub(rest, part.Weight)
	}
	p.paragraph("Spent in " + strings.Join(phrases, ", ") + when(rest > 0, ", others "+p.share(rest)))
}

// SpentIn is Breakdown for a row or a diagnostic. By self cost a line has no library code to account for.
func SpentIn(h *heat.Heat, l *heat.Line) string {
	return when(h.Cost != heat.Self, Plain(Breakdown(h, l)))
}
