package workspace

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/parallel"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/workspace/history"
	"github.com/hotlens/hotlens/internal/workspace/remote"
)

// An attempt turns one set of profiles into a snapshot. A load makes several if
// it has to search for a usable profile, or has a baseline.
type attempt struct {
	*loader
	snapshot  *Snapshot
	given     []indexer.Info  // the binaries that the user named
	strangers map[string]bool // binaries that have nothing to do with one of the profiles
	files     []*profileFile
	faults    map[string]error // by path, the binaries that made the join panic

	metric  string
	names   *symname.Memo
	tally   *symbolized.Profile
	origins []origin         // by symbolized.SymbolCounts.Module
	moves   symbolized.Moves // to later builds

	notFound map[string]lostSource // by path
	unsure   map[string]bool       // source files that may have changed since they were compiled
}

// An origin is a binary that the tally's locations come from.
type origin struct {
	history.Origin
	path     string
	binary   *binary // nil if it is known from history alone
	outdated bool
}

func (l *loader) loadFiles(paths, binaries []string, metric string) (*Snapshot, error) {
	a := &attempt{loader: l, snapshot: &Snapshot{}, strangers: map[string]bool{}, faults: map[string]error{}}
	return a.snapshot, guarded(paths[0], func() error { return a.run(paths, binaries, metric) })
}

func (a *attempt) run(paths, binaries []string, metric string) error {
	if err := a.readProfiles(paths); err != nil {
		return err
	}
	if err := a.chooseMetric(metric); err != nil {
		return err
	}
	if err := a.identifyGiven(binaries); err != nil {
		return err
	}
	var keepNames func()
	a.names, keepNames = a.store.Names(a.files[0].path)
	if err := a.count(); err != nil {
		return err
	}
	a.describe()
	a.closeExcept(nil) // all that is needed has been copied out
	sources := a.findSources()
	if a.moves.UndoUnsure(sources) { // the text that was profiled still leads to today's
		sources = a.findSources()
	}
	if err := a.ctx.Err(); err != nil {
		return err
	}
	a.tally.Sources = sources
	for _, o := range a.origins {
		a.tally.Modules = append(a.tally.Modules, o.path)
	}
	var places [][]heat.Position
	parallel.Do(a.store.Encode, func() {
		a.snapshot.Heat, places = heat.Of(a.tally, heat.Options{Names: a.names, Details: !a.CountsOnly})
	})
	keepNames()
	a.snapshot.Profile = a.tally
	a.snapshot.names, _ = a.names.Asked()
	a.snapshot.index(a.files, places)
	a.reportSources()
	a.reportUninstrumented()
	a.reportNoCounts()
	return nil
}

func (a *attempt) warn(p problem.Problem) {
	if !slices.Contains(a.snapshot.Warnings, p) {
		a.snapshot.Warnings = append(a.snapshot.Warnings, p)
	}
}

// describe notes in the snapshot what it was made of.
func (a *attempt) describe() {
	s := a.snapshot
	s.Profiles, s.Inputs = nil, nil
	for _, file := range a.files {
		s.Profiles = append(s.Profiles, file.path)
		if !remote.IsURL(file.path) {
			s.Inputs = append(s.Inputs, file.path)
		}
	}
	for _, m := range s.Modules {
		s.Inputs = append(s.Inputs, m.files()...)
	}
	s.profileKey, s.programs = a.key(), a.programs()
}
