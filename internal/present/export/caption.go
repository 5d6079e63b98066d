package export

import (
	"strings"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace"
)

// title says what was counted, and under which filter.
func title(s *workspace.Snapshot) string {
	h := s.Heat
	parts := []string{workspace.ShortName(s.Profiles...), wording.Short(h.Total, h.Metric.Unit) + " " + wording.WeightName(h.Metric)}
	if !s.Filter.IsZero() {
		parts = append(parts, "only "+s.Filter.String())
	}
	return wording.Plain(strings.Join(parts, " · "))
}

// notes returns what a reader has to know in order to trust the stacks. An export travels without its warnings.
func notes(s *workspace.Snapshot) []string {
	h, notes := s.Heat, []string{}
	for _, p := range []*problem.Problem{s.Cause(), s.NoMatch} {
		if p != nil {
			notes = append(notes, wording.Plain(p.Message+". "+p.Cure))
		}
	}
	if stale := h.StaleCost(); stale > 0 {
		notes = append(notes, wording.Percent(h.Share(stale))+" was counted in another version of the code. Rebuild and profile again.")
	}
	const cure = " hotlens record takes whole stacks."
	switch {
	case h.Metric.Basis != symbolized.Samples || h.Stacks.Absent:
		notes = append(notes, "The profile has no call stacks, so each function stands alone, with the calls that were inlined into it."+cure)
	case h.IsLowerBound(heat.Inclusive):
		notes = append(notes, wording.Percent(h.Share(h.Stacks.Incomplete))+" of the stacks lack their outer callers, so a caller's share may be too low."+cure)
	}
	return notes
}
