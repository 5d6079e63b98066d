package compare

import (
	"cmp"
	"math"
	"slices"

	"github.com/hotlens/hotlens/internal/model/heat"
)

const (
	// drift is the factor by which a machine's speed may differ between two recordings without the runs of either showing it.
	drift = 1.1
	// paceDeviations is how many standard errors of the totals a machine's speed may differ by between the two sides.
	paceDeviations = 3
	// minPaceSamples is how many samples a run must have on a line for the line to say anything about that run's pace.
	minPaceSamples = 5
)

// A pace says how much slower or faster whole runs went than others. A busy machine slows
// all lines alike, and a change to the code seldom does, so the typical line gives the pace.
type pace struct {
	typical       float64   // the typical line's cost, over what it was in the baseline
	reach         float64   // the largest factor that the machine can explain
	measured      bool      // a side has several runs, which gave the reach
	base, current []float64 // the typical line's cost in each run, over its mean on that side
}

// A reference is a line that has enough samples on both sides to give a pace.
type reference struct {
	before, after series
	precision     float64 // the inverse of the relative sampling error of its ratio
}

func referencesOf(lines []pair, base, current *side) (references []reference) {
	cost := self
	if base.Heat.HasOwn() && current.Heat.HasOwn() {
		cost = own // it stays on its line when the compiler inlines otherwise
	}
	for _, p := range lines {
		if p.was.sum[cost] == 0 || p.now.sum[cost] == 0 {
			continue
		}
		before, after := base.series(p.was, cost), current.series(p.now, cost)
		// Each of these is one over a number of samples.
		x, y := before.sampling/square(before.mean), after.sampling/square(after.mean)
		if max(x, y) <= 1.0/minPaceSamples {
			references = append(references, reference{before, after, 1 / math.Sqrt(x+y+square(assumedSpread))})
		}
	}
	return references
}

// typicalOf returns the median of some ratio of the references, in which the more precise count for more. With none it is 1.
func typicalOf(references []reference, ratio func(reference) float64) float64 {
	references = slices.Clone(references)
	slices.SortFunc(references, func(a, b reference) int { return cmp.Compare(ratio(a), ratio(b)) })
	var half float64
	for _, r := range references {
		half += r.precision / 2
	}
	for _, r := range references {
		if half -= r.precision; half <= 0 {
			return cmp.Or(ratio(r), 1)
		}
	}
	return 1
}

func paceOf(references []reference, base, current *side) pace {
	var p pace
	for run := range base.perRun {
		p.base = append(p.base, typicalOf(references, func(r reference) float64 { return r.before.values[run] / r.before.mean }))
	}
	for run := range current.perRun {
		p.current = append(p.current, typicalOf(references, func(r reference) float64 { return r.after.values[run] / r.after.mean }))
	}
	p.typical = typicalOf(references, func(r reference) float64 {
		return r.after.dividedBy(p.current).mean / r.before.dividedBy(p.base).mean
	})
	var squares, freedom float64
	for _, s := range []*side{base, current} {
		if total := s.series(s.totalAmount(), self); total.values != nil && total.mean > 0 {
			for _, value := range total.values {
				squares += square(value/total.mean - 1)
			}
			freedom += total.runs - 1
		}
	}
	p.reach, p.measured = drift, freedom > 0
	if p.measured {
		standardError := math.Sqrt(squares / freedom * (1/float64(base.runs) + 1/float64(current.runs)))
		p.reach = max(math.Exp(paceDeviations*standardError), drift)
	}
	return p
}

// factor returns the part of the typical line's change that the machine can explain.
func (p pace) factor() float64 { return min(max(p.typical, 1/p.reach), p.reach) }

// steadyFactor returns the part of a change in one direction that drift explains.
func (p pace) steadyFactor(trend heat.Trend) float64 {
	if trend == heat.Better {
		return min(max(p.typical, 1/drift), 1)
	}
	return min(max(p.typical, 1), drift)
}
