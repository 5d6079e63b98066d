package discover

import (
	"hash/crc32"
	"io"
	"path"
	"path/filepath"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/fspath"
	"github.com/hotlens/hotlens/internal/base/regular"
)

// DebugFile returns a file with the debug info of b, or failing that, with the symbols that b lacks.
func (f *Finder) DebugFile(b indexer.Info, given []indexer.Info) (path string, ok bool) {
	isGiven := func(d indexer.Info) bool {
		return slices.ContainsFunc(given, func(g indexer.Info) bool { return g.Path == d.Path })
	}
	suits := func(d indexer.Info) bool {
		return d.Path != b.Path && (d.HasDWARF || d.HasSymtab && !b.HasSymtab) && describes(d.Select(b.BuildID), b, isGiven(d))
	}
	inTree := f.inTree(b.Path)
	if isSystemFolder(filepath.Dir(b.Path)) && !isGiven(b) {
		inTree = f.namedAfter(b) // Nearly every profile touches such a binary, which is no reason to open every file.
	}
	for d := range search(suits,
		listed(given),
		f.at(f.debugLinks(b)...),
		f.dsymsOf(b),
		f.at(slices.Concat(byBuildID(f.debugDir, b.BuildID, ".debug"), byBuildID(f.root, b.BuildID, ".debug"), InPerfCache(b.BuildID))...),
		f.besides(b.Path),
		inTree,
		f.fromDebuginfod(b.BuildID, "debuginfo"),
	) {
		if d.HasDWARF {
			return d.Path, true
		}
		if !ok {
			path, ok = d.Path, true
		}
	}
	return path, ok
}

// namedAfter finds the files in the tree that have a name which a package would give to b's debug file.
func (f *Finder) namedAfter(b indexer.Info) searchStep {
	return func() []indexer.Info {
		var paths []string
		for _, name := range append(byBuildID("", b.BuildID, ".debug"), b.DebugLink, b.Path+".debug", b.Path) {
			paths = append(paths, f.namesakes(name, b.Path)...)
		}
		return f.at(paths...)()
	}
}

// describes reports whether d's addresses are those of b.
func describes(d, b indexer.Info, isGiven bool) bool {
	hasIDs := d.BuildID != "" && b.BuildID != ""
	switch {
	case d.Bolted != b.Bolted, hasIDs && !SameBuildID(d.BuildID, b.BuildID):
		return false // A BOLT output keeps the debug link of its input, whose addresses it has changed.
	case hasIDs && !b.Bolted:
		return true
	case hasIDs && isGiven: // All outputs of one input share an ID, so it takes the user's word too.
		return b.BoltCommand == "" || b.BoltCommand == d.BoltCommand
	}
	return b.DebugLink != "" && (isGiven || filepath.Base(d.Path) == path.Base(b.DebugLink)) && hasCRC(d.Path, b.DebugLinkCRC)
}

// debugLinks returns the places where GDB would look for the file that b links to.
func (f *Finder) debugLinks(b indexer.Info) []string {
	if b.DebugLink == "" {
		return nil
	}
	name, dir := path.Base(b.DebugLink), filepath.Dir(fspath.Real(b.Path))
	return []string{
		filepath.Join(filepath.Dir(b.Path), name), filepath.Join(dir, name),
		filepath.Join(dir, ".debug", name), filepath.Join(f.debugDir, dir, name),
	}
}

func hasCRC(path string, want uint32) bool {
	file, err := regular.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	crc := crc32.NewIEEE()
	_, err = io.Copy(crc, file)
	return err == nil && crc.Sum32() == want
}

// Companions returns a function that lists the places, best first, where a
// .dwo, .dwp or dwz file of b may be. The indexer checks what it finds there.
func (f *Finder) Companions(b indexer.Info) func(indexer.Companion) []string {
	return func(c indexer.Companion) []string {
		if c.BuildID != "" {
			return f.sharedDebugFile(c, b.Path)
		}
		if mapped, ok := f.mapped(path.Clean(c.Name)); ok {
			return append([]string{mapped}, f.namesakes(c.Name, b.Path)...)
		}
		return f.namesakes(c.Name, b.Path)
	}
}

// sharedDebugFile finds the file into which dwz moved what several binaries share.
func (f *Finder) sharedDebugFile(c indexer.Companion, near string) []string {
	for _, paths := range []func() []string{
		func() []string { return byBuildID(f.debugDir, c.BuildID, ".debug") },
		func() []string { return f.namesakes(c.Name, near) },
		func() []string { return f.download(c.BuildID, "debuginfo") },
	} {
		for _, path := range paths() {
			if hasBuildID(path, c.BuildID) {
				return []string{path}
			}
		}
	}
	return nil
}

// namesakes returns the files in the tree with the base name of recorded: the
// longest common suffix first, then the nearest to the file near.
func (f *Finder) namesakes(recorded, near string) []string {
	var paths []string
	for _, m := range f.matches(fspath.Elements(recorded), func(a, b match) int {
		if a.suffix != b.suffix {
			return b.suffix - a.suffix
		}
		return distance(near, a.path) - distance(near, b.path)
	}) {
		paths = append(paths, m.path)
	}
	return paths
}
