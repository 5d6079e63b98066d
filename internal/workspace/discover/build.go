package discover

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/fspath"
)

// FromBuild returns the file that a relative path leads to from a folder between a binary and
// the root, the nearest first, or "". The workspace may hold several checkouts, each with its own builds.
func (f *Finder) FromBuild(file indexer.File, binary string) string {
	recorded := strings.TrimPrefix(newWanted(file).recorded, bazelRoot)
	if _, isMapped := f.mapped(recorded); isMapped || isAbs(recorded) {
		return ""
	}
	for _, dir := range fspath.Ancestors(filepath.Dir(binary)) {
		if dir == f.root || !fspath.Holds(f.root, dir) {
			break
		}
		paths := []string{from(dir, recorded)}
		if m := f.goModules.get(dir, readGoModule); m.path != "" {
			paths = append(inModules([]goModule{m}, recorded), paths...)
		}
		// A build folder may link back to the sources, as Bazel's does.
		if found, ok := firstFile(paths...); ok {
			if inRoot, ok := fspath.Below(f.realRoot, fspath.Real(found)); ok {
				return filepath.Join(f.root, inRoot)
			}
		}
	}
	return ""
}

// NotAt returns a file as missing, once the one that was found for it has turned out to be a mere namesake.
// The path that it goes by is no other file's: its recorded one, below its binary if it is relative.
func (f *Finder) NotAt(file indexer.File, namesake, binary string) Source {
	recorded := newWanted(file).recorded
	lost := from(f.root, recorded)
	if isFile(lost) {
		lost = filepath.Join(cmp.Or(binary, namesake), filepath.Join("/", recorded))
	}
	return Source{Path: lost, Cure: fmt.Sprintf("%s has its name, but is another file. Open the folder that holds this one, or %s", namesake, mapAdvice(path.Dir(recorded), "FOLDER"))}
}
