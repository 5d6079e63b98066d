package workspace

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace/discover"
	"github.com/hotlens/hotlens/internal/workspace/history"
)

// A lostSource is a source file that was not found.
type lostSource struct {
	discover.Source
	system string // see MissingSource
}

// findSources finds the tally's source files, each as it was when its binary was built.
func (a *attempt) findSources() []symbolized.Source {
	a.progress(0, 0, "Reading sources")
	uses := a.tally.Files()
	recorded := make([]indexer.File, len(uses))
	for i, use := range uses {
		recorded[i] = *use.File
	}
	sources := make([]symbolized.Source, len(uses))
	a.notFound, a.unsure = map[string]lostSource{}, map[string]bool{}
	found := map[int][]*symbolized.Source{} // by module
	unsummed := map[*indexer.File]bool{}    // those found that have no checksum
	for i, source := range a.finder.Sources(recorded) {
		use := uses[i]
		if !source.Found && len(source.Ties) == 0 && len(a.Settings.SourceMap) == 0 && use.Module != symbolized.NoModule {
			// A relative path, in a project that lies outside the workspace or around it.
			if path := a.finder.Original(*use.File, a.origins[use.Module].path); path != "" && path != source.Path {
				source = discover.Source{Path: path, Found: true}
			}
		}
		sources[i] = symbolized.Source{Recorded: use.File, Path: source.Path}
		if source.Found {
			found[use.Module] = append(found[use.Module], &sources[i])
			unsummed[use.File] = use.File.MD5 == ""
		} else {
			a.notFound[source.Path] = lostSource{source, a.systemBinary(use.Module)}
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
func (a *attempt) readAsBuilt(module int, files []*symbolized.Source, positions func() map[*indexer.File][]indexer.Position) {
	o := origin{Origin: history.Origin{Identity: a.key(), Made: a.files[0].modified}}
	if module != symbolized.NoModule {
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

// reportSources warns of the files with counts that were not found, or may have changed, heaviest first.
func (a *attempt) reportSources() {
	s, weights, anyFound := a.snapshot, map[string]uint64{}, false
	for path, file := range s.Heat.Files {
		if weight := file.Weight(); weight > 0 {
			weights[path], anyFound = weight, anyFound || file.Found
		}
	}
	heaviestFirst := func(x, y string) int { return cmp.Or(cmp.Compare(weights[y], weights[x]), cmp.Compare(x, y)) }
	for _, path := range slices.SortedFunc(maps.Keys(weights), heaviestFirst) {
		share, lost := s.Heat.Share(weights[path]), a.notFound[path]
		switch {
		case !s.Heat.Files[path].Found:
			lost.Cure = cmp.Or(lost.Cure, "Check the file's permissions.")
			s.Missing = append(s.Missing, MissingSource{Path: path, Weight: weights[path], Cure: lost.Cure, System: lost.system})
			// Few want to hear of the system's sources, or of the compiler's inventions. The doctor still lists them.
			if incidental := lost.Generated || lost.system != ""; !incidental || !anyFound && share >= noise {
				s.Warnings = append(s.Warnings, sourceMissing(path, share, lost.Source))
			}
		case a.unsure[path]:
			s.Warnings = append(s.Warnings, sourceChanged(path, share))
		}
	}
}

func sourceMissing(path string, share float64, lost discover.Source) problem.Problem {
	code, fate := codeSourceMissing, "was not found"
	if len(lost.Ties) > 1 {
		code, fate = "source-ambiguous", fmt.Sprintf("could be %s or %s", lost.Ties[0], lost.Ties[1])
	}
	return problem.Problem{
		Code: code, Path: path, Cure: lost.Cure,
		Message: fmt.Sprintf("%s, with %s of the profile, %s", path, wording.Percent(share), fate),
	}
}

func sourceChanged(path string, share float64) problem.Problem {
	return problem.Problem{
		Code: codeSourceChanged, Path: path, Cure: "Build and profile again, or check out the version that was built.",
		Message: fmt.Sprintf("%s, with %s of the profile, is stale: it may have changed since it was compiled", path, wording.Percent(share)),
	}
}
