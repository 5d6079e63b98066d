package workspace

import (
	"slices"
	"time"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/regular"
)

// earlierThan returns the run that was loaded before that of s, if any.
func (l *loader) earlierThan(s *Snapshot) loaded {
	before := l.previous
	switch {
	case s.profileKey == before.profileKey:
		return before.earlier
	case len(before.Profiles) > 0 && before.Profiles[0] != s.Profiles[0] && slices.Contains(s.companions, before.Profiles[0]):
		return loaded{} // only the metric has changed
	}
	return before.current
}

// previousRun returns the run before that of s. After a restart none has been loaded,
// but perf and hotlens record keep the profile that they replace as FILE.old.
func (l *loader) previousRun(s *Snapshot) (loaded, []problem.Problem, error) {
	old := s.Profiles[0] + ".old"
	if s.earlier.heat != nil || regular.StampOf(old) == (regular.Stamp{}) {
		return s.earlier, nil, nil
	}
	base, err := l.loadBaseline([]string{old}, s)
	if err != nil {
		return loaded{}, nil, err
	}
	s.earlier = l.keep(base)
	return s.earlier, base.Warnings, nil
}

// keep returns what a comparison needs of a snapshot.
func (l *loader) keep(s *Snapshot) loaded {
	kept := newLoaded(s.Profile, s.Heat, s.Profiles, s.names)
	if stamp := l.stamps.All()[s.Profiles[0]]; stamp != (regular.Stamp{}) {
		kept.written = stamp.Time()
	}
	return kept
}

// Written returns when the profile and its baseline were written. A time is zero if there is no such file.
func (s *Snapshot) Written() (profile, baseline time.Time) { return s.current.written, s.base.written }
