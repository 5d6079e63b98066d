package discover

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/profile"
)

// formatByName returns the format of a file that only a profile is named like, or "".
// Such a file is offered whatever it holds, or if only root can read it,
// so that the user hears what is wrong with it.
func formatByName(path string) profile.Format {
	switch name := strings.ToLower(filepath.Base(path)); {
	case strings.HasSuffix(name, ".fdata"):
		return profile.Fdata
	case strings.HasSuffix(name, ".pprof"):
		return profile.Pprof
	case strings.HasSuffix("."+name, ".perf.data"):
		return profile.PerfData
	}
	return ""
}

// Broken returns a file that would have been a candidate for m, were it not cut
// short or otherwise unreadable. near is the profile that names m.
func (f *Finder) Broken(m profile.Module, near string) (string, bool) {
	dir := f.folderOf(near)
	var paths []string
	if recorded := strings.TrimSuffix(m.Path, " (deleted)"); recorded != "" {
		paths = []string{from(dir, recorded), from(f.root, recorded)}
	} else if stem, _, ok := strings.Cut(filepath.Base(near), "."); ok && stem != "" {
		// A linker leaves its output empty at first. A script of that name is none of our business.
		namesake := filepath.Join(dir, stem)
		if head, _ := regular.ReadHead(namesake, make([]byte, linkedHeadSize)); len(head) < linkedHeadSize {
			paths = []string{namesake}
		}
	}
	var found []string
	for _, s := range f.binaries() {
		if m.Path == "" && s.isNative || filepath.Base(s.path) == path.Base(m.Path) {
			found = append(found, s.path)
		}
	}
	slices.SortStableFunc(found, func(a, b string) int { return distance(dir, filepath.Dir(a)) - distance(dir, filepath.Dir(b)) })
	for _, path := range append(paths, found...) {
		if isFile(path) && f.identify(path) == nil {
			return path, f.ctx.Err() == nil
		}
	}
	return "", false
}
