package workspace

import (
	"slices"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/model/compare"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/workspace/config"
)

// Choose is Configure for settings that differ only in their profiles, metric or baseline.
// If the latest snapshot has all that they name, it keeps them for later loads and starts none.
func (l *Live) Choose(chosen config.Settings) {
	l.mu.Lock()
	s, before := l.Snapshot(), l.request.Settings
	if s != nil && s.Failure == nil && !l.wanted && l.cancel == nil &&
		(slices.Equal(chosen.Profiles, before.Profiles) || slices.Equal(chosen.Profiles, s.Profiles)) &&
		(chosen.Metric == before.Metric || chosen.Metric == s.Heat.Metric.Name) &&
		(chosen.Baseline == before.Baseline || s.hasBaseline(chosen.Baseline)) {
		l.request.Settings = chosen
	}
	l.mu.Unlock()
	l.Configure(chosen)
}

func (s *Snapshot) hasBaseline(baseline string) bool {
	return baseline == config.NoBaseline || baseline == config.PreviousProfile && s.earlier.heat != nil ||
		baseline != "" && baseline == s.Settings.Baseline
}

// WithBaseline returns s compared with nothing, or with the previous profile, and reads
// no file. Any other baseline takes a load, so for those it returns s.
func (s *Snapshot) WithBaseline(baseline string) *Snapshot {
	if baseline == s.Settings.Baseline || !s.hasBaseline(baseline) || s.current.heat == nil {
		return s
	}
	other := *s
	other.Settings.Baseline, other.Heat, other.Baseline, other.BaseFailure = baseline, s.current.heat, nil, nil
	other.Profile, other.base = s.current.profile, loaded{}
	other.Filter, other.filtered = symbolized.Filter{}, loaded{}
	other.Warnings = slices.DeleteFunc(slices.Clone(s.Warnings), func(w problem.Problem) bool { return IsAboutBaseline(w) || isAboutComparison(w) })
	if base := s.earlier; baseline == config.PreviousProfile && base.heat != nil {
		if err := compare.Check(base.heat.Metric, other.Heat.Metric); err != nil {
			other.BaseFailure = new(inBaseline(problem.From(err)))
			other.Warnings = slices.Insert(other.Warnings, 0, *other.BaseFailure)
		} else {
			other.Baseline, other.base = base.profiles, base
			other.compare(base, s.current)
		}
	}
	if s.isAllStale() {
		other.Heat = other.Heat.AllStale()
	}
	return &other
}
