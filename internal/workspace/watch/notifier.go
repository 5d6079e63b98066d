package watch

import (
	"cmp"
	"errors"
	"io/fs"
	"sync"

	"github.com/fsnotify/fsnotify"

	"github.com/hotlens/hotlens/internal/base/regular"
)

// maxQueued is the number of distinct paths past which looking at everything is as quick.
const maxQueued = 1 << 14

// A notifier queues the paths of the system's events. It watches folders only,
// as a watch on a file is lost when a linker replaces it.
type notifier struct {
	system  *fsnotify.Watcher // nil if there is none to be had
	broken  error             // why not
	err     error             // why a folder could not be watched
	watched map[string]uint64 // real path to inode
	paths   map[uint64]string // the reverse
	drained chan struct{}

	mu         sync.Mutex
	queued     map[string]fsnotify.Op
	overflowed bool
}

func newNotifier(wake func()) *notifier {
	n := &notifier{watched: map[string]uint64{}, paths: map[uint64]string{}, drained: make(chan struct{})}
	n.system, n.broken = fsnotify.NewWatcher()
	if n.broken == nil {
		go n.drain(wake)
	}
	return n
}

func (n *notifier) failure() error { return cmp.Or(n.broken, n.err) }

func (n *notifier) drain(wake func()) {
	defer close(n.drained)
	for {
		select {
		case event, ok := <-n.system.Events:
			if !ok {
				return
			}
			n.queue(event, false)
		case _, ok := <-n.system.Errors:
			if !ok {
				return
			}
			n.queue(fsnotify.Event{}, true)
		}
		wake()
	}
}

func (n *notifier) queue(event fsnotify.Event, lost bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if lost || len(n.queued) >= maxQueued {
		n.overflowed = true
		return
	}
	if n.queued == nil {
		n.queued = map[string]fsnotify.Op{}
	}
	n.queued[event.Name] |= event.Op
}

// take empties the queue, and forgets the watches that may have gone with their
// folders: a new folder often gets the inode of the one that it replaces.
func (n *notifier) take() (events map[string]fsnotify.Op, overflowed bool) {
	n.mu.Lock()
	events, overflowed = n.queued, n.overflowed
	n.queued, n.overflowed = nil, false
	n.mu.Unlock()
	for dir := range n.watched {
		if overflowed || events[dir].Has(fsnotify.Remove|fsnotify.Rename) {
			n.remove(dir)
		}
	}
	return events, overflowed
}

// add watches the folder that is now at dir.
func (n *notifier) add(dir string) {
	inode := regular.StampOf(dir).Inode
	if old, ok := n.watched[dir]; n.system == nil || ok && old == inode {
		return
	}
	n.remove(dir)
	// The system has one watch for each folder, which follows a renaming, but its events keep the old path.
	if old, ok := n.paths[inode]; ok && regular.StampOf(old).Inode != inode {
		n.remove(old)
	}
	err := n.system.Add(dir)
	if err == nil {
		n.watched[dir], n.paths[inode] = inode, dir
	} else if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
		n.err = err
	}
}

func (n *notifier) remove(dir string) {
	if inode, ok := n.watched[dir]; ok {
		if n.paths[inode] == dir {
			delete(n.paths, inode)
		}
		delete(n.watched, dir)
		_ = n.system.Remove(dir) // The system drops the watch of a deleted folder by itself.
	}
}

func (n *notifier) close() {
	if n.system != nil {
		_ = n.system.Close()
		<-n.drained
	}
}
