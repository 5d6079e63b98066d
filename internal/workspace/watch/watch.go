// Package watch tells when files have changed and their writers seem done. It
// does not know what the files hold, nor whether a writer has really finished.
//
// Events only say where to look. What counts is a file's stamp, so lost events
// cost time and nothing else: a slow poll compares the same stamps.
package watch

import (
	"context"
	"sync"
	"time"

	"github.com/hotlens/hotlens/internal/base/regular"
)

// A Filter says which new entries of a folder matter.
type Filter struct {
	Folder  func(path string) bool // whether to look into it
	Name    func(name string) bool // whether to ask Content
	Content func(path string) bool
}

// Targets are what a reader of files depends on. Paths are absolute.
type Targets struct {
	Since   time.Time // from Mark, before the reading began
	Files   []string  // any change counts; they need not exist
	Present []string  // more such files, which did exist
	Folders []string  // likeliest first; a new or changed file counts if the Filter agrees
}

// Mark returns a time that is later than the changes made before the call, and earlier than those made after it.
func Mark() time.Time {
	const tick = 12 * time.Millisecond // File times come from a clock that lags by up to 10 ms.
	now := time.Now()
	time.Sleep(tick)
	return now
}

type timing struct {
	batch              time.Duration // for which events are gathered
	minQuiet, maxQuiet time.Duration
	maxDelay           time.Duration // before a writer that does not stop is reported
	slowPoll, fastPoll time.Duration // with events, and without
}

// A Watcher watches one set of Targets at a time.
type Watcher struct {
	ctx     context.Context // its end cuts a long scan short
	filter  Filter
	timing  timing
	changes chan struct{}
	wake    chan struct{}
	stop    context.CancelFunc
	done    chan struct{}

	mu       sync.Mutex
	notifier *notifier
	since    time.Time
	inputs   map[string]regular.Stamp
	routes   map[string]bool          // real paths at which an event may concern an input
	folders  map[string]regular.Stamp // by real path
	others   map[string]regular.Stamp // files in those that have changed while they were watched
	pending  debouncer
}

// New returns a Watcher with no targets, which works until ctx ends. The caller must close it.
func New(ctx context.Context, filter Filter) *Watcher {
	return start(ctx, filter, newNotifier, usualTiming())
}

func usualTiming() timing {
	return timing{
		batch: 25 * time.Millisecond, minQuiet: 150 * time.Millisecond, maxQuiet: 500 * time.Millisecond,
		maxDelay: 5 * time.Second, slowPoll: 3 * time.Second, fastPoll: 400 * time.Millisecond,
	}
}

func start(ctx context.Context, filter Filter, newNotifier func(wake func()) *notifier, t timing) *Watcher {
	ctx, stop := context.WithCancel(ctx)
	w := &Watcher{
		ctx: ctx, filter: filter, timing: t, stop: stop, pending: debouncer{timing: t, bursts: map[string]*burst{}},
		changes: make(chan struct{}, 1), wake: make(chan struct{}, 1), done: make(chan struct{}),
		others: map[string]regular.Stamp{},
	}
	w.notifier = newNotifier(func() { signal(w.wake) })
	go w.run()
	return w
}

// Changes yields a value for each settled run of changes. Unreceived values merge.
func (w *Watcher) Changes() <-chan struct{} { return w.changes }

// Set replaces the targets. What has changed since t.Since counts as a change.
// An error means that the system gives no events for some, which are polled instead.
func (w *Watcher) Set(t Targets) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	defer signal(w.wake)
	w.since = t.Since
	w.notifier.err = nil
	missing := w.setFolders(t.Folders)
	w.setInputs(append(missing, t.Files...), t.Present)
	w.poll()
	return w.notifier.failure()
}

// Close stops the watcher and releases what it holds.
func (w *Watcher) Close() {
	w.stop()
	<-w.done
	w.notifier.close()
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func (w *Watcher) run() {
	defer close(w.done)
	var polled pollRecord
	for timer := time.NewTimer(w.timing.fastPoll); ; timer.Reset(time.Until(w.round(&polled))) {
		select {
		case <-w.ctx.Done():
			return
		case <-w.wake:
			time.Sleep(w.timing.batch)
		case <-timer.C:
		}
	}
}

type pollRecord struct {
	at   time.Time
	took time.Duration
}

// round looks at whatever is due, and returns when the next round is.
func (w *Watcher) round(polled *pollRecord) time.Time {
	w.mu.Lock()
	defer w.mu.Unlock()
	events, overflowed := w.notifier.take()
	w.examine(events)
	if overflowed {
		for dir := range w.folders {
			w.folders[dir] = regular.Stamp{}
		}
	}
	if began := time.Now(); overflowed || !began.Before(w.nextPoll(*polled)) {
		w.poll()
		*polled = pollRecord{time.Now(), time.Since(began)}
	}
	if w.pending.isDue(time.Now()) {
		// Writes through a mapping raise no events, and polls are far apart.
		for _, path := range w.pending.paths() {
			w.check(path)
		}
		if w.pending.isDue(time.Now()) {
			w.pending.clear(time.Now())
			signal(w.changes)
		}
	}
	if due, ok := w.pending.due(); ok && due.Before(w.nextPoll(*polled)) {
		return due
	}
	return w.nextPoll(*polled)
}

// nextPoll keeps polling to 0.1% of a core while it only backs events up, and to 2% in their place.
func (w *Watcher) nextPoll(last pollRecord) time.Time {
	const longest = time.Minute
	if w.notifier.failure() != nil {
		return last.at.Add(min(max(w.timing.fastPoll, 50*last.took), longest))
	}
	return last.at.Add(max(w.timing.slowPoll, min(1000*last.took, longest)))
}
