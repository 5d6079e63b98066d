package workspace

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/workspace/binaries"
	"github.com/hotlens/hotlens/internal/workspace/provenance"
	"github.com/hotlens/hotlens/profile"
)

// joined is the outcome of joining profiles with the binaries that are there now.
type joined struct {
	counts
	sound       bool                              // every part that has a binary fits it
	laterBuilds map[*binaries.Binary]indexer.Info // of binaries that were found in perf's cache
}

// join matches each recording with its binaries, and adds them up. If a binary
// makes it panic, it starts again without that one.
func (l *loader) join(p profileSet, set *binaries.Set, names *symname.Memo) (joined, error) {
	excluded := map[string]error{}
	for {
		j, panics, err := l.joinWith(p, binaries.NewMatcher(set, excluded), names)
		before := len(excluded)
		if maps.Copy(excluded, panics); len(excluded) == before {
			return j, err
		}
	}
}

func (l *loader) joinWith(p profileSet, matcher *binaries.Matcher, names *symname.Memo) (j joined, panics map[string]error, err error) {
	set, sum := matcher.Set, attribute.NewJoin(names)
	j = joined{sound: true, laterBuilds: map[*binaries.Binary]indexer.Info{}}
	j.profiles = profileSet{metric: p.metric, metrics: p.metrics}
	var first *attribute.Build // of the first recording's heaviest part
	for i, file := range p.files {
		if len(p.files) > 1 {
			l.progress(i, len(p.files), "Adding up the profiles")
		}
		recording, err := l.recordingOf(file)
		if err != nil {
			return j, nil, err
		}
		matches, err := matchParts(matcher, provenance.NewRecording(file.path, file.digest, file.Profile), recording.Parts)
		if err != nil {
			return j, nil, err
		}
		j.warnings.Add(set.Warnings()...)
		if len(matches) > 0 && matches[0].Binding != nil && !matches[0].Binding.Fit.WrongBuild {
			first = cmp.Or(first, matches[0].Binding.Build)
			if matches[0].Binding.IsOtherBuildOf(first) {
				j.warnings.Add(problem.Problem{
					Code: codeNotMerged, Path: recording.Path, Cure: "Load it by itself, or compare the two with `hotlens diff`.",
					Message: fmt.Sprintf("left out %s: it is from another build than %s", recording.Path, first.Input.Info().Path),
				})
				continue
			}
		}
		if err := problem.Guard(recording.Path, func() error { j.add(sum, set, recording, matches); return nil }); err != nil {
			return j, findPanics(recording, matches, names), err
		}
		j.profiles.files = append(j.profiles.files, file)
	}
	j.symbolized = sum.Symbolized
	for _, b := range sum.Binaries {
		j.origins = append(j.origins, newOrigin(set, set.Of(b)))
	}
	j.warnings.Add(unusedBinaries(set.Given, j.modules, j.warnings)...)
	if cause := causeIn(j.warnings); cause != nil && len(j.symbolized.Symbols) == 0 && len(j.modules) == 0 {
		return j, nil, *cause
	}
	return j, nil, nil
}

func matchParts(matcher *binaries.Matcher, recording provenance.Recording, parts []*attribute.Part) (matches []binaries.Match, err error) {
	for _, part := range parts {
		m, err := matcher.Match(recording, part)
		if err != nil {
			return nil, err
		}
		if m.Binding != nil {
			matcher.Of(m.Binding.Build.Input).Pinned, matcher.Of(m.Binding.Build.Ran()).Pinned = true, true
		}
		matches = append(matches, m)
	}
	return matches, nil
}

// findPanics joins each part of a recording by itself, and returns the binaries with which that panics.
func findPanics(recording *attribute.Recording, matches []binaries.Match, names *symname.Memo) map[string]error {
	panics := map[string]error{}
	for i, m := range matches {
		if m.Binding == nil {
			continue
		}
		path := m.Binding.Build.Ran().Info().Path
		if err := problem.Guard(path, func() error {
			attribute.NewJoin(names).Add(recording, map[*attribute.Part]*attribute.Binding{recording.Parts[i]: m.Binding}, nil)
			return nil
		}); err != nil {
			panics[path] = err
		}
	}
	return panics
}

