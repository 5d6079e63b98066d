package watch

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/fsnotify/fsnotify"

	"github.com/hotlens/hotlens/internal/base/regular"
)

const (
	maxFolders    = 40_000 // that are polled; half of it is kept for new ones
	maxOthers     = 10_000
	alwaysScanned = 4 // the likeliest folders, which are scanned even if they look unchanged
)

// maxWatched is how many folders get events, and how many new ones may join them.
// The system's limit is shared with the editor.
func maxWatched() int {
	if runtime.GOOS == "linux" {
		return 2048
	}
	return 64 // kqueue takes a descriptor for each file in a folder.
}

// setFolders returns the folders that do not exist.
func (w *Watcher) setFolders(paths []string) (missing []string) {
	links := resolver{}
	w.folders = map[string]regular.Stamp{}
	for i, path := range paths[:min(len(paths), maxFolders/2)] {
		dir := links.resolve(path)
		if !dir.isDir {
			missing = append(missing, path)
			continue
		}
		if i < maxWatched() {
			w.notifier.add(dir.path)
		} else {
			w.notifier.remove(dir.path)
		}
		stamp := regular.StampOf(dir.path)
		// The poll that follows scans these. Rewriting a file in place does not change its folder's stamp.
		if w.isRecent(stamp) || i < alwaysScanned {
			stamp = regular.Stamp{}
		}
		w.folders[dir.path] = stamp
	}
	return missing
}

// poll compares every stamp.
func (w *Watcher) poll() {
	for _, dir := range slices.Collect(maps.Keys(w.folders)) {
		switch old, stamp := w.folders[dir], regular.StampOf(dir); {
		case stamp == regular.Stamp{}:
			w.forget(dir)
		case stamp != old:
			w.scan(dir, old.Inode != 0 && old.Inode != stamp.Inode)
		}
	}
	for _, path := range slices.Collect(maps.Keys(w.others)) {
		w.check(path)
	}
	w.checkInputs()
}

// examine looks at the paths that events have named.
func (w *Watcher) examine(events map[string]fsnotify.Op) {
	concernsInputs := false
	for path, op := range events {
		concernsInputs = concernsInputs || w.routes[path]
		_, isFolder := w.folders[path]
		_, inFolder := w.folders[filepath.Dir(path)]
		switch {
		case isFolder && op.Has(fsnotify.Remove|fsnotify.Rename):
			w.forget(path)
			w.adopt(path)
		case !inFolder, op.Has(fsnotify.Create) && w.adopt(path):
		case w.filter.Name(filepath.Base(path)):
			w.check(path)
		}
	}
	if concernsInputs {
		w.checkInputs()
	}
}

func (w *Watcher) forget(dir string) {
	delete(w.folders, dir)
	w.notifier.remove(dir)
}

// adopt reports whether path is a folder, and takes it in if it is a new one.
func (w *Watcher) adopt(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return false
	}
	dir, err := filepath.EvalSymlinks(path)
	_, known := w.folders[dir]
	leadsUp := strings.HasPrefix(path, strings.TrimSuffix(dir, string(filepath.Separator))+string(filepath.Separator))
	if err == nil && !known && !leadsUp && len(w.folders) < maxFolders && w.filter.Folder(path) {
		w.scan(dir, true)
	}
	return true
}

// scan checks the recent files of a folder, or all of a new one: moving a folder leaves its files' times alone.
func (w *Watcher) scan(dir string, isNew bool) {
	if len(w.notifier.watched) < 2*maxWatched() {
		w.notifier.add(dir)
	}
	w.folders[dir] = regular.StampOf(dir)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if w.ctx.Err() != nil {
			return
		}
		path := filepath.Join(dir, entry.Name())
		isLink := entry.Type() == fs.ModeSymlink
		if _, known := w.folders[path]; known && !isNew || !entry.IsDir() && !isLink && !w.filter.Name(entry.Name()) {
			continue
		}
		if !isNew && !w.isRecent(regular.StampOf(path)) && (!isLink || !w.isRecentLink(entry)) {
			continue
		}
		if isNew {
			delete(w.folders, path) // It went with the folder that this one replaces.
		}
		if (entry.Type().IsRegular() || !w.adopt(path)) && w.filter.Name(entry.Name()) {
			w.check(path)
		}
	}
}

func (w *Watcher) isRecentLink(entry fs.DirEntry) bool {
	info, err := entry.Info()
	return err == nil && info.ModTime().After(w.since)
}
