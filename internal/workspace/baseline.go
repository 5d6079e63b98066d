package workspace

import (
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/model/compare"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/workspace/config"
)

// A loaded is the heat of some profiles, compared with nothing.
type loaded struct {
	profile  *symbolized.Profile
	heat     *heat.Heat
	profiles []string
}

// addBaseline compares a snapshot's heat with the baseline, if one is set. In
// an editor a baseline that cannot be had costs only the comparison.
func (l *loader) addBaseline(s *Snapshot) error {
	s.current, s.earlier = loaded{s.Profile, s.Heat, s.Profiles}, l.previous.earlier
	if s.profileKey != l.previous.profileKey {
		s.earlier = l.previous.current
	}
	base, warnings, err := l.baseline(s)
	if err == nil && base.heat != nil {
		err = compare.Check(base.heat.Metric, s.Heat.Metric)
	}
	switch {
	case err != nil && (!l.live || isCancelled(err)):
		return err
	case err != nil:
		s.BaseFailure = new(inBaseline(problem.From(err)))
		s.Warnings = append([]problem.Problem{*s.BaseFailure}, s.Warnings...)
	case base.heat != nil:
		s.Heat, s.Baseline, s.base = compare.Heats(base.heat, s.Heat), base.profiles, base
		s.Warnings = append(s.Warnings, baselineWarnings(warnings, s.Warnings)...)
	}
	return nil
}

func (l *loader) baseline(s *Snapshot) (loaded, []problem.Problem, error) {
	switch l.Settings.Baseline {
	case "", config.NoBaseline:
		return loaded{}, nil, nil
	case config.PreviousProfile:
		return s.earlier, nil, nil
	}
	quiet := *l
	quiet.Preview, quiet.isBaseline = nil, true
	load := func(binaries []string) (*Snapshot, error) {
		return quiet.loadNamed([]string{l.Settings.Baseline}, binaries, s.Heat.Metric.Name)
	}
	var base *Snapshot
	var err error
	if len(l.BaseBinaries) > 0 {
		base, err = load(l.BaseBinaries)
	} else if base, err = load(l.Settings.Binaries); len(l.Settings.Binaries) > 0 && (err != nil || causeIn(base.Warnings) != nil) {
		// The binaries that were named are the new build; the old one may lie beside its profile.
		if found, foundErr := load(nil); foundErr == nil && found.placesLines() {
			base, err = found, nil
		}
	}
	if err == nil && base.Cause() != nil {
		err = *base.Cause()
	}
	if err != nil {
		return loaded{}, nil, err
	}
	s.Inputs = append(s.Inputs, base.Inputs...)
	return loaded{base.Profile, base.Heat, base.Profiles}, base.Warnings, nil
}

// baselineWarnings returns those of a baseline's warnings that the profile's own do not repeat.
// Its sources are not shown, so a missing one does not matter.
func baselineWarnings(warnings, own []problem.Problem) (kept []problem.Problem) {
	changed := map[string]bool{}
	for _, w := range own {
		changed[w.Path] = changed[w.Path] || w.Code == codeSourceChanged
	}
	for _, w := range warnings {
		if w.Code != codeSourceMissing && (w.Code != codeSourceChanged || !changed[w.Path]) {
			kept = append(kept, inBaseline(w))
		}
	}
	return kept
}

func inBaseline(p problem.Problem) problem.Problem {
	p.Message = "in the baseline: " + p.Message
	return p
}
