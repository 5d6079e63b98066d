package workspace

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/workspace/binaries"
	"github.com/hotlens/hotlens/internal/workspace/history"
	"github.com/hotlens/hotlens/internal/workspace/provenance"
	"github.com/hotlens/hotlens/profile"
)

// A buildRecord is what history keeps about the builds that some profiles belonged to.
type buildRecord struct {
	Key      string  // of the profiles
	Written  []int64 // when each profile was written
	Modules  []Module
	Warnings []problem.Problem
	Inputs   []recordedBinary // by symbolized.SymbolCounts.Module
	Outputs  []recordedBinary // the BOLT outputs that ran

	StackBinaries []string // those that the stacks were worked out with
}

type recordedBinary struct {
	provenance.Origin
	Path  string
	Slice string // of a universal file
}

// key names the profiles, as they are now, in history.
func (p profileSet) key() string {
	var key strings.Builder
	for _, file := range p.files {
		fmt.Fprintln(&key, file.path, file.digest)
	}
	return key.String() + p.metric
}

func (p profileSet) digests() string {
	var key strings.Builder
	for _, file := range p.files {
		fmt.Fprintln(&key, cmp.Or(file.digest, file.path))
	}
	return key.String()
}

// contentKey names the profiles whatever they are called.
func (p profileSet) contentKey() string { return p.digests() + p.metric }

// aliases are the keys under which a copy of the profiles finds their record: in the same folder, or
// anywhere for the same workspace. Another workspace may have the same exact counts from a build of its own.
func (l *loader) aliases(p profileSet) []string {
	return []string{p.folder() + " " + p.contentKey(), "in " + l.Root + " " + p.contentKey()}
}

// recall returns the record of the profiles, or else of those that they were
// copied or renamed from, as people do to keep a baseline.
func (l *loader) recall(p profileSet) (record buildRecord) {
	keys := []string{p.key()}
	for _, alias := range l.aliases(p) {
		keys = append(keys, l.store.Alias(alias))
	}
	for _, key := range keys {
		if l.store.Recall(key, &record) {
			break
		}
	}
	if record.hasWorseStacks(p.stackBinaries()) {
		return buildRecord{}
	}
	return record
}

func (p profileSet) written() []int64 {
	var times []int64
	for _, file := range p.files {
		times = append(times, file.modified.UnixNano())
	}
	return times
}

// coveredBy reports whether an earlier record says all that this one does.
func (s buildRecord) coveredBy(earlier buildRecord) bool {
	covered := func(now, then []recordedBinary) bool {
		return !slices.ContainsFunc(now, func(b recordedBinary) bool {
			return !slices.ContainsFunc(then, func(e recordedBinary) bool { return e.Path == b.Path && e.Identity == b.Identity })
		})
	}
	return s.Key == earlier.Key && covered(s.Inputs, earlier.Inputs) && covered(s.Outputs, earlier.Outputs)
}

// restore returns the counts that were kept with a record, if they are still there.
func (l *loader) restore(p profileSet, record buildRecord) (counts, bool) {
	kept := l.store.Profile(record.Key)
	if kept == nil || len(kept.Inputs) != len(p.files) {
		return counts{}, false
	}
	for i, file := range p.files {
		kept.Inputs[i].Path = file.path
	}
	c := counts{profiles: p, symbolized: kept, modules: record.Modules, warnings: record.Warnings, restored: slices.Concat(record.Inputs, record.Outputs)}
	for _, b := range record.Inputs {
		c.origins = append(c.origins, origin{Origin: b.Origin, path: b.Path})
	}
	return c, true
}

// remember keeps counts in history with a record of their builds, unless an earlier record says as much.
func (l *loader) remember(c counts, set *binaries.Set, earlier buildRecord) {
	if l.store == nil || len(c.origins) == 0 {
		return
	}
	p := c.profiles
	record := buildRecord{Key: p.key(), Written: p.written(), Modules: c.modules, Warnings: c.warnings, StackBinaries: p.stackBinaries()}
	for _, o := range c.origins {
		record.Inputs = append(record.Inputs, recordedBinary{o.Origin, o.path, o.binary.Info().Slice})
	}
	for _, m := range c.modules {
		if m.Input != "" {
			record.Outputs = append(record.Outputs, recordedBinary{Origin: newOrigin(set, set.At(m.Path)).Origin, Path: m.Path})
		}
	}
	if len(earlier.Written) == len(record.Written) && p.files[0].basis != profile.Counted {
		record.Written = earlier.Written // a copy is the same run
	}
	if record.coveredBy(earlier) {
		return
	}
	var identities []string
	for module, o := range c.origins {
		c.symbolized.Identify(module, o.binary.File)
		identities = append(identities, o.Identity)
	}
	l.store.Remember(record.Key, record, c.symbolized, identities)
	for _, alias := range l.aliases(p) {
		l.store.SetAlias(alias, record.Key)
	}

	known, programs := l.store.Owners(p.folder()), c.programs()
	for _, file := range p.files {
		known[file.path] = history.Owner{Profile: file.version(), Programs: programs}
	}
	l.store.SetOwners(p.folder(), known)
}

func (p profileSet) folder() string { return filepath.Dir(p.files[0].path) }

// version tells one run from another. Only an instrumented program can write the same bytes twice.
func (f *profileFile) version() string {
	if f.basis == profile.Counted {
		return fmt.Sprint(f.digest, f.modified.UnixNano())
	}
	return f.digest
}

// withoutOutdated leaves out the profiles of a build that has been
// replaced, if there are others. Per-process files pile up across rebuilds.
func (l *loader) withoutOutdated(p profileSet) (_ profileSet, warnings problem.List) {
	known := l.store.Owners(p.folder())
	if len(p.files) < 2 {
		return p, nil
	}
	replaced := map[string]bool{}
	outdated := func(file *profileFile) bool {
		owner := known[file.path]
		key := fmt.Sprint(owner.Programs)
		if _, ok := replaced[key]; !ok {
			replaced[key] = l.anyReplaced(owner.Programs)
		}
		return owner.Profile == file.version() && replaced[key]
	}
	if !slices.ContainsFunc(p.files, func(file *profileFile) bool { return !outdated(file) }) {
		return p, nil
	}
	p.files = slices.Clone(p.files)
	for i, file := range slices.Backward(p.files) {
		if outdated(file) {
			p.files = slices.Delete(p.files, i, i+1)
			warnings.Add(problem.Problem{
				Code: codeNotMerged, Path: file.path, Cure: "Delete it, or load it by itself.",
				Message: "left out " + file.path + ": it is from an earlier build than the other profiles",
			})
		}
	}
	return p, warnings
}
