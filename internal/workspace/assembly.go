package workspace

import (
	"context"
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/disasm"
	"github.com/hotlens/hotlens/internal/model/assembly"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/objfile"
	"github.com/hotlens/hotlens/internal/objfile/formats"
	"github.com/hotlens/hotlens/internal/workspace/binaries"
)

const codeNoAssembly = "no-assembly"

// A profiledBuild is where the code of one module of a symbolized profile is.
type profiledBuild struct {
	Module
	replaced   bool              // the files are known to be of another build than the profile
	identities map[string]string // if the counts are from history, what the files have to be, by path
}

// profiledBuilds returns the binary that ran for each origin. If the counts are a sum over several outputs of BOLT, that is their input.
func (c counts) profiledBuilds() []profiledBuild {
	builds := make([]profiledBuild, len(c.origins))
	for i, o := range c.origins {
		b := profiledBuild{Module: Module{Path: o.path}, replaced: o.outdated || o.later, identities: map[string]string{}}
		modules := slices.DeleteFunc(slices.Clone(c.modules), func(m Module) bool { return m.Path != o.path && m.Input != o.path })
		if len(modules) == 1 {
			b.Module = modules[0]
		}
		for _, then := range c.restored {
			if then.Path == b.Path || then.Path == b.Input {
				b.identities[then.Path] = programOf(then.Identity)
			}
		}
		builds[i] = b
	}
	return builds
}

// Assembly lists copies of functions that assembly.Find has found in the snapshot's profile, given the request that
// loaded it. A snapshot holds no code, so this opens the binaries again, and fails unless they are still the profiled ones.
func (s *Snapshot) Assembly(ctx context.Context, r Request, copies []assembly.Copy, syntax disasm.Syntax) (listings []*assembly.Listing, err error) {
	l, _, err := newLoader(ctx, r, s)
	if err != nil {
		return nil, err
	}
	set, err := l.newBinarySet(nil)
	if err != nil {
		return nil, err
	}
	defer set.Close()
	for _, c := range copies {
		build, err := s.buildOf(c)
		if err != nil {
			return nil, err
		}
		var listing *assembly.Listing
		if err := objfile.Guard(func() (err error) { listing, err = l.list(s, set, build, c, syntax); return err }); err != nil {
			return nil, err
		}
		listings = append(listings, listing)
	}
	return listings, nil
}

// buildOf returns the build that a copy's counts are about, if they are counts of its instructions.
func (s *Snapshot) buildOf(c assembly.Copy) (profiledBuild, error) {
	main := s.Profile.Symbols[c.Symbols[0]]
	name := symname.Short(main.Function.Name)
	for _, i := range c.Symbols {
		switch symbol := s.Profile.Symbols[i]; {
		case symbol.NoLineReason == symbolized.BinaryMissing:
			return profiledBuild{}, problem.Problem{Code: codeNoAssembly, Message: "the binary that has " + name + " was not found", Cure: "Name it with --binary."}
		case symbol.Module == symbolized.NoModule || symbol.Coarse:
			return profiledBuild{}, problem.Problem{
				Code: codeNoAssembly, Message: fmt.Sprintf("%s does not count the single instructions of %s", s.Profiles[0], name),
				Cure: "Record with `perf record`, or with `hotlens record` if the binary has a build ID.",
			}
		case s.code[symbol.Module].replaced || symbol.Stale || symbol.Withheld:
			return profiledBuild{}, notProfiledCode(s.code[symbol.Module].Path)
		}
	}
	return s.code[main.Module], nil
}

func notProfiledCode(path string) problem.Problem {
	return problem.Problem{
		Code: codeNoAssembly, Path: path,
		Message: path + " is not the build that was profiled, so its instructions have no counts",
		Cure:    "Profile it again, or name the profiled binary with --binary.",
	}
}

func (l *loader) list(s *Snapshot, set *binaries.Set, build profiledBuild, c assembly.Copy, syntax disasm.Syntax) (*assembly.Listing, error) {
	if l.anyReplaced(build.identities) {
		return nil, notProfiledCode(build.Path)
	}
	set.Given = nil
	for _, path := range build.files() {
		info, err := indexer.Identify(path)
		if err != nil {
			return nil, binaries.Unreadable(path, err)
		}
		set.Given = append(set.Given, info.Select(build.BuildID))
	}
	opened, err := set.OpenBuild(set.Given[0])
	if err != nil {
		return nil, err
	}
	if module := moduleOf(set, opened.Build); module.Input != build.Input {
		return nil, notProfiledCode(build.Path)
	}
	file, err := formats.MapSlice(build.Path, build.BuildID)
	if err != nil {
		return nil, binaries.Unreadable(build.Path, err)
	}
	defer file.Close()
	listing, err := assembly.List(s.Profile, c, &listedBinary{l, set, opened.Build, file, s.Profile}, syntax)
	if err != nil {
		return nil, err
	}
	for _, path := range build.files() {
		then, now := s.stamps[path], l.stamps.Note(path)
		if then.Changed, now.Changed = 0, 0; then != now && then.Modified != 0 {
			return nil, notProfiledCode(path)
		}
	}
	listing.Binary = build.Path
	return listing, l.checkUnchanged(build.files())
}
