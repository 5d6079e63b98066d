package compare

import (
	"cmp"
	"math"
	"slices"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

const (
	// drift is the factor by which a machine's speed may differ between two sides, though the runs of each are steady.
	drift = 1.1
	// maxSlowdown is the most that other work on a machine slows a program. Sharing a core with another thread does about this.
	maxSlowdown = 1.7
	// paceDeviations is how many standard errors of the totals a machine's speed may differ by between the two sides.
	paceDeviations = 3
	// minPaceSamples is how many samples a run must have on a line for the line to say anything about that run's pace.
	minPaceSamples = 5
)

// A pace says how much slower or faster whole runs went than others. A busy machine slows
// all lines alike, and a change to the code seldom does, so the typical line gives the pace.
type pace struct {
	references    []reference
	typical       float64   // the typical line's cost, over what it was in the baseline
	base, current []float64 // the typical line's cost in each run, over its mean on that side
	variance      float64   // of those, from sampling

	drift    float64 // the factor that the machine explains even if the runs are steady
	reach    float64 // the largest factor that it can explain
	measured bool    // a side has several runs, whose spread gave the reach
	common   bool    // nearly all lines changed in one direction, the typical one by more than drift
	suspect  bool    // that is just how a change in the machine's speed would look
}

// A reference is a line that has enough samples on both sides to give a pace.
type reference struct {
	before, after series
	precision     float64 // the inverse of the relative sampling error of its ratio
}

func (r reference) ratio() float64 { return r.after.mean / r.before.mean }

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
	p := pace{references: references, drift: 1}
	for run := range base.perRun {
		p.base = append(p.base, typicalOf(references, func(r reference) float64 { return r.before.values[run] / r.before.mean }))
	}
	for run := range current.perRun {
		p.current = append(p.current, typicalOf(references, func(r reference) float64 { return r.after.values[run] / r.after.mean }))
	}
	p.typical = typicalOf(references, func(r reference) float64 {
		return r.after.dividedBy(p.current).mean / r.before.dividedBy(p.base).mean
	})
	var information float64
	for _, r := range references {
		information += 2 * square(r.precision) // about its number of samples in a run
	}
	p.variance = math.Pi / 2 / max(information, 1) // a median varies by that much more than a mean
	var squares, freedom float64
	for _, s := range []*side{base, current} {
		if total := s.series(s.totalAmount(), self); total.values != nil && total.mean > 0 {
			for _, value := range total.values {
				squares += square(value/total.mean - 1)
			}
			freedom += total.runs - 1
		}
	}
	p.measured = freedom > 0
	if dependsOnSpeed(base.Heat.Metric) {
		p.drift = drift
	}
	p.reach = p.drift
	if p.measured {
		standardError := math.Sqrt(squares / freedom * (1/float64(base.runs) + 1/float64(current.runs)))
		p.reach = max(math.Exp(paceDeviations*standardError), p.drift)
	}
	size := max(p.typical, 1/p.typical)
	p.common = size > drift && p.movedTogether()
	if p.suspect = p.common && p.drift > 1 && size <= maxSlowdown && isSpreadOut(base.Heat); p.suspect {
		p.reach = maxSlowdown
	}
	return p
}

// dependsOnSpeed reports whether a metric grows on a slower machine, as time does and allocations do not.
func dependsOnSpeed(m symbolized.Metric) bool { return m.IsCPUTime() || m.Unit == "nanoseconds" }

// movedTogether reports whether nearly all the references changed in the typical line's direction.
// They need not agree on how much, since a busy machine slows some kinds of code more than others.
func (p pace) movedTogether() bool {
	const minLines, nearlyAll = 3, 0.75
	way := direction(p.typical-1, 0)
	return len(p.references) >= minLines && p.part(func(r reference) bool { return direction(r.ratio()-1, minChange) == way }) >= nearlyAll
}

// isSpreadOut reports whether the cost is in several functions. The lines of one may be the very loop that was changed.
func isSpreadOut(h *heat.Heat) bool {
	const nearlyAll = 0.9
	return len(h.Functions) > 0 && h.Share(h.Functions[0].Weight) < nearlyAll
}

// part returns the part of the references for which something holds.
func (p pace) part(holds func(reference) bool) float64 {
	var all, some float64
	for _, r := range p.references {
		if all += r.precision; holds(r) {
			some += r.precision
		}
	}
	return some / max(all, 1)
}

// singlesOut reports whether a line whose cost changed by some ratio is the one that changed, and the typical
// line the one that kept pace. It may be the other way round if it moved less and many lines are like it.
func (p pace) singlesOut(ratio float64) bool {
	distance := func(a, b float64) float64 { return math.Abs(math.Log(a / b)) }
	like := p.part(func(r reference) bool { return distance(r.ratio(), ratio) < distance(r.ratio(), p.typical) })
	return distance(ratio, 1)*(1-like) >= distance(p.typical, 1)*like
}

// factor returns the part of the typical line's change that the machine can explain.
func (p pace) factor() float64 { return min(max(p.typical, 1/p.reach), p.reach) }

// steadyFactor returns the part of a change in one direction that drift explains.
func (p pace) steadyFactor(trend heat.Trend) float64 {
	if trend == heat.Better {
		return min(max(p.typical, 1/p.drift), 1)
	}
	return min(max(p.typical, 1), p.drift)
}
