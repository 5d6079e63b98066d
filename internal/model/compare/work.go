package compare

import (
	"slices"

	"github.com/hotlens/hotlens/internal/model/heat"
)

// isTimedBenchmark reports whether the sides may be of a Go benchmark that ran for a
// time, and so for more iterations the faster it was. No profile records their number.
func (c *comparison) isTimedBenchmark() bool {
	if !c.current.Heat.Comparison.Benchmark {
		return false
	}
	cost := heat.Self
	if c.current.Heat.HasOwn() {
		cost = heat.Own
	}
	total := c.current.Heat.Comparison.Total
	var changed, unchanged uint64
	for _, p := range c.lines {
		change := p.base.Changes.Of(cost)
		switch {
		case !change.IsReal():
			if relativeSize(*change) < relativeSize(total)/2 {
				unchanged += change.Before
			}
		case change.Trend != direction(float64(total.After)-float64(total.Before), minChange*float64(total.Before)):
			return true // other lines took up what this one saved
		default:
			changed += change.Size()
		}
	}
	// With a fixed time, the CPU time stays and allocations all grow alike. With
	// fixed iterations the time follows the change, and some allocations stay.
	const minUnchanged = 20 // a twentieth of the total
	return changed > 0 && !c.current.Heat.Metric.IsCPUTime() && unchanged < total.Before/minUnchanged
}

// relativeSize returns the size of a change as a part of what the cost was before.
func relativeSize(c heat.Change) float64 { return float64(c.Size()) / float64(max(c.Before, 1)) }

// doubtGrowth takes back each verdict of worse.
func (c *comparison) doubtGrowth() {
	for _, p := range slices.Concat(c.lines, c.functions) {
		for _, cost := range allCosts() {
			doubt(p.base.Changes.Of(cost), heat.Worse)
		}
	}
	doubt(&c.current.Heat.Comparison.Total, heat.Worse)
}

// doubt takes back a verdict.
func doubt(c *heat.Change, verdict heat.Trend) {
	if c.Trend == verdict {
		c.Trend, c.Unsure = heat.Same, true
	}
}
