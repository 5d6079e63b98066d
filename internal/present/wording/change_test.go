package wording

import (
	"testing"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

func TestTotalVerdictGivesNoFigureForNoise(t *testing.T) {
	for _, c := range []struct {
		basis  symbolized.Basis
		trend  heat.Trend
		unsure bool
		want   string
	}{
		{symbolized.Samples, heat.Better, false, "total −40.0%"},
		{symbolized.Samples, heat.Same, true, "total maybe −40.0%"},
		{symbolized.Samples, heat.Same, false, "total within noise"},
		{symbolized.Branches, heat.Better, false, ""},
	} {
		h := &heat.Heat{Metric: symbolized.Metric{Basis: c.basis}}
		h.Comparison.Total = heat.Change{Before: 1000, After: 600, Trend: c.trend, Unsure: c.unsure}
		if got := TotalVerdict(h); got != c.want {
			t.Errorf("%+v gives %q", c, got)
		}
	}
}
