package discover

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/hotlens/hotlens/internal/base/fspath"
)

// Expand returns the files that patterns name, each once and as an absolute path,
// and the patterns that name none. A pattern is a path or a glob, relative to root.
func Expand(root string, patterns []string) (paths, unmatched []string) {
	seen := map[string]bool{}
	for _, pattern := range patterns {
		matches := expand(root, pattern)
		if len(matches) == 0 {
			unmatched = append(unmatched, pattern)
		}
		for _, path := range matches {
			if !seen[path] {
				seen[path] = true
				paths = append(paths, path)
			}
		}
	}
	return paths, unmatched
}

func expand(root, pattern string) []string {
	// Whatever is there is meant, so that the reader can say why a folder or a FIFO will not do.
	if _, err := os.Stat(Absolute(root, pattern)); err == nil {
		return []string{Absolute(root, pattern)}
	}
	dir, glob := splitPattern(root, pattern)
	matches, _ := doublestar.Glob(os.DirFS(dir), glob, doublestar.WithNoFollow()) // A bad pattern matches nothing.
	for i, match := range matches {
		matches[i] = filepath.Join(dir, match)
	}
	slices.Sort(matches)
	return slices.DeleteFunc(matches, func(path string) bool { return !isFile(path) })
}

// PatternFolders returns the folders in which a new match of a glob could appear. The first may not exist yet.
func PatternFolders(root, pattern string) []string {
	if !strings.ContainsAny(pattern, "*?[{") {
		return nil
	}
	dir, glob := splitPattern(root, pattern)
	folders := []string{dir}
	parts := strings.Split(glob, "/")
	for i, part := range parts {
		if i == len(parts)-1 && part != "**" {
			break
		}
		_ = doublestar.GlobWalk(os.DirFS(dir), strings.Join(parts[:i+1], "/"), func(match string, entry fs.DirEntry) error {
			if !entry.Type().IsRegular() && match != "." {
				folders = append(folders, filepath.Join(dir, match))
			}
			return nil
		}, doublestar.WithNoFollow()) // A bad pattern matches nothing.
	}
	return folders
}

// splitPattern returns the folder in which a pattern's first wildcard applies, and the rest of it.
func splitPattern(root, pattern string) (dir, glob string) {
	// The root's own name may hold characters that are special in a glob.
	if rel, ok := fspath.Below(root, pattern); ok {
		pattern = rel
	}
	dir, glob = doublestar.SplitPattern(filepath.ToSlash(pattern))
	return Absolute(root, dir), glob
}
