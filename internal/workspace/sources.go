package workspace

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/linemap"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace/binaries"
	"github.com/hotlens/hotlens/internal/workspace/discover"
	"github.com/hotlens/hotlens/internal/workspace/provenance"
)

// A lostSource is a source file that was not found.
type lostSource struct {
	discover.Source
	system string // see MissingSource
}

// A sourceSet is the source files of a symbolized profile.
type sourceSet struct {
	files    []symbolized.Source
	evidence []provenance.Evidence // parallel to files
	notFound map[string]lostSource // by path
	warnings problem.List
}

// findSources finds the source files of the counts, each as it was when its binary was built.
func (l *loader) findSources(c counts, isSystem func(binary string) bool) sourceSet {
	l.progress(0, 0, "Reading sources")
	uses := c.symbolized.Files()
	recorded := make([]indexer.File, len(uses))
	byBinary := map[symbolized.FileUse][]int{}
	for i, use := range uses {
		recorded[i], use.File = *use.File, nil
		byBinary[use] = append(byBinary[use], i)
	}
	places := l.finder.Sources(recorded)
	set := sourceSet{make([]symbolized.Source, len(uses)), make([]provenance.Evidence, len(uses)), map[string]lostSource{}, nil}
	claims := lazyClaims(c, uses)
	for binary, indexes := range byBinary {
		o := l.originOf(c, binary, isSystem)
		var files []provenance.File
		var found []int
		for _, i := range indexes {
			file := provenance.File{Recorded: recorded[i], Foreign: isSystem(o.path), Claims: func() provenance.Claims { return claims(uses[i].File) }}
			places[i] = l.placeFromBuild(file, places[i], o.path)
			if file.Path, file.Certain = places[i].Path, places[i].Certain; places[i].Found {
				if original := l.finder.Original(file.Recorded, o.path); original != file.Path && !file.Foreign {
					file.Original = original
				}
				files, found = append(files, file), append(found, i)
			}
		}
		versions := provenance.AsBuilt(l.ctx, l.store, o.Origin, files)
		set.warnings.Add(l.useRevision(c, binary, o, files, versions)...)
		for k, version := range versions {
			i := found[k]
			set.files[i].Text, set.files[i].Unsure = version.Text, version.Text != nil && !version.Evidence.Holds()
			if set.evidence[i] = version.Evidence; version.Evidence == provenance.Namesake {
				places[i] = l.finder.NotAt(recorded[i], places[i].Path, o.path)
			}
		}
		for _, i := range indexes {
			set.files[i].Recorded, set.files[i].Path, set.files[i].Outdated = uses[i].File, places[i].Path, o.outdated && places[i].Found
			if lost := (lostSource{Source: places[i]}); !lost.Found {
				if isSystem(o.path) {
					lost.system = o.path
				} else if isCachegrindLibrary(c.symbolized, binary, recorded[i]) {
					lost.system = "a system library"
				}
				set.notFound[lost.Path] = lost
			}
		}
	}
	return set
}

// isCachegrindLibrary reports whether a file seems to be a system library's, in a profile of valgrind's that
// names no binaries. It spells paths in full, and distributions build with the folder left out.
func isCachegrindLibrary(p *symbolized.Profile, use symbolized.FileUse, file indexer.File) bool {
	return p.Metric.Method == symbolized.Simulation && use.Module == symbolized.NoModule && use.ModulePath == "" && !strings.HasPrefix(file.Path, "/")
}

// originOf returns where the line numbers of some files come from.
func (l *loader) originOf(c counts, use symbolized.FileUse, isSystem func(string) bool) origin {
	if use.Module != symbolized.NoModule {
		return c.origins[use.Module]
	}
	first := c.profiles.files[0]
	o := origin{path: l.finder.Original(indexer.File{Path: use.ModulePath}, "")}
	o.Identity, o.Made = c.profiles.digests()+use.ModulePath, provenance.ProfileWritten(l.store, first.digest, first.modified)
	if isSystem(use.ModulePath) {
		o.path = use.ModulePath
	} else if o.path != "" {
		o.Origin = provenance.WrittenBy(l.store, o.Origin, o.path, first.SourceBuildIDs[use.ModulePath], l.Root)
	} else if first.source.isFile() {
		o.path = first.path // The profile's folder is the best hint at where it was built.
	}
	return o
}

