package workspace

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/workspace/history"
)

// A sighting is history's note of the builds that some profiles belonged to.
type sighting struct {
	Key      string  // of the profiles
	Written  []int64 // when each profile was
	Modules  []Module
	Warnings []problem.Problem
	Inputs   []seenBinary // by tally.Symbol.Module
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
	return key.String() + a.metric
}

// contentKey names the profiles whatever they are called in their folder.
func (a *attempt) contentKey() string {
	parts := []string{a.folder(), a.metric}
	for _, file := range a.files {
		parts = append(parts, file.digest)
	}
	return strings.Join(parts, " ")
}

// recall returns the sighting of the profiles, or else of those that they were
// copied or renamed from, as people do to keep a baseline.
func (a *attempt) recall() sighting {
	var seen sighting
	if alias := a.store.Alias(a.contentKey()); !a.store.Recall(a.key(), &seen) {
		a.store.Recall(alias, &seen)
	}
	return seen
}

func (a *attempt) written() []int64 {
	var times []int64
	for _, file := range a.files {
		times = append(times, file.modified.UnixNano())
	}
	return times
}

func (a *attempt) sighting() sighting {
	seen := sighting{Key: a.key(), Written: a.written(), Modules: a.snapshot.Modules, Warnings: a.snapshot.Warnings}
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
	return s.Key == earlier.Key && slices.Equal(s.Written, earlier.Written) && covered(s.Inputs, earlier.Inputs) && covered(s.Outputs, earlier.Outputs)
}

// restore takes the tally from history, and reports whether it was there.
func (a *attempt) restore(seen sighting) bool {
	t := a.store.Tally(seen.Key)
	if t == nil || len(t.Inputs) != len(a.files) {
		return false
	}
	for i, file := range a.files {
		t.Inputs[i].Path = file.path
	}
	a.tally, a.origins = t, nil
	for _, b := range seen.Inputs {
		a.origins = append(a.origins, origin{Origin: b.Origin, path: b.Path})
	}
	a.snapshot.Modules, a.snapshot.Warnings = seen.Modules, seen.Warnings
	return true
}

// remember notes in history which builds the profiles belong to, unless an earlier sighting says as much.
func (a *attempt) remember(earlier sighting) {
	if a.store == nil || len(a.origins) == 0 {
		return
	}
	now := a.sighting()
	if now.coveredBy(earlier) {
		return
	}
	for module, o := range a.origins {
		a.tally.Identify(module, o.binary.file)
	}
	a.store.Remember(a.key(), now, a.tally)
	a.store.SetAlias(a.contentKey(), a.key())

	programs := a.programs()
	known := a.store.Owners(a.folder())
	for _, file := range a.files {
		known[file.path] = history.Owner{Profile: file.version(), Programs: programs}
	}
	a.store.SetOwners(a.folder(), known)
}

// programs returns the identities of the binaries that the tally is current for, by path.
func (a *attempt) programs() map[string]string {
	programs := map[string]string{}
	for _, o := range a.origins {
		if !o.outdated {
			programs[o.path] = programOf(o.Identity)
		}
	}
	return programs
}

func (a *attempt) folder() string { return filepath.Dir(a.files[0].path) }

func (f *profileFile) version() string { return fmt.Sprint(f.digest, f.modified.UnixNano()) }

// dropOutdatedProfiles leaves out the profiles of a build that has been
// replaced, if there are others. Per-process files pile up across rebuilds.
func (a *attempt) dropOutdatedProfiles() {
	known := a.store.Owners(a.folder())
	if len(a.files) < 2 {
		return
	}
	replaced := map[string]bool{}
	outdated := func(file *profileFile) bool {
		owner := known[file.path]
		key := fmt.Sprint(owner.Programs)
		if _, ok := replaced[key]; !ok {
			replaced[key] = a.anyReplaced(owner.Programs)
		}
		return owner.Profile == file.version() && replaced[key]
	}
	if !slices.ContainsFunc(a.files, func(file *profileFile) bool { return !outdated(file) }) {
		return
	}
	for i, file := range slices.Backward(a.files) {
		if outdated(file) {
			a.files = slices.Delete(a.files, i, i+1)
			a.warn(problem.Problem{
				Code: codeNotMerged, Path: file.path, Cure: "Delete it, or load it by itself.",
				Message: "left out " + file.path + ": it is from an earlier build than the other profiles",
			})
		}
	}
}
