package workspace

import (
	"slices"

	"github.com/hotlens/hotlens/internal/base/parallel"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/workspace/binaries"
)

// loadProfiles turns one set of profiles into a snapshot, which says what was found even with an error.
// A load calls it several times if it has to search for a usable profile, or has a baseline.
func (l *loader) loadProfiles(sources []profileSource, binaryPatterns []string, metric string) (s *Snapshot, err error) {
	s = &Snapshot{}
	err = problem.Guard(sources[0].name(), func() error {
		files, warnings, err := l.readProfiles(sources, binaryPatterns)
		if s.Warnings = warnings; err != nil {
			return err
		}
		profiles, leftOut, err := chooseMetric(files, metric, l.live) // an editor's metric outlives the profile that it was chosen for
		if s.Metrics = profiles.metrics; err != nil {
			return err
		}
		set, err := l.newBinarySet(binaryPatterns)
		if err != nil {
			return err
		}
		defer set.Close()
		profiles, outdated := l.withoutOutdated(profiles)
		s, err = l.snapshotOf(profiles, set)
		s.Warnings, s.otherMetrics = slices.Concat(warnings, leftOut, outdated, s.Warnings), leftOut
		if err == nil && s.Heat.Total == 0 && len(s.Warnings) == 0 {
			s.Warnings = append(s.Warnings, noCounts(s.Profiles[0]))
		}
		return err
	})
	return s, err
}

// snapshotOf joins profiles with their binaries, finds the sources, and sums the counts by line.
func (l *loader) snapshotOf(profiles profileSet, set *binaries.Set) (*Snapshot, error) {
	names, keepNames := l.store.Names(profiles.files[0].path)
	c, err := l.count(profiles, set, names)
	if err != nil {
		return &Snapshot{Metrics: profiles.metrics, Modules: c.modules, Warnings: c.warnings}, err
	}
	s := c.describe()
	s.builds = buildsOf(c)
	set.Close() // all that is needed has been copied out
	sources := l.findSources(c, set.IsSystem)
	if c.moves.UndoUnsure(sources.files) { // then the profiled text is what leads to today's lines
		sources = l.findSources(c, set.IsSystem)
	}
	if err := l.ctx.Err(); err != nil {
		return s, err
	}
	s.Profile, c.symbolized.Sources = c.symbolized, sources.files
	dropLinesWithoutCode(s.Profile)
	markOwn(sources.files, l.Root, l.Settings)
	for _, o := range c.origins {
		s.Profile.Modules = append(s.Profile.Modules, o.path)
	}
	l.enter(Summing)
	var places [][]heat.Position
	parallel.Do(l.store.Encode, func() { s.Heat, places = heat.Of(s.Profile, heat.Options{Names: names, Details: !l.CountsOnly}) })
	keepNames()
	s.names, _ = names.Asked()
	s.index(c.profiles.files, places)
	var warnings problem.List
	s.Checked, s.Missing, warnings = sources.report(s.Heat)
	s.Warnings = slices.Concat(s.Warnings, warnings, uninstrumented(s.Heat, s.Profiles[0]), lackOfCallers(s.Heat, s.Profiles[0]))
	return s, nil
}
