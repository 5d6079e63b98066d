package compare

import (
	"slices"

	"github.com/hotlens/hotlens/internal/model/heat"
)

const (
	// maxLineSlowdown is about the most that other work on a machine slows one line: code that keeps a core's
	// units full gets half of a core that it shares. The other lines cannot vouch for the machine, since
	// code that waits for each result barely slows at the same time.
	maxLineSlowdown = 2
	// minRuns is how many runs the two sides need together for their spread to show how the machine's speed varies.
	minRuns = 3
)

// needsMoreRuns reports whether the costs depend on the machine's speed, and the runs are too few to show how that varies.
func (j judge) needsMoreRuns() bool {
	sampled := j.base.sampleWeight > 0 || j.current.sampleWeight > 0
	return sampled && dependsOnSpeed(j.base.Heat.Metric) && len(j.base.perRun)+len(j.current.perRun) < minRuns
}

// doubtSmallChanges takes back each verdict that a change of the machine's speed can explain.
// The total keeps its verdict if most of its change is on lines that keep theirs.
func (c *comparison) doubtSmallChanges() {
	for _, p := range slices.Concat(c.lines, c.functions) {
		for _, cost := range allCosts() {
			doubtIfSmall(p.base.Changes.Of(cost))
		}
	}
	h := c.current.Heat
	cost := heat.Self
	if h.HasOwn() {
		cost = heat.Own
	}
	explained := verdictSize(*h.Comparison.Deleted.Of(cost))
	for _, p := range c.lines {
		explained += verdictSize(*p.base.Changes.Of(cost))
	}
	if total := &h.Comparison.Total; total.IsReal() && explained/verdictSize(*total) < 0.5 {
		doubtIfSmall(total)
	}
}

func doubtIfSmall(c *heat.Change) {
	if c.IsReal() && max(c.Before, c.After)/maxLineSlowdown < min(c.Before, c.After) {
		c.Trend, c.Unsure, c.NeedsRuns = heat.Same, true, true
	}
}

// verdictSize returns by how much a cost grew, or 0 if its change has no verdict.
func verdictSize(c heat.Change) float64 {
	if !c.IsReal() {
		return 0
	}
	return float64(c.After) - float64(c.Before)
}
