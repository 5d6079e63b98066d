package workspace

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/history"
	"github.com/hotlens/hotlens/internal/locate"
	"github.com/hotlens/hotlens/internal/problem"
	"github.com/hotlens/hotlens/internal/saturate"
	"github.com/hotlens/hotlens/internal/tally"
)

// findSources finds the tally's source files, each as it was when its binary was built.
func (a *attempt) findSources() []tally.Source {
	a.progress(0, 0, "Reading sources")
	uses := a.tally.Files()
	recorded := make([]indexer.File, len(uses))
	for i, use := range uses {
		recorded[i] = *use.File
	}
	sources := make([]tally.Source, len(uses))
	a.notFound, a.incidental, a.unsure = map[string]locate.Source{}, map[string]bool{}, map[string]bool{}
	found := map[int][]*tally.Source{}   // by module
	unsummed := map[*indexer.File]bool{} // those found that have no checksum
	for i, source := range a.finder.Sources(recorded) {
		use := uses[i]
		if !source.Found && len(source.Ties) == 0 && len(a.Settings.SourceMap) == 0 && use.Module != tally.NoModule {
			// A relative path, in a project that lies outside the workspace or around it.
			if path := a.finder.Original(*use.File, a.origins[use.Module].path); path != "" && path != source.Path {
				source = locate.Source{Path: path, Found: true}
			}
		}
		sources[i] = tally.Source{Recorded: use.File, Path: source.Path}
		if source.Found {
			found[use.Module] = append(found[use.Module], &sources[i])
			unsummed[use.File] = use.File.MD5 == ""
		} else {
			a.notFound[source.Path] = source
			a.incidental[source.Path] = source.Generated || use.Module != tally.NoModule && a.isSystems(a.origins[use.Module].path)
		}
	}
	positions := sync.OnceValue(func() map[*indexer.File][]indexer.Position {
		return a.tally.Positions(func(f *indexer.File) bool { return unsummed[f] })
	})
	for module, files := range found {
		a.readAsBuilt(module, files, positions)
	}
	return sources
}

// readAsBuilt gives the source files of one module their texts.
func (a *attempt) readAsBuilt(module int, files []*tally.Source, positions func() map[*indexer.File][]indexer.Position) {
	o := origin{Origin: history.Origin{Identity: a.key(), Made: a.files[0].modified}}
	if module != tally.NoModule {
		o = a.origins[module]
	}
	wanted := make([]history.Wanted, len(files))
	for i, file := range files {
		wanted[i] = history.Wanted{Recorded: *file.Recorded, Path: file.Path, Positions: func() []indexer.Position { return positions()[file.Recorded] }}
		if original := a.finder.Original(*file.Recorded, o.path); original != file.Path {
			wanted[i].Original = original
		}
	}
	for i, version := range a.store.AsBuilt(a.ctx, o.Origin, wanted) {
		file := files[i]
		file.Text, file.Unsure, file.Outdated = version.Text, version.Text != nil && !version.Sure, o.outdated
		a.unsure[file.Path] = a.unsure[file.Path] || file.Unsure
	}
}

// reportSources warns of the files with counts that were not found, or may have changed.
func (a *attempt) reportSources() {
	s, anyFound := a.snapshot, false
	for _, path := range slices.Sorted(maps.Keys(s.Heat.Files)) {
		file := s.Heat.Files[path]
		var weight uint64
		for _, line := range file.Lines {
			saturate.Grow(&weight, line.Weight)
		}
		anyFound = anyFound || file.Found && weight > 0
		switch {
		case weight == 0:
		case !file.Found:
			cure := cmp.Or(a.notFound[path].Cure, "Check the file's permissions.")
			s.Missing = append(s.Missing, MissingSource{Path: path, Weight: weight, Cure: cure})
		case a.unsure[path]:
			s.Warnings = append(s.Warnings, problem.Problem{
				Code: "source-changed", Path: path,
				Message: path + " may have changed since it was compiled, so its counts are stale",
				Cure:    "Build and profile again, or check out the version that was built.",
			})
		}
	}
	slices.SortStableFunc(s.Missing, func(x, y MissingSource) int { return cmp.Compare(y.Weight, x.Weight) })
	for _, missing := range s.Missing {
		if a.incidental[missing.Path] && (anyFound || s.Heat.Share(missing.Weight) < noise) {
			continue // the doctor still lists it
		}
		p := problem.Problem{Code: codeSourceMissing, Path: missing.Path, Cure: missing.Cure}
		p.Message = fmt.Sprintf("%s, with %s of the profile, was not found", missing.Path, percent(s.Heat.Share(missing.Weight)))
		if ties := a.notFound[missing.Path].Ties; len(ties) > 1 {
			p.Code = "source-ambiguous"
			p.Message = fmt.Sprintf("%s, with %s of the profile, could be %s or %s", missing.Path, percent(s.Heat.Share(missing.Weight)), ties[0], ties[1])
		}
		s.Warnings = append(s.Warnings, p)
	}
}
