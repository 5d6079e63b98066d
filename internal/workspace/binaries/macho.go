package binaries

import (
	"fmt"
	"strings"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/workspace/discover"
)

// withDSYMsOpened replaces each dSYM bundle among some paths with the files in it.
func withDSYMsOpened(paths []string) (files []string) {
	for _, path := range paths {
		inside := discover.InDSYM(path)
		if files = append(files, inside...); inside == nil {
			files = append(files, path)
		}
	}
	return files
}

// machOIdentity returns what the lines of a binary depend on besides its content: which slice
// is meant, and for a debug map, which link. An edit that only moves lines gives the same binary
// with the same UUID, so only the time of the link tells that the object files are other ones.
func (s *Set) machOIdentity(info indexer.Info) string {
	if !info.HasDebugMap {
		return info.Slice
	}
	return fmt.Sprint(info.Slice, s.Stamps.Note(info.Path).Modified)
}

func otherSlice(open, wanted indexer.Info) problem.Problem {
	return problem.Problem{
		Code: CodeMismatch, Path: open.Path, Cure: "Load the runs of each architecture by themselves, or compare them with `hotlens diff`.",
		Message: fmt.Sprintf("%s ran both as %s and as %s, and the counts of the second are left out", open.Path, open.Slice, wanted.Slice),
	}
}

// InSharedCache reports whether a path is that of a library of macOS. Those have no files, only a place in the loader's shared cache.
func InSharedCache(path string) bool {
	const usersFiles = "/System/Volumes/Data/"
	return strings.HasPrefix(path, "/System/") && !strings.HasPrefix(path, usersFiles) ||
		strings.HasPrefix(path, "/usr/lib/") && strings.HasSuffix(path, ".dylib") || path == "/usr/lib/dyld"
}

// SelectSlice returns the slice of a universal file that the user has named. Any other file comes back as it is.
func SelectSlice(info indexer.Info, name string) (indexer.Info, error) {
	if selected := info.Select(name); selected.Slice == name || len(info.Slices) < 2 {
		return selected, nil
	}
	var names []string
	for _, s := range info.Slices {
		names = append(names, s.Slice)
	}
	return info, problem.Problem{
		Path: info.Path, Cure: "Choose one of them with --arch.",
		Message: fmt.Sprintf("%s is a universal file for %s", info.Path, strings.Join(names, " and ")),
	}
}
