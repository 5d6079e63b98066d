package workspace

import (
	"cmp"
	"fmt"
	"time"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/workspace/history"
	"github.com/hotlens/hotlens/profile"
)

// A joined is the outcome of laying the profiles on the binaries that are there now.
type joined struct {
	sound      bool                     // all that has a binary fits it
	successors map[*binary]indexer.Info // later builds of binaries that were found in perf's cache
}

// join matches each recording with its binaries, and makes the tally. If a
// binary makes it panic, it starts again without that one.
func (a *attempt) join() (joined, error) {
	before := *a.snapshot
	for {
		faults := len(a.faults)
		outcome, err := a.joinOnce()
		if len(a.faults) == faults {
			return outcome, err
		}
		*a.snapshot = before
	}
}

func (a *attempt) joinOnce() (joined, error) {
	join := attribute.NewJoin(a.names)
	outcome := joined{sound: true, successors: map[*binary]indexer.Info{}}
	var first *attribute.Build // of the first recording's heaviest part
	var files []*profileFile
	for i, file := range a.files {
		if len(a.files) > 1 {
			a.progress(i, len(a.files), "Adding up the profiles")
		}
		recording, err := a.recordingOf(file)
		if err != nil {
			return outcome, err
		}
		matches := make([]match, len(recording.Parts))
		for j, part := range recording.Parts {
			m, err := a.match(recording.Path, part)
			if err != nil {
				return outcome, err
			}
			matches[j] = m
			if m.binding != nil {
				a.of(m.binding.Build.Input).used, a.of(m.binding.Build.Ran()).used = true, true
			}
		}
		if len(matches) > 0 && matches[0].binding != nil && !matches[0].binding.Fit.WrongBuild {
			first = cmp.Or(first, matches[0].binding.Build)
			if matches[0].binding.IsOtherBuildOf(first) {
				a.warn(problem.Problem{
					Code: codeNotMerged, Path: recording.Path, Cure: "Load it by itself, or compare the two with `hotlens diff`.",
					Message: fmt.Sprintf("left out %s: it is from another build than %s", recording.Path, first.Input.Info().Path),
				})
				continue
			}
		}
		if err := guarded(recording.Path, func() error { a.add(join, recording, matches, &outcome); return nil }); err != nil {
			a.findFaults(recording, matches)
			return outcome, err
		}
		files = append(files, file)
	}
	a.files, a.tally, a.origins = files, join.Symbolized, nil
	for _, b := range join.Binaries {
		a.origins = append(a.origins, a.originOf(a.of(b)))
	}
	a.warnOfUnusedBinaries()
	if len(a.tally.Symbols) == 0 && len(a.snapshot.Modules) == 0 && a.snapshot.blocker() != nil {
		return outcome, *a.snapshot.blocker()
	}
	return outcome, nil
}

func (a *attempt) originOf(b *binary) origin {
	// Stripping writes the binary again, at any time after its debug file was split off.
	made := time.Unix(0, min(a.note(b.Info().Path).Modified, a.note(b.debugPath()).Modified))
	return origin{Origin: history.Origin{Identity: a.identity(b), Made: made}, path: b.Info().Path, binary: b}
}

// add adds one recording to the join, and says in the snapshot what became of each of its parts.
func (a *attempt) add(join *attribute.Join, recording *attribute.Recording, matches []match, outcome *joined) {
	bindings, absent := map[*attribute.Part]*attribute.Binding{}, map[*attribute.Part]symbolized.Reason{}
	for i, part := range recording.Parts {
		m := matches[i]
		if m.binding == nil {
			absent[part] = a.reportAbsent(recording.Path, part, m)
			continue
		}
		bindings[part] = m.binding
		module := a.moduleOf(m.binding.Build)
		fit := m.binding.Fit
		if m.verified {
			module.Status = Verified
		}
		if m.lacksSymbols(part) {
			a.warn(stripped(recording.Path, module.Path))
		} else if fit.WrongBuild || fit.Withheld > 0 {
			a.warn(misfit(recording.Path, m.binding))
		}
		if !fit.WrongBuild && fit.UnnamedShare >= noise {
			a.warn(lacksFunctions(recording.Path, m.binding))
		}
		if !m.isSound() {
			outcome.sound = false
		}
		if m.isMismatch() {
			module.Status = Mismatched
		} else if m.flaw != nil && part.Weight > 0 {
			a.warnOfFlaw(*m.flaw, recording.Share(part))
		}
		if fit.Mistranslated > 0 && !fit.WrongBuild {
			a.warn(tangled(recording.Path))
		}
		if m.other != nil && m.verified && !a.isOurs(module.Path) && !m.other.Bolted {
			outcome.successors[a.of(m.binding.Build.Input)] = *m.other
		}
		a.addModule(module)
	}
	join.Add(recording, bindings, absent)
}

// noise is the share of a sampled profile that may fail to fit the right binary.
const noise = 0.01

// reportAbsent warns of a part that has no binary, and returns the reason for its weight.
func (a *attempt) reportAbsent(path string, part *attribute.Part, m match) symbolized.Reason {
	if m.other != nil {
		a.warn(otherBuild(path, part.Module, *m.other))
		a.addModule(Module{Path: m.other.Path, BuildID: m.other.BuildID, Status: Mismatched})
		return symbolized.Mismatched
	}
	if m.flaw != nil {
		a.warn(*m.flaw)
	} else if part.Weight > 0 {
		a.warn(missingBinary(path, part.Module, "in "+a.Root))
	}
	if part.Module != (profile.Module{}) {
		a.addModule(Module{Path: part.Module.Path, BuildID: part.Module.BuildID, Status: Missing})
	}
	return symbolized.BinaryMissing
}
