package discover

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/fspath"
)

// InDSYM returns the debug files in a dSYM bundle, or nil if the path is not one.
func InDSYM(bundle string) (paths []string) {
	if !strings.EqualFold(filepath.Ext(bundle), ".dSYM") {
		return nil
	}
	dir := filepath.Join(bundle, "Contents", "Resources", "DWARF")
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") { // the Finder's own
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// dsymsOf returns the files of the dSYM bundles that are named after a binary,
// or after a bundle that holds it, as Foo.app holds Contents/MacOS/Foo.
func (f *Finder) dsymsOf(b indexer.Info) searchStep {
	return func() []indexer.Info {
		if !b.MachO {
			return nil
		}
		paths := InDSYM(b.Path + ".dSYM")
		for _, holder := range fspath.Ancestors(fspath.Real(b.Path)) {
			paths = append(paths, InDSYM(holder+".dSYM")...)
		}
		return f.at(paths...)()
	}
}
