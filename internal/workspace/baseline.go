package workspace

import (
	"github.com/hotlens/hotlens/internal/compare"
	"github.com/hotlens/hotlens/internal/config"
	"github.com/hotlens/hotlens/internal/heat"
	"github.com/hotlens/hotlens/internal/problem"
)

// A loaded is the heat of some profiles, compared with nothing.
type loaded struct {
	heat     *heat.Heat
	profiles []string
}

// addBaseline compares a snapshot's heat with the baseline, if one is set. In
// an editor a baseline that cannot be had costs only the comparison.
func (l *loader) addBaseline(s *Snapshot) error {
	s.current, s.earlier = loaded{s.Heat, s.Profiles}, l.previous.earlier
	if s.profileKey != l.previous.profileKey {
		s.earlier = l.previous.current
	}
	base, err := l.baseline(s)
	if err == nil && base.heat != nil {
		err = compare.Check(base.heat.Metric, s.Heat.Metric)
	}
	switch {
	case err != nil && (!l.live || isCancelled(err)):
		return err
	case err != nil:
		s.Warnings = append(s.Warnings, inBaseline(problem.From(err)))
	case base.heat != nil:
		s.Heat, s.Baseline = compare.Heats(base.heat, s.Heat), base.profiles
	}
	return nil
}

func (l *loader) baseline(s *Snapshot) (loaded, error) {
	switch l.Settings.Baseline {
	case "":
		return loaded{}, nil
	case config.PreviousProfile:
		return s.earlier, nil
	}
	l.Preview = nil
	load := func(binaries []string) (*Snapshot, error) {
		return l.loadNamed([]string{l.Settings.Baseline}, binaries, s.Heat.Metric.Name)
	}
	var base *Snapshot
	var err error
	if len(l.BaseBinaries) > 0 {
		base, err = load(l.BaseBinaries)
	} else if base, err = load(l.Settings.Binaries); len(l.Settings.Binaries) > 0 && (err != nil || base.blocker() != nil) {
		// The binaries that were named are the new build; the old one may lie beside its profile.
		if found, foundErr := load(nil); foundErr == nil && found.placesLines() {
			base, err = found, nil
		}
	}
	if err == nil && !base.placesLines() && base.blocker() != nil {
		err = *base.blocker()
	}
	if err != nil {
		return loaded{}, err
	}
	for _, warning := range base.Warnings {
		if warning.Code != codeSourceMissing {
			s.Warnings = append(s.Warnings, inBaseline(warning))
		}
	}
	s.Inputs = append(s.Inputs, base.Inputs...)
	return loaded{base.Heat, base.Profiles}, nil
}

func inBaseline(p problem.Problem) problem.Problem {
	p.Message = "in the baseline: " + p.Message
	return p
}
