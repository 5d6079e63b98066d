package workspace

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/history"
	"github.com/hotlens/hotlens/internal/problem"
)

// A sighting is history's note of the builds that some profiles belonged to.
type sighting struct {
	Written  []int64 // when each profile was
	Modules  []Module
	Warnings []problem.Problem
	Inputs   []seenBinary // by tally.Body.Module
	Outputs  []seenBinary // those of BOLT that ran
}

type seenBinary struct {
	history.Origin
	Path string
}

// key names the profiles, as they are now, in history.
func (a *attempt) key() string {
	var key strings.Builder
	for _, file := range a.files {
		fmt.Fprintln(&key, file.path, file.digest)
	}
	return key.String() + a.recordings[0].Metric().Name
}

func (a *attempt) written() []int64 {
	var times []int64
	for _, file := range a.files {
		times = append(times, file.modified.UnixNano())
	}
	return times
}

// count makes the tally, with all its locations. If a binary has been built
// again since the profiles were first seen with it, their old addresses are not
// read against the new code: the tally from then is carried over.
func (a *attempt) count() error {
	key := a.key()
	var seen sighting
	recalled := a.store.Recall(key, &seen)
	rebuilt, changed := a.rebuiltSince(seen)
	if changed && !a.profiledAgain(seen, rebuilt) && a.restore(key, seen) {
		return a.carry(rebuilt)
	}

	before := *a.snapshot
	outcome, err := a.join()
	if changed && !isCancelled(err) && (err != nil || !outcome.sound) { // the profile was only touched
		if *a.snapshot = before; a.restore(key, seen) {
			return a.carry(rebuilt)
		}
		outcome, err = a.join()
	}
	if err != nil {
		return err
	}
	if err := a.locateAll(); err != nil {
		return err
	}
	if now := a.sighting(); a.store != nil && outcome.sound && len(a.origins) > 0 && key == a.key() && (!recalled || !now.coveredBy(seen)) {
		for module, o := range a.origins {
			a.tally.Mark(module, o.binary.file)
		}
		a.store.Remember(key, now, a.tally)
	}
	return a.carry(a.successorsOf(outcome))
}

func (a *attempt) sighting() sighting {
	seen := sighting{Written: a.written(), Modules: a.snapshot.Modules, Warnings: a.snapshot.Warnings}
	for _, o := range a.origins {
		seen.Inputs = append(seen.Inputs, seenBinary{o.Origin, o.path})
	}
	for _, m := range a.snapshot.Modules {
		if m.Input != "" {
			seen.Outputs = append(seen.Outputs, seenBinary{a.originOf(a.opened[m.Path]).Origin, m.Path})
		}
	}
	return seen
}

// coveredBy reports whether an earlier sighting says all that this one does.
func (s sighting) coveredBy(earlier sighting) bool {
	covered := func(now, then []seenBinary) bool {
		return !slices.ContainsFunc(now, func(b seenBinary) bool {
			return !slices.ContainsFunc(then, func(e seenBinary) bool { return e.Path == b.Path && e.Identity == b.Identity })
		})
	}
	return slices.Equal(s.Written, earlier.Written) && covered(s.Inputs, earlier.Inputs) && covered(s.Outputs, earlier.Outputs)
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
		a.note(then.Path)
		info, err := indexer.Identify(then.Path)
		if err != nil {
			return nil, false
		}
		now, err := a.open(info)
		if err != nil {
			return nil, false
		}
		if now.used = true; programOf(a.identity(now)) != programOf(then.Identity) {
			if changed = true; i < len(seen.Inputs) {
				rebuilt[i] = now
			}
		}
	}
	return rebuilt, changed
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

// restore takes the tally from history, and reports whether it was there.
func (a *attempt) restore(key string, seen sighting) bool {
	t := a.store.Tally(key)
	if t == nil || len(t.Profiles) != len(a.files) {
		return false
	}
	a.tally, a.origins = t, nil
	for _, b := range seen.Inputs {
		a.origins = append(a.origins, origin{Origin: b.Origin, path: b.Path})
	}
	a.snapshot.Modules, a.snapshot.Warnings = seen.Modules, seen.Warnings
	return true
}

func (a *attempt) successorsOf(outcome joined) map[int]*binary {
	successors := map[int]*binary{}
	for module, o := range a.origins {
		if info, ok := outcome.successors[o.binary]; ok {
			if next, err := a.open(info); err == nil {
				a.tally.Mark(module, o.binary.file)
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
		if flaw := flawOf(next.Info()); !next.Info().HasDWARF {
			a.warn(*flaw)
		}
		a.tally.Carry(module, len(a.origins), next.file)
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
	status := Verified // by the fingerprints
	if stale, share := a.tally.Stale(module); stale > 0 {
		status = Mismatched
		a.warn(problem.Problem{
			Code: "binary-rebuilt", Path: next.Path, Cure: "Profile it again.",
			Message: fmt.Sprintf("%s was built again after it was profiled: the counts of %d changed function%s, %s of the profile, are stale",
				next.Path, stale, plural(stale), percent(share)),
		})
	}
	a.snapshot.Modules = slices.Clone(a.snapshot.Modules)
	for i, m := range a.snapshot.Modules {
		if old := a.origins[module].path; m.Path == old || m.Input == old {
			a.snapshot.Modules[i] = Module{Path: next.Path, BuildID: next.BuildID, Status: status, Debug: a.opened[next.Path].debug}
		}
	}
}

func plural(n int) string {
	if n == 1 {
		return ""
	}
	return "s"
}
