package remarks

import (
	"context"
	"debug/buildinfo"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/fspath"
	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/remark"
	"github.com/hotlens/hotlens/internal/workspace/discover"
)

// How many files and folders a search lists. Most builds write no records, so it gives up after a millisecond or so unless it has met one.
const (
	glanceEntries = 1000
	maxEntries    = 500_000
)

// recordsOf returns the paths of the records that may be a binary's.
func (r Request) recordsOf(ctx context.Context, b Binary) []string {
	if folder := goFolder(b.Path); folder != "" {
		return search(ctx, []string{folder}, maxEntries, func(name string) bool { return strings.HasSuffix(name, ".json") })
	}
	dir, name := filepath.Dir(b.Path), filepath.Base(b.Path)
	// CMake and Meson keep a program's objects in a folder that is named after it.
	starts := []string{filepath.Join(dir, "CMakeFiles", name+".dir"), b.Path + ".p", dir, r.Root}
	switch {
	case r.Listed && fspath.Holds(r.Root, b.Path):
		return r.Records
	case r.Listed:
		starts = starts[:len(starts)-1]
	}
	budget := glanceEntries
	if r.Thorough && fspath.Holds(r.Root, b.Path) {
		budget = maxEntries
	}
	paths := slices.Concat(r.Records, search(ctx, starts, budget, IsRecord))
	slices.Sort(paths)
	return slices.Compact(paths)
}

// IsRecord reports whether a file is named like a record of LLVM's or gcc's.
func IsRecord(name string) bool { return remark.FormatOf(name) != 0 }

// search lists folders and those below them, breadth first, until it has seen budget entries and no match.
func search(ctx context.Context, queue []string, budget int, matches func(name string) bool) (paths []string) {
	seen := map[string]bool{}
	for entries := 0; len(queue) > 0 && entries < budget && ctx.Err() == nil; queue = queue[1:] {
		dir := queue[0]
		if info, err := os.Stat(dir); seen[dir] || err != nil || !info.IsDir() {
			continue
		}
		seen[dir] = true
		folder, err := os.Open(dir)
		for err == nil && entries < budget {
			var batch []fs.DirEntry
			batch, err = folder.ReadDir(glanceEntries)
			for _, entry := range batch {
				if entries++; entry.IsDir() && discover.Searches(filepath.Join(dir, entry.Name())) {
					queue = append(queue, filepath.Join(dir, entry.Name()))
				} else if !entry.IsDir() && matches(entry.Name()) {
					paths, budget = append(paths, filepath.Join(dir, entry.Name())), maxEntries
				}
			}
		}
		folder.Close()
	}
	return paths
}

// goFlag matches the compiler's flag that names the folder, unless that is on another machine.
var goFlag = regexp.MustCompile(`-json[= ]0,(?:file://)?((?:/[^/\\]|[A-Za-z]:)[^\s'"]*)`)

// goFolder returns where the build of a Go program was told to write its records, or "".
func goFolder(binary string) string {
	f, err := regular.Open(binary)
	if err != nil {
		return ""
	}
	defer f.Close()
	info, err := buildinfo.Read(f)
	if err != nil {
		return ""
	}
	for _, setting := range info.Settings {
		if m := goFlag.FindStringSubmatch(setting.Value); setting.Key == "-gcflags" && m != nil {
			return m[1]
		}
	}
	return ""
}
