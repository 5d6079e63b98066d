package workspace

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace/binaries"
	"github.com/hotlens/hotlens/internal/workspace/discover"
	"github.com/hotlens/hotlens/internal/workspace/history"
)

// A lostSource is a source file that was not found.
type lostSource struct {
	discover.Source
	system string // see MissingSource
}

// A sourceSet is the source files of a symbolized profile.
type sourceSet struct {
	files    []symbolized.Source
	notFound map[string]lostSource // by path
}

// findSources finds the source files of the counts, each as it was when its binary was built.
func (l *loader) findSources(c counts, system map[int]string) sourceSet {
	l.progress(0, 0, "Reading sources")
	uses := c.symbolized.Files()
	recorded := make([]indexer.File, len(uses))
	for i, use := range uses {
		recorded[i] = *use.File
	}
	sources := make([]symbolized.Source, len(uses))
	notFound := map[string]lostSource{}
	found := map[int][]*symbolized.Source{} // by module
	noChecksum := map[*indexer.File]bool{}
	for i, source := range l.finder.Sources(recorded) {
		use := uses[i]
		if !source.Found && len(source.Ties) == 0 && len(l.Settings.SourceMap) == 0 && use.Module != symbolized.NoModule {
			// A relative path, in a project that lies outside the workspace or around it.
			if path := l.finder.Original(*use.File, c.origins[use.Module].path); path != "" && path != source.Path {
				source = discover.Source{Path: path, Found: true}
			}
		}
		sources[i] = symbolized.Source{Recorded: use.File, Path: source.Path}
		if source.Found {
			found[use.Module] = append(found[use.Module], &sources[i])
			noChecksum[use.File] = use.File.MD5 == ""
		} else {
			notFound[source.Path] = lostSource{source, system[use.Module]}
		}
	}
	positions := sync.OnceValue(func() map[*indexer.File][]indexer.Position {
		return c.symbolized.Positions(func(f *indexer.File) bool { return noChecksum[f] })
	})
	for module, files := range found {
		l.readAsBuilt(c.originOf(module), files, positions)
	}
	return sourceSet{sources, notFound}
}

// readAsBuilt gives the source files of one module their texts.
func (l *loader) readAsBuilt(o origin, files []*symbolized.Source, positions func() map[*indexer.File][]indexer.Position) {
	wanted := make([]history.Wanted, len(files))
	for i, file := range files {
		wanted[i] = history.Wanted{Recorded: *file.Recorded, Path: file.Path, Positions: func() []indexer.Position { return positions()[file.Recorded] }}
		if original := l.finder.Original(*file.Recorded, o.path); original != file.Path {
			wanted[i].Original = original
		}
	}
	for i, version := range l.store.AsBuilt(l.ctx, o.Origin, wanted) {
		file := files[i]
		file.Text, file.Unsure, file.Outdated = version.Text, version.Text != nil && !version.Sure, o.outdated
	}
}

// report returns the files with counts that were not found, and warns of those and of the ones that may have changed, heaviest first.
func (s sourceSet) report(h *heat.Heat) (missing []MissingSource, warnings problem.List) {
	unsure := map[string]bool{}
	for _, file := range s.files {
		unsure[file.Path] = unsure[file.Path] || file.Unsure
	}
	weights, anyFound := map[string]uint64{}, false
	for path, file := range h.Files {
		if weight := file.Weight(); weight > 0 {
			weights[path], anyFound = weight, anyFound || file.Found
		}
	}
	heaviestFirst := func(x, y string) int { return cmp.Or(cmp.Compare(weights[y], weights[x]), cmp.Compare(x, y)) }
	for _, path := range slices.SortedFunc(maps.Keys(weights), heaviestFirst) {
		share, lost := h.Share(weights[path]), s.notFound[path]
		switch {
		case !h.Files[path].Found:
			lost.Cure = cmp.Or(lost.Cure, "Check the file's permissions.")
			missing = append(missing, MissingSource{Path: path, Weight: weights[path], Cure: lost.Cure, System: lost.system})
			// The system's sources and the compiler's made-up files are seldom wanted. The doctor command still lists them.
			if incidental := lost.Generated || lost.system != ""; !incidental || !anyFound && share >= binaries.Noise {
				warnings = append(warnings, sourceMissing(path, share, lost.Source))
			}
		case unsure[path]:
			warnings = append(warnings, sourceChanged(path, share))
		}
	}
	return missing, warnings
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
