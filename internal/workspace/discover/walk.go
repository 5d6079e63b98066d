package discover

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/fspath"
	"github.com/hotlens/hotlens/internal/base/order"
	"github.com/hotlens/hotlens/internal/base/parallel"
	"github.com/hotlens/hotlens/internal/base/problem"
)

// A folder is a listed directory.
type folder struct {
	path   string // as reached from the root
	real   string
	linked bool     // reached through a symbolic link
	files  []string // names of regular files
	links  []string // names of symbolic links to regular files
}

// A file is a regular file in the tree.
type file struct {
	path   string
	linked bool // it is, or is reached through, a symbolic link
}

// each calls visit for each file of the folder.
func (d *folder) each(visit func(name string, linked bool)) {
	for _, name := range d.files {
		visit(name, d.linked)
	}
	for _, name := range d.links {
		visit(name, true)
	}
}

// A tree is the outcome of a walk.
type tree struct {
	folders []*folder       // shallowest first, those behind links last
	skipped []*folder       // not listed: they hold other people's files
	seen    map[string]bool // real paths
}

// Searches reports whether profiles and binaries are looked for in the folder at path.
func Searches(path string) bool {
	return !isThirdParty(filepath.Base(path)) && !isRepository(filepath.Base(path)) && !isKernels(fspath.Real(path))
}

// isKernels reports whether a real path holds the kernel's files, which look regular but can block a reader.
func isKernels(path string) bool {
	isIn := func(dir string) bool { return strings.HasPrefix(path+"/", dir) }
	return isIn("/proc/") || isIn("/sys/") || isIn("/dev/") && !isIn("/dev/shm/")
}

func isThirdParty(name string) bool {
	return name == "testdata" || name == "vendor" || name == "node_modules"
}

func isRepository(name string) bool {
	return name == ".git" || name == ".hg" || name == ".svn" || name == ".jj"
}

func (f *Finder) walk() *tree {
	f.mark(&f.walked)
	t := &tree{seen: map[string]bool{f.realRoot: true}}
	if f.options.CacheDir != "" {
		t.seen[fspath.Real(f.options.CacheDir)] = true
	}
	f.descend(t, []*folder{{path: f.root, real: f.realRoot}}, isThirdParty)
	return t
}

func (f *Finder) indexNames() map[string][]file {
	main := f.tree()
	all := &tree{folders: slices.Clone(main.folders), seen: maps.Clone(main.seen)}
	f.descend(all, slices.Clone(main.skipped), func(string) bool { return false })
	named := map[string][]file{}
	for _, d := range all.folders {
		d.each(func(name string, linked bool) {
			named[name] = append(named[name], file{d.join(name), linked})
		})
	}
	return named
}

// join is filepath.Join without the cleaning, which would be most of a large walk's work.
func (d *folder) join(name string) string { return child(d.path, name) }

func child(dir, name string) string {
	if os.IsPathSeparator(dir[len(dir)-1]) {
		return dir + name
	}
	return dir + string(filepath.Separator) + name
}

// descend lists the folders in queue and all below them, breadth first, so that
// a limit costs the deepest ones. Links wait until nothing else is left, so
// that a folder goes by its own name if it has one in the tree.
func (f *Finder) descend(t *tree, queue []*folder, skip func(name string) bool) {
	const batchSize = 256
	var links []*folder
	admit := func(d *folder) {
		switch name := filepath.Base(d.path); {
		case t.seen[d.real] || isRepository(name) || isKernels(d.real):
			return
		case skip(name):
			t.skipped = append(t.skipped, d)
		default:
			queue = append(queue, d)
		}
		t.seen[d.real] = true
	}
	for entries := 0; len(queue) > 0 && f.ctx.Err() == nil; {
		if entries > f.limits.entries {
			f.warnOfLimit(fmt.Sprintf("only the first %d files and folders were listed", f.limits.entries))
			return
		}
		batch := queue[:min(len(queue), batchSize)]
		queue = queue[len(batch):]
		t.folders = append(t.folders, batch...)
		for i, below := range parallel.Map(batch, f.list) {
			entries += len(batch[i].files) + len(batch[i].links) + len(below.folders) + len(below.links)
			links = append(links, below.links...)
			for _, d := range below.folders {
				admit(d)
			}
		}
		if len(queue) == 0 {
			for _, d := range links {
				admit(d)
			}
			links = nil
		}
	}
}

func (f *Finder) warnOfLimit(what string) {
	f.warn(problem.Problem{
		Code: "discovery-limit", Message: f.root + " is too large to search whole: " + what, Path: f.root,
		Cure: "Name the profiles and binaries in the settings, or open a smaller folder.",
	})
}

type subfolders struct{ folders, links []*folder }

// list fills in d's files. An unreadable folder is an empty one.
func (f *Finder) list(d *folder) (below subfolders) {
	entries, _ := os.ReadDir(d.path)
	for _, entry := range entries {
		switch name := entry.Name(); entry.Type() {
		case 0:
			d.files = append(d.files, name)
		case fs.ModeDir:
			below.folders = append(below.folders, &folder{path: d.join(name), real: child(d.real, name), linked: d.linked})
		case fs.ModeSymlink, fs.ModeIrregular: // A junction on Windows is irregular.
			info, err := os.Stat(d.join(name))
			if err == nil && info.Mode().IsRegular() && !isKernels(fspath.Real(d.join(name))) {
				d.links = append(d.links, name)
			} else if err == nil && info.IsDir() {
				if target := fspath.Real(d.join(name)); f.follows(target) {
					below.links = append(below.links, &folder{path: d.join(name), real: target, linked: true})
				}
			}
		}
	}
	return below
}

// follows reports whether a link to the folder target can be part of the project.
func (f *Finder) follows(target string) bool {
	return !fspath.Holds(target, f.realRoot)
}

func isBelowAny(path string, dirs ...string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return fspath.Holds(dir, path) })
}

// Folders returns the folders in which a new profile or binary would be found,
// likeliest first. It is empty if no question has needed the tree.
func (f *Finder) Folders() []string {
	f.mu.Lock()
	walked, sniffed, sniffedBinaries := f.walked, f.sniffed, f.sniffedBinaries
	f.mu.Unlock()
	if !walked {
		return nil
	}
	const holdsProfile, holdsBinary = 2, 1
	rank := map[string]int{}
	if sniffed || sniffedBinaries {
		for _, b := range f.binaries() {
			rank[filepath.Dir(b.path)] = holdsBinary
		}
	}
	if sniffed {
		for _, p := range f.inventory().profiles {
			rank[filepath.Dir(p.path)] = holdsProfile
		}
	}
	var paths []string
	for _, d := range f.tree().folders {
		paths = append(paths, d.path)
	}
	slices.SortStableFunc(paths, func(a, b string) int {
		return cmp.Or(order.TrueFirst(a == f.root, b == f.root), rank[b]-rank[a], depth(a)-depth(b))
	})
	return paths
}
