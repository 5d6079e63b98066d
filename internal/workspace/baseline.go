package workspace

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/symname"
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
	written  time.Time           // of the first profile; zero unless that is a file
	side     func() compare.Side // worked out for the first comparison
}

func newLoaded(p *symbolized.Profile, h *heat.Heat, profiles []string, names map[string]string) loaded {
	return loaded{profile: p, heat: h, profiles: profiles, side: sync.OnceValue(func() compare.Side {
		return compare.NewSide(p, h, heat.Options{Names: symname.NewMemo(names)})
	})}
}

// compare gives s the heat of current against base, and the warnings about that comparison in place of any earlier ones.
func (s *Snapshot) compare(base, current loaded) {
	s.Heat = compare.Heats(base.side(), current.side())
	s.Warnings = append(slices.DeleteFunc(slices.Clone(s.Warnings), isAboutComparison), comparisonWarnings(s.Heat)...)
}

// addBaseline compares a snapshot's heat with the baseline, if one is set. In
// an editor a baseline that cannot be had costs only the comparison.
func (l *loader) addBaseline(s *Snapshot) error {
	s.current, s.earlier = l.keep(s), l.earlierThan(s)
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
		s.Baseline, s.base = base.profiles, base
		s.Warnings = append(s.Warnings, baselineWarnings(warnings, s.Warnings, base.heat)...)
		s.compare(base, s.current)
	}
	return nil
}

func (l *loader) baseline(s *Snapshot) (loaded, []problem.Problem, error) {
	var base *Snapshot
	var err error
	switch {
	case len(l.BaseProfiles) > 0:
		base, err = l.loadBaseline(l.BaseProfiles, s)
	case l.FindBaseline:
		base, err = l.findBaseline(s)
	case l.Settings.Baseline == "" || l.Settings.Baseline == config.NoBaseline:
		return loaded{}, nil, nil
	case l.Settings.Baseline == config.PreviousProfile:
		return l.previousRun(s)
	default:
		base, err = l.loadBaseline([]string{l.Settings.Baseline}, s)
	}
	if err != nil {
		return loaded{}, nil, err
	}
	if len(l.Settings.Profiles) == 0 && !l.live && slices.Contains(base.Profiles, s.Profiles[0]) && len(l.BaseProfiles) > 0 {
		return loaded{}, nil, problem.Problem{
			Code: codeNoBaseline, Path: s.Profiles[0], Message: "the newest profile, " + s.Profiles[0] + ", is the baseline itself",
			Cure: "Record another, or name the profile to compare with it.",
		}
	}
	s.Inputs = append(s.Inputs, base.Inputs...)
	return l.keep(base), base.Warnings, nil
}

// loadBaseline loads profiles with the metric of s.
func (l *loader) loadBaseline(profiles []string, s *Snapshot) (base *Snapshot, err error) {
	quiet := *l
	quiet.Preview, quiet.isBaseline = nil, true
	load := func(binaries []string) (*Snapshot, error) {
		return quiet.loadNamed(profiles, binaries, s.Heat.Metric.Name)
	}
	if len(l.BaseBinaries) > 0 {
		base, err = load(l.BaseBinaries)
	} else if base, err = load(l.Settings.Binaries); len(l.Settings.Binaries) > 0 && (err != nil || causeIn(base.Warnings) != nil) {
		// The binaries that were named are the new build; the old one may lie beside its profile.
		if found, foundErr := load(nil); foundErr == nil && found.placesLines() {
			base, err = found, nil
		}
	}
	if err == nil && base.Cause() != nil {
		err = forEarlierBuild(*base.Cause())
	}
	return base, err
}

// findBaseline loads the profile before that of s: the one that it replaced, or else the next older one with its metric.
func (l *loader) findBaseline(s *Snapshot) (*Snapshot, error) {
	if i := slices.IndexFunc(s.Offers, func(o Offer) bool { return o.Paths[0] == s.Profiles[0]+".old" }); i >= 0 {
		return l.loadBaseline(s.Offers[i].Paths, s)
	}
	var firstErr error
	older := s.Offers[1+slices.IndexFunc(s.Offers, func(o Offer) bool { return slices.Contains(o.Paths, s.Profiles[0]) }):]
	for _, offer := range older[:min(len(older), maxOffersTried)] {
		base, err := l.loadBaseline(offer.Paths, s)
		isCopy := err == nil && base.profileKey == s.profileKey
		if err == nil && !isCopy && compare.Check(base.Heat.Metric, s.Heat.Metric) == nil || isCancelled(err) {
			return base, err
		}
		if err != nil && problem.From(err).Code != codeMetricUnknown {
			firstErr = cmp.Or(firstErr, err)
		}
	}
	return nil, cmp.Or(firstErr, error(problem.Problem{
		Code: codeNoBaseline, Path: s.Profiles[0], Message: "found no earlier profile to compare " + s.Profiles[0] + " with",
		Cure: "Record again after your change, or name the earlier profile with --base. If your profiler overwrites its file, as `go test` does, give each run another name.",
	}))
}
