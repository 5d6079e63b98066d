package workspace

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/history"
	"github.com/hotlens/hotlens/internal/locate"
	"github.com/hotlens/hotlens/internal/problem"
	"github.com/hotlens/hotlens/internal/saturate"
	"github.com/hotlens/hotlens/internal/tally"
)

// findSources finds the tally's source files, each as it was when its binary was built.
func (a *attempt) findSources() tally.Sources {
	a.progress(0, 0, "Reading sources")
	uses := a.tally.Files()
	recorded := make([]indexer.File, len(uses))
	for i, use := range uses {
		recorded[i] = *use.File
	}
	sources := tally.Sources{}
	a.notFound, a.unsure = map[string]locate.Source{}, map[string]bool{}
	found := map[int][]*indexer.File{} // by module
	for i, source := range a.finder.Sources(recorded) {
		sources[uses[i].File] = tally.Source{Path: source.Path}
		if source.Found {
			found[uses[i].Module] = append(found[uses[i].Module], uses[i].File)
		} else {
			a.notFound[source.Path] = source
		}
	}
	positions := a.tally.Positions(func(f *indexer.File) bool { return f.MD5 == "" && a.notFound[sources[f].Path].Path == "" })
	for module, files := range found {
		o := origin{Origin: history.Origin{Identity: a.key(), Made: a.files[0].modified}}
		if module != tally.NoModule {
			o = a.origins[module]
		}
		wanted := make([]history.Wanted, len(files))
		for i, file := range files {
			wanted[i] = history.Wanted{Recorded: *file, Path: sources[file].Path, Positions: positions[file]}
		}
		for i, version := range a.store.AsBuilt(a.ctx, o.Origin, wanted) {
			unsure := version.Text != nil && !version.Sure
			sources[files[i]] = tally.Source{Path: wanted[i].Path, Text: version.Text, Unsure: unsure, Outdated: o.outdated}
			a.unsure[wanted[i].Path] = a.unsure[wanted[i].Path] || unsure
		}
	}
	return sources
}

// reportSources warns of the files with counts that were not found, or may have changed.
func (a *attempt) reportSources() {
	s := a.snapshot
	for _, path := range slices.Sorted(maps.Keys(s.Heat.Files)) {
		file := s.Heat.Files[path]
		var weight uint64
		for _, line := range file.Lines {
			saturate.Grow(&weight, line.Weight)
		}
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
		p := problem.Problem{Code: "source-missing", Path: missing.Path, Cure: missing.Cure}
		p.Message = fmt.Sprintf("%s, with %s of the profile, was not found", missing.Path, percent(s.Heat.Share(missing.Weight)))
		if ties := a.notFound[missing.Path].Ties; len(ties) > 1 {
			p.Code = "source-ambiguous"
			p.Message = fmt.Sprintf("%s, with %s of the profile, could be %s or %s", missing.Path, percent(s.Heat.Share(missing.Weight)), ties[0], ties[1])
		}
		s.Warnings = append(s.Warnings, p)
	}
}
