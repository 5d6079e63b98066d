package workspace

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace/binaries"
	"github.com/hotlens/hotlens/internal/workspace/discover"
	"github.com/hotlens/hotlens/internal/workspace/provenance"
	"github.com/hotlens/hotlens/profile"
)

// successors are the later builds of some binaries, by their index among the origins.
type successors map[int]*binaries.Binary

// count returns the located counts of the profiles, for the binaries that are there now.
//
// Suppose that app is profiled, loaded, edited and built again. The profile's addresses mean
// nothing in the new app, so the counts that history kept from the first load are restored.
// Each function whose code is unchanged takes its counts to the new build, and the rest are stale.
func (l *loader) count(p profileSet, set *binaries.Set, names *symname.Memo) (counts, error) {
	record := l.recall(p)
	join := sync.OnceValues(func() (joined, error) { return l.join(p, set, names) })
	if next, ok := replacedBuilds(set, record, p, join); ok {
		if kept, ok := l.restore(p, record); ok {
			return l.carry(kept, set, next, names)
		}
	}
	j, err := join()
	if err != nil {
		return j.counts, err
	}
	c, err := l.locate(j.counts, set, names)
	if err != nil {
		return c, err
	}
	if j.sound && len(c.profiles.files) == len(p.files) {
		l.remember(c, set, record)
	}
	next := successors{}
	for module, o := range c.origins {
		if info, ok := j.laterBuilds[o.binary]; ok {
			if b, err := set.Open(info); err == nil {
				c.symbolized.Identify(module, o.binary.File)
				next[module] = b
			}
		}
	}
	return l.carry(c, set, next, names)
}

// replacedBuilds reports whether the profiles belong to recorded builds that have been
// replaced since, and by what. It joins the profiles only if the record does not settle that.
func replacedBuilds(set *binaries.Set, record buildRecord, p profileSet, join func() (joined, error)) (successors, bool) {
	rebuilt, changed := rebuiltSince(set, record)
	if changed && !profiledAgain(set, record, p, rebuilt) {
		return rebuilt, true
	}
	j, err := join()
	if err != nil || changed && !j.sound { // they were only touched
		return rebuilt, changed && !isCancelled(err)
	}
	moved := successorElsewhere(set, record, j)
	return moved, moved != nil && !profiledAgain(set, record, p, moved)
}

// rebuiltSince returns the binaries that are now at the paths of a
// record's inputs, and whether any binary has been replaced, BOLT's outputs included.
func rebuiltSince(set *binaries.Set, record buildRecord) (rebuilt successors, changed bool) {
	if len(set.Given) > 0 && !slices.ContainsFunc(set.Given, func(info indexer.Info) bool {
		return slices.ContainsFunc(record.Modules, func(m Module) bool { return slices.Contains(m.files(), info.Path) })
	}) {
		return nil, false // the user asks about other binaries
	}
	rebuilt = successors{}
	for i, then := range slices.Concat(record.Inputs, record.Outputs) {
		if set.Stamps.Note(then.Path).Modified == 0 {
			continue // a clean build leaves out BOLT's output, say
		}
		info, err := indexer.Identify(then.Path)
		if err != nil {
			return nil, false
		}
		now, err := set.Open(info.Select(then.Slice))
		if err != nil {
			return nil, false
		}
		if i < len(record.Inputs) && info.Bolted && programOf(set.Identity(now)) != programOf(then.Identity) {
			now = inputOf(set, now, then)
		}
		now.Pinned = true
		if programOf(set.Identity(now)) != programOf(then.Identity) {
			changed = true
			if i < len(record.Inputs) {
				rebuilt[i] = now
			}
		}
	}
	return rebuilt, changed
}

// inputOf returns the input of a BOLT output that has taken a binary's place:
// that very binary under another name, or a later build. Failing both, it returns the output.
func inputOf(set *binaries.Set, output *binaries.Binary, then recordedBinary) *binaries.Binary {
	for info := range set.Finder.BoltInputs(output.Info(), set.Given) {
		if input, err := set.Open(info); err == nil && programOf(set.Identity(input)) == programOf(then.Identity) {
			return input
		}
	}
	if build, err := set.OpenBuild(output.Info()); err == nil {
		return set.Of(build.Input)
	}
	return output
}