// lazyClaims returns what debug info says of a file. Files with a checksum seldom need that.
func lazyClaims(c counts, uses []symbolized.FileUse) func(*indexer.File) provenance.Claims {
	gather := func(withChecksum bool) func() map[*indexer.File]provenance.Claims {
		return sync.OnceValue(func() map[*indexer.File]provenance.Claims {
			wanted := map[*indexer.File]bool{}
			for _, use := range uses {
				if (use.File.MD5 != "") == withChecksum {
					wanted[use.File] = true
				}
			}
			var lists [][]indexer.Location
			for _, symbol := range c.symbolized.Symbols {
				lists = append(lists, locationsWithCode(c.symbolized, symbol))
			}
			for _, o := range c.origins {
				lists = append(lists, o.extra)
			}
			return provenance.ClaimsOf(lists, wanted)
		})
	}
	claims := map[bool]func() map[*indexer.File]provenance.Claims{true: gather(true), false: gather(false)}
	return func(file *indexer.File) provenance.Claims { return claims[file.MD5 != ""]()[file] }
}

// placeFromBuild corrects the place that a search gave a file, if the file's path is relative to where its binary was built.
func (l *loader) placeFromBuild(file provenance.File, place discover.Source, binary string) discover.Source {
	if file.Foreign || binary == "" {
		return place
	}
	// A baseline is compared line by line with the other build, so its counts belong on that one's files.
	if file.Path = l.finder.FromBuild(file.Recorded, binary); file.Path != "" && file.Path != place.Path && (!l.isBaseline || !place.Found) {
		if content, err := regular.ReadString(file.Path, linemap.MaxSize); err == nil && !file.IsUnrelatedTo(linemap.OfSource(file.Path, content)) {
			return discover.Source{Path: file.Path, Found: true}
		}
	}
	if !place.Found && len(place.Ties) == 0 && len(l.Settings.SourceMap) == 0 { // the project may lie outside the workspace, or around it
		if path := l.finder.Original(file.Recorded, binary); path != "" && path != place.Path {
			return discover.Source{Path: path, Found: true}
		}
	}
	return place
}

// report returns the files with counts that were found and that were not, heaviest first. It warns of the latter, and of those that may have changed.
func (s sourceSet) report(h *heat.Heat) (checked []CheckedSource, missing []MissingSource, warnings problem.List) {
	evidence := map[string]provenance.Evidence{} // the worst, where units were compiled from different versions
	for i, file := range s.files {
		if known := evidence[file.Path]; known == "" || known.Holds() && file.Unsure {
			evidence[file.Path] = s.evidence[i]
		}
	}
	warnings.Add(s.warnings...)
	weights, anyFound := map[string]uint64{}, h.HasOwn()
	for path, file := range h.Files {
		weight := file.Weight()
		if file.Found { // A file that only calls libraries still answers for their cost.
			weight = max(weight, file.Own())
		}
		if weight > 0 {
			weights[path], anyFound = weight, anyFound || file.Found
		}
	}
	// If nothing was found, the system's sources may be what the user is after, unless most of the weight is in code without debug info.
	wantsAny := !anyFound && h.Unattributed[symbolized.NoDebugInfo] <= h.Total/2
	heaviestFirst := func(x, y string) int { return cmp.Or(cmp.Compare(weights[y], weights[x]), cmp.Compare(x, y)) }
	for _, path := range slices.SortedFunc(maps.Keys(weights), heaviestFirst) {
		if file := h.Files[path]; file.Found {
			checked = append(checked, CheckedSource{path, evidence[path]})
			if stale := staleWeight(file); stale > 0 && !evidence[path].Holds() {
				warnings = append(warnings, sourceChanged(path, h.Share(stale), evidence[path]))
			}
			continue
		}
		share, lost := h.Share(weights[path]), s.notFound[path]
		lost.Cure, lost.system = cmp.Or(lost.Cure, "Check the file's permissions."), cmp.Or(lost.system, lost.Toolchain)
		missing = append(missing, MissingSource{Path: path, Weight: weights[path], Cure: lost.Cure, System: lost.system})
		// The sources of the system and the toolchain, and the compiler's made-up files, are seldom wanted. The doctor still lists them.
		if incidental := lost.Generated || lost.system != ""; !incidental || wantsAny && share >= binaries.Noise {
			warnings = append(warnings, sourceMissing(path, share, lost.Source))
		}
	}
	return checked, missing, warnings
}

func staleWeight(file *heat.File) (weight uint64) {
	for _, line := range file.Lines {
		if line.Stale {
			saturate.Grow(&weight, max(line.Weight, line.Own))
		}
	}
	return weight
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

func sourceChanged(path string, share float64, why provenance.Evidence) problem.Problem {
	return problem.Problem{
		Code: codeSourceChanged, Path: path, Cure: "Build and profile again, or check out the version that was built.",
		Message: fmt.Sprintf("%s, with %s of the profile, is stale: it %s", path, wording.Percent(share), why),
	}
}