// add adds one recording to the sum, and notes what became of each of its parts.
func (j *joined) add(sum *attribute.Join, set *binaries.Set, recording *attribute.Recording, matches []binaries.Match) {
	bindings, absent := map[*attribute.Part]*attribute.Binding{}, map[*attribute.Part]symbolized.Reason{}
	for i, part := range recording.Parts {
		m := matches[i]
		if m.Binding == nil {
			absent[part] = j.addAbsent(set.Root, recording.Path, part, m)
			continue
		}
		bindings[part] = m.Binding
		module := moduleOf(set, m.Binding.Build)
		module.Evidence = m.Evidence
		if m.IsMismatch() {
			module.Status, module.Evidence = Mismatched, provenance.CodeDiffers
		} else if m.Verified {
			module.Status = Verified
		}
		if m.Other != nil && m.Verified && !set.IsOurs(module.Path) && !m.Other.Bolted {
			j.laterBuilds[set.Of(m.Binding.Build.Input)] = *m.Other
		}
		j.sound = j.sound && m.IsSound()
		j.warnings.Add(matchWarnings(set, recording, part, m)...)
		j.addModule(module)
	}
	sum.Add(recording, bindings, absent)
}

// addAbsent warns of a part that has no binary, and returns the reason for its weight.
func (j *joined) addAbsent(root, path string, part *attribute.Part, m binaries.Match) symbolized.Reason {
	if binaries.InSharedCache(part.Module.Path) {
		return symbolized.SystemLibrary
	}
	if m.Other != nil {
		if m.Evidence == "" {
			m.Evidence, m.Cause = provenance.OtherBuildID, new(otherBuild(path, part.Module, *m.Other))
		}
		j.warnings.Add(*m.Cause)
		j.addModule(Module{Path: m.Other.Path, BuildID: m.Other.BuildID, Status: Mismatched, Evidence: m.Evidence})
		return symbolized.Mismatched
	}
	if m.Cause != nil {
		j.warnings.Add(*m.Cause)
	} else if part.Weight > 0 {
		j.warnings.Add(missingBinary(path, part.Module, root))
	}
	if part.Module != (profile.Module{}) {
		j.addModule(Module{Path: part.Module.Path, BuildID: part.Module.BuildID, Status: Missing})
	}
	return symbolized.BinaryMissing
}

func (j *joined) addModule(m Module) {
	if !slices.ContainsFunc(j.modules, func(known Module) bool { known.Evidence = m.Evidence; return known == m }) {
		j.modules = append(j.modules, m)
	}
}

// matchWarnings says what is wrong with the binary that a part was bound to.
func matchWarnings(set *binaries.Set, recording *attribute.Recording, part *attribute.Part, m binaries.Match) (warnings problem.List) {
	fit := m.Binding.Fit
	if m.LacksSymbols(part) {
		warnings.Add(binaries.Stripped(recording.Path, m.Binding.Build.Ran().Info().Path))
	} else if fit.WrongBuild || fit.Withheld > 0 {
		warnings.Add(misfit(recording.Path, m.Binding))
	}
	if !fit.WrongBuild && fit.UnnamedShare >= binaries.Noise {
		warnings.Add(lacksFunctions(recording.Path, m.Binding))
	}
	if !m.IsMismatch() && m.Cause != nil && part.Weight > 0 {
		if cause := *m.Cause; cause.Code != binaries.CodeNoDebugInfo || !set.IsSystem(cause.Path) {
			warnings.Add(cause)
		} else if recording.Share(part) >= binaries.Noise && !binaries.InSharedCache(cause.Path) {
			cause.Cure = "To see its lines, install the package with its debug info, or name a debuginfod server."
			warnings.Add(cause)
		}
	}
	if fit.Mistranslated > 0 && !fit.WrongBuild {
		warnings.Add(mistranslated(recording.Path))
	}
	return warnings
}
