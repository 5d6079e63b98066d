package workspace

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace/discover"
)

// count makes the tally, with all its locations. If a binary has been built
// again since the profiles were first seen with it, their old addresses are not
// read against the new code: the tally from then is carried over.
func (a *attempt) count() error {
	a.dropOutdatedProfiles()
	key, seen := a.key(), a.recall()
	rebuilt, changed := a.rebuiltSince(seen)
	if changed && !a.profiledAgain(seen, rebuilt) && a.restore(seen) {
		return a.carry(rebuilt)
	}

	outcome, err := a.join()
	if onlyTouched := changed && !isCancelled(err) && (err != nil || !outcome.sound); onlyTouched && a.restore(seen) {
		return a.carry(rebuilt)
	}
	if err != nil {
		return err
	}
	if moved := a.successorElsewhere(seen, outcome); moved != nil && !a.profiledAgain(seen, moved) && a.restore(seen) {
		return a.carry(moved)
	}
	if err := a.locateAll(); err != nil {
		return err
	}
	if outcome.sound && key == a.key() {
		a.remember(seen)
	}
	return a.carry(a.successorsOf(outcome))
}

// rebuiltSince returns, by module, the binaries that now stand where those of a
// sighting stood, and whether any binary has been replaced, BOLT's outputs included.
func (a *attempt) rebuiltSince(seen sighting) (rebuilt map[int]*binary, changed bool) {
	if len(a.given) > 0 && !slices.ContainsFunc(a.given, func(info indexer.Info) bool {
		return slices.ContainsFunc(seen.Modules, func(m Module) bool { return slices.Contains(m.files(), info.Path) })
	}) {
		return nil, false // the user asks about other binaries
	}
	rebuilt = map[int]*binary{}
	for i, then := range slices.Concat(seen.Inputs, seen.Outputs) {
		if a.note(then.Path).Modified == 0 {
			continue // a clean build leaves out BOLT's output, say
		}
		info, err := indexer.Identify(then.Path)
		if err != nil {
			return nil, false
		}
		now, err := a.open(info)
		if err != nil {
			return nil, false
		}
		if i < len(seen.Inputs) && info.Bolted && programOf(a.identity(now)) != programOf(then.Identity) {
			now = a.inputOf(now, then)
		}
		now.used = true
		if programOf(a.identity(now)) != programOf(then.Identity) {
			changed = true
			if i < len(seen.Inputs) {
				rebuilt[i] = now
			}
		}
	}
	return rebuilt, changed
}

// inputOf returns the input of a BOLT output that has taken a binary's place:
// that very binary under another name, or a later build. Failing both, it returns the output.
func (a *attempt) inputOf(output *binary, then seenBinary) *binary {
	for info := range a.finder.BoltInputs(output.Info(), a.given) {
		if input, err := a.open(info); err == nil && programOf(a.identity(input)) == programOf(then.Identity) {
			return input
		}
	}
	if build, err := a.openBuild(output.Info()); err == nil {
		return a.of(build.Input)
	}
	return output
}

// anyReplaced reports whether another binary now stands at one of the paths. It
// is for counts that outlive their profile, and so cannot be carried over.
func (l *loader) anyReplaced(programs map[string]string) bool {
	for path, then := range programs {
		l.note(path)
		if info, err := indexer.Identify(path); err == nil && then != "" {
			if now, err := l.store.Identity(info); err == nil && now != then {
				return true
			}
		}
	}
	return false
}

// successorElsewhere returns, as the successor of the one binary of a sighting,
// the one that the profiles fit now, if that is another build and either the old
// one is gone, or only the old one can have been there when they were written.
func (a *attempt) successorElsewhere(seen sighting, outcome joined) map[int]*binary {
	if len(seen.Inputs) != 1 || len(a.origins) != 1 {
		return nil
	}
	then, now, written := seen.Inputs[0], a.origins[0], slices.Min(a.written())
	if programOf(then.Identity) == programOf(now.Identity) {
		return nil
	}
	if a.note(then.Path).Modified != 0 {
		old, err := indexer.Identify(then.Path)
		sameBuild := old.Bolted || discover.SameBuildID(old.BuildID, now.binary.Info().BuildID) // its input, or a copy
		if err != nil || sameBuild || !outcome.sound || then.Made.UnixNano() > written || written >= now.Made.UnixNano() {
			return nil
		}
	}
	return map[int]*binary{0: now.binary}
}

// programOf drops the debug file's part of an identity: finding one is no rebuild.
func programOf(identity string) string {
	program, _, _ := strings.Cut(identity, " ")
	return program
}

// profiledAgain reports whether the profiles were written anew after the rebuild.
// A deterministic program can give the very same bytes again.
func (a *attempt) profiledAgain(seen sighting, rebuilt map[int]*binary) bool {
	written := a.written()
	for _, b := range rebuilt {
		if a.note(b.Info().Path).Modified > slices.Min(written) {
			return false
		}
	}
	return !slices.Equal(written, seen.Written)
}

func (a *attempt) successorsOf(outcome joined) map[int]*binary {
	successors := map[int]*binary{}
	for module, o := range a.origins {
		if info, ok := outcome.successors[o.binary]; ok {
			if next, err := a.open(info); err == nil {
				a.tally.Identify(module, o.binary.file)
				successors[module] = next
			}
		}
	}
	return successors
}

// carry moves the tally on to the later builds of some of its modules.
func (a *attempt) carry(rebuilt map[int]*binary) error {
	for module := range len(a.origins) {
		next := rebuilt[module]
		if next == nil {
			continue
		}
		a.store.Encode() // the tally as it was profiled
		if flaw := flawOf(next.Info()); !next.Info().HasDWARF {
			a.warn(*flaw)
		}
		a.moves = append(a.moves, a.tally.Carry(module, len(a.origins), next.file)...)
		a.origins[module].outdated = true
		a.origins = append(a.origins, a.originOf(next))
		a.reportRebuild(module, next.Info())
	}
	if len(rebuilt) == 0 {
		return nil
	}
	return a.locateAll()
}

func (a *attempt) reportRebuild(module int, next indexer.Info) {
	stale, share := a.tally.Stale(module)
	if stale > 0 {
		a.warn(problem.Problem{
			Code: "binary-rebuilt", Path: next.Path, Cure: "Profile it again.",
			Message: fmt.Sprintf("%s was built again after it was profiled: the counts of %s, %s of the profile, are stale",
				next.Path, wording.Plural(stale, "changed function"), wording.Percent(share)),
		})
	}
	a.snapshot.Modules = slices.Clone(a.snapshot.Modules)
	for i, m := range a.snapshot.Modules {
		if old := a.origins[module].path; m.Path == old || m.Input == old {
			if stale > 0 { // else the profile is as surely this build's as it was the old one's
				m.Status = Mismatched
			}
			a.snapshot.Modules[i] = Module{Path: next.Path, BuildID: next.BuildID, Status: m.Status, Debug: a.opened[next.Path].debug}
		}
	}
}
