package watch

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/hotlens/hotlens/internal/base/regular"
)

func (w *Watcher) setInputs(files, present []string) {
	before := w.inputs
	w.inputs = map[string]regular.Stamp{}
	for i, path := range slices.Concat(present, files) {
		if _, repeated := w.inputs[path]; repeated {
			continue
		}
		stamp, known := before[path]
		if !known {
			stamp = regular.StampOf(path)
			if w.isRecent(stamp) || i < len(present) && stamp == (regular.Stamp{}) {
				w.pending.note(path, time.Now())
			}
		}
		w.inputs[path] = stamp
	}
}

func (w *Watcher) isRecent(s regular.Stamp) bool {
	if s.Changed != 0 {
		return s.Changed > w.since.UnixNano()
	}
	return s.Modified > w.since.UnixNano()
}

// checkInputs renews the watches on the path to each input, and only then compares
// its stamp, since a change before a watch is set raises no event.
func (w *Watcher) checkInputs() {
	links := resolver{}
	w.routes = map[string]bool{}
	dirs := map[string]bool{}
	for input := range w.inputs {
		w.trace(input, links, dirs)
		w.trace(links.resolve(input).path, links, dirs)
	}
	for dir := range dirs {
		w.notifier.add(dir)
	}
	for dir := range w.notifier.watched {
		if _, isFolder := w.folders[dir]; !isFolder && !dirs[dir] {
			w.notifier.remove(dir)
		}
	}
	for input := range w.inputs {
		w.check(input)
	}
}

// trace notes each element of the path to a file, and the folders in which a change of it
// would show: the nearest that exists, and each that holds a link on the way.
func (w *Watcher) trace(file string, links resolver, dirs map[string]bool) {
	held := false
	for path := file; filepath.Dir(path) != path; path = filepath.Dir(path) {
		parent := links.resolve(filepath.Dir(path))
		w.routes[filepath.Join(parent.path, filepath.Base(path))] = true
		if parent.isDir && (!held || links.resolve(path).isLink) {
			dirs[parent.path], held = true, true
		}
	}
}

// check notes a change if the file's stamp is new and the file matters.
func (w *Watcher) check(path string) {
	stamp := regular.StampOf(path)
	if old, isInput := w.inputs[path]; isInput {
		w.inputs[path] = stamp
		if stamp != old {
			w.pending.note(path, time.Now())
		}
		return
	}
	if stamp == (regular.Stamp{}) {
		delete(w.others, path)
	} else if stamp != w.others[path] {
		if len(w.others) >= maxOthers {
			clear(w.others)
		}
		w.others[path] = stamp
		if w.filter.Content(path) {
			w.pending.note(path, time.Now())
		}
	}
}

// A resolver follows symbolic links, looking at each folder once.
type resolver map[string]resolution

type resolution struct {
	path          string // as far as it exists
	isDir, isLink bool
}

func (r resolver) resolve(path string) resolution {
	found, ok := r[path]
	if ok {
		return found
	}
	found.path = path
	if dir := filepath.Dir(path); dir != path {
		found.path = filepath.Join(r.resolve(dir).path, filepath.Base(path))
	}
	info, err := os.Lstat(found.path)
	found.isLink = err == nil && info.Mode()&fs.ModeSymlink != 0
	if found.isLink {
		if target, err := filepath.EvalSymlinks(found.path); err == nil {
			found.path = target
		}
		info, err = os.Stat(found.path)
	}
	found.isDir = err == nil && info.IsDir()
	r[path] = found
	return found
}
