package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// A Subject is all that is known of one line of source.
type Subject struct {
	heat.Position
	Counts    *heat.Line       // nil if its count is not known
	Unknown   bool             // it has code, but no known count
	Functions []*heat.Function // those declared on it, hottest first
	Uncounted *heat.Line       // its own cost, if it has one without a count
	Filter    symbolized.Filter
}

// FunctionsInHover is how many of the functions that a line declares its hover describes.
const FunctionsInHover = 3

// Hover describes a line, or returns "" if the profile says nothing of it.
func Hover(h *heat.Heat, s Subject, style Style) string {
	p := &page{Style: style, heat: h, here: s.Path}
	var record heat.Position
	if l := s.Counts; l != nil {
		p.line(l)
		record = l.Record
	} else if s.Unknown && len(s.Functions) == 0 {
		p.paragraph(p.strong("No count"), "this line has code, but the profile does not tell how often it ran")
	}
	if l := s.Uncounted; l != nil && h.Cost == heat.Own {
		p.paragraph(p.strong(p.share(l.Own))+" of the profile", "in the library code that was inlined here", when(l.Stale, p.staleness()))
		p.spentIn(l)
		p.remarks(l)
	}
	for i, fn := range s.Functions {
		if i == FunctionsInHover {
			p.paragraph(fmt.Sprintf("And %d more declared here", len(s.Functions)-i))
			break
		}
		p.function(fn, s.Counts == nil)
		record = cmp.Or(record, fn.Record)
	}
	p.pairing(s.Counts.CurrentTiming())
	if s.Counts != nil || len(s.Functions) > 0 {
		p.paragraph(p.provenance(), when(!s.Filter.IsZero(), "only "+p.code(s.Filter.String())), p.place(record))
	}
	return p.String()
}

func (p *page) line(l *heat.Line) {
	const maxBranches = 3
	p.paragraph(p.headline(l))
	p.timing(l.CurrentTiming())
	p.spentIn(l)
	p.remarks(l)
	if isSampled(p.heat) && !l.Gone {
		p.otherCosts(p.lineCost(l), p.isOwn(l.Path), func(c heat.Cost) uint64 { return c.OfLine(l) })
	}
	if l.Base != nil {
		p.lineBaseline(l)
	}
	p.paragraph(when(l.Derived, "Derived: the line's only code is an inlined call, and this is how often that was entered."))
	p.paragraph(when(l.Shared, "Shared: this machine code also serves other source, and the count covers both."))
	p.paragraph(when(l.Partial, "At least: the line has code in a function that BOLT did not instrument."))
	if l.Cold {
		p.cold(l.ColdWeight, l.Weight)
	}
	for i, b := range l.Branches {
		if i == maxBranches {
			p.paragraph(fmt.Sprintf("And %d more on this line", len(l.Branches)-i))
			break
		}
		p.branch(l.Position, b)
	}
	calls := l.Calls
	if isSampled(p.heat) && len(l.OwnIn) > 0 { // the libraries' functions have been named above
		calls = slices.DeleteFunc(slices.Clone(calls), func(c heat.Call) bool { return !p.isOwn(c.At.Path) })
	}
	list(p, p.strong("Calls"), calls, p.call)
	if len(l.Copies) > 1 || slices.ContainsFunc(l.Copies, inlined) {
		list(p, p.strong("Copies"), l.Copies, p.copy)
	}
	list(p, p.strong("Data touched"), l.Accesses, p.access)
}

func (p *page) headline(l *heat.Line) string {
	stale := when(l.Stale, p.staleness())
	switch kind := p.lineCost(l); {
	case l.Gone:
		return p.strong("No count") + " in this profile"
	case isSampled(p.heat):
		cost := kind.OfLine(l)
		return join(p.strong(costShare(p.heat, kind, cost)), p.amount(cost)+" of "+p.code(p.heat.Metric.Name), string(kind)+" cost", stale)
	case l.Count == 0:
		return join(p.strong("0 executions"), "never ran", stale)
	default:
		cost := kind.OfLine(l)
		return join(p.strong(Plural(l.Count, "execution")), when(!l.Derived || cost > 0, p.share(cost)+" of the profile"), stale)
	}
}

// lineCost returns the cost that leads a line's hover: the one in force, unless the line has none of it.
func (p *page) lineCost(l *heat.Line) heat.Cost {
	switch {
	case p.heat.LineCost(l) > 0:
		return cmp.Or(p.heat.Cost, heat.Self)
	case l.Inclusive > 0:
		return heat.Inclusive
	}
	return heat.Self
}

// otherCosts gives the costs that differ from the one shown, and explains a lower bound.
func (p *page) otherCosts(shown heat.Cost, isOwn bool, of func(heat.Cost) uint64) {
	var others []string
	for _, kind := range []heat.Cost{heat.Own, heat.Self, heat.Inclusive} {
		if cost := of(kind); cost != of(shown) && (isOwn || kind != heat.Own) {
			others = append(others, string(kind)+" "+costShare(p.heat, kind, cost))
		}
	}
	p.paragraph(prefixed("Other costs: ", join(others...)))
	p.paragraph(when(p.heat.IsLowerBound(shown), "At least: the profile lacks callers, so this may be too low."))
}