// anyReplaced reports whether another binary now stands at one of the paths. It
// is for counts that outlive their profile, and so cannot be carried over.
func (l *loader) anyReplaced(programs map[string]string) bool {
	for path, then := range programs {
		l.stamps.Note(path)
		if info, err := indexer.Identify(path); err == nil && then != "" {
			if now, err := l.store.Identity(info); err == nil && now != then {
				return true
			}
		}
	}
	return false
}

// successorElsewhere handles a rebuild to another path. It returns the binary that the
// profiles fit now, if that is another build than the recorded one, and the recorded one
// either is gone or is the only one that existed when the profiles were written.
func successorElsewhere(set *binaries.Set, record buildRecord, j joined) successors {
	if len(record.Inputs) != 1 || len(j.origins) != 1 {
		return nil
	}
	then, now, written := record.Inputs[0], j.origins[0], slices.Min(record.Written)
	if programOf(then.Identity) == programOf(now.Identity) {
		return nil
	}
	if set.Stamps.Note(then.Path).Modified != 0 {
		old, err := indexer.Identify(then.Path)
		sameBuild := old.Bolted || discover.SameBuildID(old.BuildID, now.binary.Info().BuildID) // its input, or a copy
		if err != nil || sameBuild || !j.sound || then.Made.UnixNano() > written || written >= now.Made.UnixNano() {
			return nil
		}
	}
	return successors{0: now.binary}
}

// programOf drops the debug file's part of an identity: finding one is no rebuild.
func programOf(identity string) string {
	program, _, _ := strings.Cut(identity, " ")
	return program
}

// profiledAgain reports whether the profiles are a new run of the later builds, although history knows their content.
func profiledAgain(set *binaries.Set, record buildRecord, p profileSet, rebuilt successors) bool {
	first, written := p.files[0], time.Unix(0, slices.Min(p.written()))
	nearby := func() []indexer.Info { return set.Finder.Binaries(first.path) }
	for _, b := range rebuilt {
		if !provenance.RanAgain(first.basis, written, b.Info(), nearby) {
			return false
		}
	}
	return record.Key == p.key() && !slices.Equal(p.written(), record.Written) && (len(rebuilt) > 0 || first.basis == profile.Counted)
}

// carry moves counts on to the later builds of some of their binaries.
func (l *loader) carry(c counts, set *binaries.Set, next successors, names *symname.Memo) (counts, error) {
	if len(next) == 0 {
		return c, nil
	}
	l.store.Encode() // history keeps the counts as they were profiled
	c.modules, c.origins = slices.Clone(c.modules), slices.Clone(c.origins)
	for _, module := range slices.Sorted(maps.Keys(next)) {
		b, info := next[module], next[module].Info()
		if !info.HasLines() {
			c.warnings.Add(*binaries.CauseOf(info))
		}
		c.moves = append(c.moves, c.symbolized.Carry(module, len(c.origins), b.File)...)
		c.origins[module].outdated = true
		c.origins = append(c.origins, newOrigin(set, b))
		c.origins[len(c.origins)-1].later = true
		stale, share := c.symbolized.Stale(module)
		if stale > 0 {
			c.warnings.Add(problem.Problem{
				Code: "binary-rebuilt", Path: info.Path, Cure: "Profile it again.",
				Message: fmt.Sprintf("%s was built again after it was profiled: the counts of %s, %s of the profile, are stale",
					info.Path, wording.Plural(stale, "changed function"), wording.Percent(share)),
			})
		}
		for i, m := range c.modules {
			if old := c.origins[module].path; m.Path == old || m.Input == old {
				if stale > 0 { // otherwise the profile fits this build as surely as it did the old one
					m.Status = Mismatched
				}
				c.modules[i] = Module{Path: info.Path, BuildID: info.BuildID, Status: m.Status, Debug: b.Debug, Evidence: provenance.SameCode}
			}
		}
	}
	return l.locate(c, set, names)
}
