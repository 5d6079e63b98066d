package report

import (
	"io"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/workspace"
)

// DiffJSON is JSON with what the baseline says beside each count.
func DiffJSON(w io.Writer, s *workspace.Snapshot) error {
	return document{jsonWriter: newJSONWriter(w), snapshot: s, withBase: true}.writeAll()
}

// trendCost is the cost that trends follow. Programs that choose none expect self cost.
func (d document) trendCost() heat.Cost {
	if !d.costChosen() {
		return heat.Self
	}
	return d.snapshot.Heat.Cost
}

// lists reports whether a line or function belongs in the document. One that
// is gone does if the baseline has a count for it, or any of the cost that trends follow.
func (d document) lists(gone bool, base *heat.Base) bool {
	return !gone || d.withBase && (base.Count > 0 || base.Weight > 0 || base.Changes.Of(d.trendCost()).Before > 0 && d.trendCost() != heat.Self)
}

func (d document) baseSummary() {
	h := d.snapshot.Heat
	d.number("baseTotal", h.BaseTotal)
	d.numberIfAny("baseElapsed", uint64(h.Comparison.BaseElapsed))
	d.number("runs", uint64(h.Comparison.Runs))
	d.number("baseRuns", uint64(h.Comparison.BaseRuns))
}

// change writes what lines and functions have in common.
func (d document) change(base *heat.Base) {
	d.numberIfAny("baseOwn", base.Own)
	if d.snapshot.Heat.Metric.Basis == symbolized.Samples {
		d.numberIfAny("baseInclusive", base.Inclusive)
	}
	c := base.Changes.Of(d.trendCost())
	d.textIfAny("trend", string(c.Trend))
	d.flag("unsure", c.Unsure)
	d.flag("needsRuns", c.NeedsRuns)
}
