package discover

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/fspath"
)

// Absolute returns a path from the user's settings as an absolute one.
func Absolute(root, path string) string {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return from(root, path)
}

// from returns path as seen from dir.
func from(dir, path string) string {
	// On Windows, merely looking at a recorded \\host\share would contact that host.
	if filepath.IsAbs(path) && (len(filepath.VolumeName(path)) <= len("C:") || filepath.VolumeName(path) == filepath.VolumeName(dir)) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func firstFile(paths ...string) (string, bool) {
	if i := slices.IndexFunc(paths, isFile); i >= 0 {
		return paths[i], true
	}
	return "", false
}

func depth(path string) int { return strings.Count(path, string(filepath.Separator)) }

// distance returns the number of steps from one folder to another.
func distance(a, b string) int {
	as, bs := fspath.Elements(a), fspath.Elements(b)
	for len(as) > 0 && len(bs) > 0 && as[0] == bs[0] {
		as, bs = as[1:], bs[1:]
	}
	return len(as) + len(bs)
}