func (p *page) staleness() string {
	return p.strong("stale") + ": counted on another version of this code"
}

func (p *page) cold(coldWeight, weight uint64) {
	switch {
	case coldWeight == 0:
		p.paragraph("BOLT moved code of this line to a cold fragment.")
	case coldWeight >= weight:
		p.paragraph("BOLT moved this code to a cold fragment, yet it ran.")
	default:
		p.paragraph("BOLT moved some of this code to a cold fragment, which has " + fraction(coldWeight, weight) + " of its cost.")
	}
}

func (p *page) branch(from heat.Position, b heat.Branch) {
	var total uint64
	for _, way := range b.Ways {
		saturate.Grow(&total, way.Count)
	}
	if total == 0 {
		return
	}
	mispredicted := "mispredicted " + fraction(b.Mispredicted, total) + " (" + Digits(b.Mispredicted) + ")"
	list(p, join(p.strong("Branch"), when(b.Mispredicted > 0, mispredicted)), b.Ways, func(way heat.Way) string {
		verb := "fell through"
		if way.Taken {
			verb = "jumped"
		}
		where := prefixed(" to ", p.place(way.To))
		if way.To == from {
			where = " within this line"
		}
		return fraction(way.Count, total) + " (" + Digits(way.Count) + ") " + verb + where
	})
}

// times writes a number of calls or executions, or for samples their share.
func (p *page) times(n uint64) string {
	if p.heat.Metric.Basis == symbolized.Samples {
		return p.share(n)
	}
	return Digits(n) + "×"
}

func (p *page) name(name, otherwise string) string {
	if name == "" {
		return otherwise
	}
	return p.code(name)
}

func (p *page) call(c heat.Call) string {
	name := p.name(symname.Short(c.Symbol), "code outside the profiled binaries")
	return join(p.times(c.Count)+" "+name+when(c.Inlined, ", inlined"), p.ownPlace(c.At))
}

func inlined(c heat.Copy) bool { return c.InlinedAt != heat.Position{} }

func (p *page) copy(c heat.Copy) string {
	where := " in "
	if inlined(c) {
		where = " inlined into "
	}
	return join(p.times(c.Count)+where+p.name(symname.Short(c.Symbol), "unnamed code"), p.ownPlace(c.InlinedAt))
}

func (p *page) access(a heat.Access) string {
	return Digits(a.Count) + "× " + p.name(a.Name, "the heap or the stack")
}

// function describes fn. Unless it leads the hover, it avoids the word "stale", which would seem to be about the line's count above.
func (p *page) function(fn *heat.Function, leads bool) {
	state := when(fn.Stale, "its code has changed since")
	if fn.Stale && leads {
		state = p.staleness()
	}
	kind := costFor(p.heat, fn)
	cost := kind.OfFunction(fn)
	figures := join(when(fn.HasEntries, when(fn.Partial, "≥")+Plural(fn.Entries, "call")), costShare(p.heat, kind, cost), when(isSampled(p.heat), p.amount(cost)))
	p.paragraph(p.strong(figures)+" in "+p.code(fn.FullName())+when(fn.Inlined, ", where it was inlined"),
		when(isSampled(p.heat), string(kind)+" cost"), withCallees(p.heat, fn, cost), when(fn.Shared, "shared with other functions"), state)
	p.paragraph(when(fn.OwnNoLine > 0, p.share(fn.OwnNoLine)+" is in instructions of this function that the compiler gave no line."))
	p.paragraph(when(fn.Partial, "BOLT did not instrument this function, so most of its cost is unknown."))
	if fn.Base != nil {
		p.functionBaseline(fn)
	}
	p.paragraph(when(fn.UnoptimizedWeight > 0, "BOLT left this function unoptimized, as it does one that its profile lacks."))
	if fn.ColdWeight > 0 {
		p.cold(fn.ColdWeight, fn.Weight)
	}
	list(p, p.strong("Called from"), fn.Callers, p.call)
}

// provenance says how far the counts can be trusted.
func (p *page) provenance() string {
	if method := Method(p.heat.Metric); method != "" {
		return strings.ToUpper(method[:1]) + method[1:]
	}
	sampled := when(p.heat.Samples > 0, Plural(p.heat.Samples, "sample"))
	switch metric := p.heat.Metric; metric.Basis {
	case symbolized.Counted:
		return "From instrumentation"
	case symbolized.Probes:
		return "From pseudo-probes"
	case symbolized.Branches:
		return "From branch records" + when(metric.Event != "", " taken on "+p.code(metric.Event)) + when(sampled != "", ", so relative")
	}
	return "From a profile of " + cmp.Or(sampled, "samples")
}
