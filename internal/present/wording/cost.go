package wording

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

func isSampled(h *heat.Heat) bool { return h.Metric.Basis == symbolized.Samples }

// boundMark returns the mark for a cost that missing callers may make too low, or "".
func boundMark(h *heat.Heat, cost heat.Cost) string { return when(h.IsLowerBound(cost), "≥") }

// costShare writes a weight of some cost as a share, marked if that is a lower bound.
func costShare(h *heat.Heat, cost heat.Cost, weight uint64) string {
	share := Percent(h.Share(weight))
	if weight == 0 || weight >= h.Total || strings.ContainsAny(share, "<>") {
		return share
	}
	return boundMark(h, cost) + share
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

// PartName names some weight by its function's short name, with its library, or else by why it has none.
func PartName(shortName string, part heat.Part, isOwn bool) string {
	switch {
	case shortName != "" && isOwn:
		return shortName
	case shortName != "":
		return InLibrary(shortName, part.Module)
	case part.Reason == heat.IncompleteStack:
		return "library code whose callers are missing"
	case part.Module != "" && part.Reason != symbolized.Kernel && part.Reason != symbolized.Stub:
		return "code in " + cmp.Or(Library(part.Module), path.Base(part.Module))
	}
	meaning, _ := part.Reason.Explain()
	return cmp.Or(meaning, "unnamed code")
}

// A NamedWeight is weight under a name for people.
type NamedWeight struct {
	Name     string
	IsSymbol bool
	Weight   uint64
}

// NameParts names parts, heaviest first. Instances of one template are one thing to a reader, so they are added up.
func NameParts(parts []heat.Part) (named []NamedWeight) {
	index := map[string]int{}
	for _, part := range parts {
		name := PartName(symname.Short(part.Symbol), part, false)
		if _, known := index[name]; !known {
			index[name], named = len(named), append(named, NamedWeight{Name: name, IsSymbol: part.Symbol != ""})
		}
		saturate.Grow(&named[index[name]].Weight, part.Weight)
	}
	slices.SortStableFunc(named, func(a, b NamedWeight) int { return cmp.Compare(b.Weight, a.Weight) })
	return named
}

// spentIn says where most of a line's own cost goes, such as "operator+ 15.0%, map::operator[] 7.0%".
// It returns "" if all of it is in the line's own instructions.
func spentIn(h *heat.Heat, l *heat.Line, most int, quote func(symbol string) string) string {
	const longestName = 48
	parts, itself := NameParts(l.OwnIn), l.Own
	if len(parts) == 0 {
		return ""
	}
	for _, part := range parts {
		itself = saturate.Sub(itself, part.Weight)
	}
	if itself > 0 {
		i, _ := slices.BinarySearchFunc(parts, itself, func(p NamedWeight, weight uint64) int { return cmp.Compare(weight, p.Weight) })
		parts = slices.Insert(parts, i, NamedWeight{Name: "the line itself", Weight: itself})
	}
	var words []string
	rest := l.Own
	for _, part := range parts[:min(len(parts), most)] {
		name := CutMiddle(part.Name, longestName)
		if part.IsSymbol || strings.HasPrefix(name, "code in ") {
			name = quote(name)
		}
		words, rest = append(words, name+" "+Percent(h.Share(part.Weight))), saturate.Sub(rest, part.Weight)
	}
	if rest > 0 {
		words = append(words, "others "+Percent(h.Share(rest)))
	}
	return strings.Join(words, ", ")
}

// SpentIn is a short account of the library code that a line's cost is in, for a row or a diagnostic. It may be "".
func SpentIn(h *heat.Heat, l *heat.Line) string {
	return when(h.Cost != heat.Self, spentIn(h, l, 2, Plain))
}
