package workspace

import (
	"context"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/workspace/config"
	"github.com/hotlens/hotlens/internal/workspace/discover"
	"github.com/hotlens/hotlens/internal/workspace/remote"
	"github.com/hotlens/hotlens/internal/workspace/watch"
)

// An Observer hears of a Live's loads, one call at a time and in order. It must not call Close.
type Observer interface {
	Progress(Progress)
	// Loaded ends each load that was not superseded. While there are no counts
	// yet, it may first get a Partial snapshot.
	Loaded(*Snapshot)
}

// maxSuperseded is how many loads in a row may be given up for a change on disk.
// Without it, a profile that is rewritten faster than it loads would never show.
const maxSuperseded = 2

type loadFunc func(ctx context.Context, r Request, previous *Snapshot) *Snapshot

// A Live is a workspace folder that loads again whenever its files change.
type Live struct {
	load     loadFunc
	observer Observer
	watcher  *watch.Watcher
	snapshot atomic.Pointer[Snapshot]
	wake     chan struct{}
	stop     context.CancelFunc
	running  sync.WaitGroup
	telling  sync.Mutex // held while the observer is called

	mu         sync.Mutex
	request    Request
	wanted     bool               // a load is to begin
	asked      bool               // by the user, who gets its outcome at once
	cancel     context.CancelFunc // of the load under way, if any
	superseded int                // loads given up since one ended
}

// Watch starts the first load, and returns at once. r's Progress and Preview are replaced by calls to o.
func Watch(ctx context.Context, r Request, o Observer) *Live {
	return watchWith(ctx, r, o, Load)
}

func watchWith(ctx context.Context, r Request, o Observer, load loadFunc) *Live {
	ctx, stop := context.WithCancel(ctx)
	r.live, r.fetched, r.growing = true, remote.NewProfiles(ctx), &growingFiles{}
	l := &Live{load: load, observer: o, request: r, stop: stop, wake: make(chan struct{}, 1)}
	l.watcher = watch.New(ctx, watch.Filter{
		Folder:  func(path string) bool { return path != r.CacheDir && discover.Searches(path) },
		Name:    discover.Considers,
		Content: discover.Recognizes,
	})
	l.Reload()
	l.running.Go(func() { l.loadOnDemand(ctx) })
	l.running.Go(func() { l.followChanges(ctx) })
	return l
}

// Snapshot returns the latest snapshot, or nil before the first. It never waits.
func (l *Live) Snapshot() *Snapshot { return l.snapshot.Load() }

// Loading reports whether a load is under way or about to begin.
func (l *Live) Loading() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.wanted || l.cancel != nil
}

// Configure loads again with other settings. The same settings change nothing.
func (l *Live) Configure(s config.Settings) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !reflect.DeepEqual(s, l.request.Settings) {
		l.request.Settings, l.asked = s, true
		l.demand(true)
		l.request.fetched.Forget(append([]string{s.Baseline}, s.Profiles...)...)
	}
}

// Reload gives up the load under way, if any, and starts another. Nothing else fetches a URL again, except a query's own interval.
func (l *Live) Reload() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.asked = true
	l.demand(true)
	l.request.fetched.Forget()
}

// Close stops loading and watching. Once it returns, the observer hears no more.
func (l *Live) Close() {
	l.stop()
	l.running.Wait()
}

// demand asks for a load. The caller holds l.mu.
func (l *Live) demand(supersede bool) {
	if supersede && l.cancel != nil {
		l.cancel()
	}
	l.wanted = true
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

func (l *Live) followChanges(ctx context.Context) {
	poll := time.Tick(writerPoll)
	for {
		select {
		case <-ctx.Done():
			return
		case now := <-poll:
			l.loadIfDue(now)
			l.loadIfWritten(now)
		case <-l.watcher.Changes():
			l.mu.Lock()
			l.demand(l.superseded < maxSuperseded)
			l.mu.Unlock()
		}
	}
}

// loadIfDue asks for a load if a query's interval has passed. A slow server gets no second query meanwhile.
func (l *Live) loadIfDue(now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.wanted && l.cancel == nil && l.request.fetched.ForgetDue(now) {
		l.demand(false)
	}
}

func (l *Live) loadOnDemand(ctx context.Context) {
	defer l.watcher.Close()
	var previous *Snapshot
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
			return
		case <-l.wake:
		}
		if s := l.loadOnce(ctx, previous); s != nil {
			previous = s
			l.publish(ctx, s)
		}
	}
}

// loadOnce returns nil if the load was superseded.
func (l *Live) loadOnce(ctx context.Context, previous *Snapshot) *Snapshot {
	since := watch.Mark()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r, asked := l.begin(cancel)
	r.Progress = func(p Progress) { l.tell(ctx, func() { l.observer.Progress(p) }) }
	r.Preview = nil
	if previous == nil || previous.Heat == nil {
		r.Preview = func(s *Snapshot) { l.publish(ctx, s) }
	}
	s := l.loadSafely(ctx, r, previous)
	if ctx.Err() == nil {
		if err := l.watcher.Set(targetsOf(s, since)); err != nil {
			s = withPollingWarning(s, err)
		}
	}
	grace := previous.gracePeriod(s)
	stands := asked || grace == 0 || l.settle(ctx, s, grace)

	l.mu.Lock()
	defer l.mu.Unlock()
	l.cancel = nil
	if !stands || ctx.Err() != nil {
		l.superseded++
		l.asked = l.asked || asked
		l.demand(false)
		return nil
	}
	l.superseded = 0
	l.snapshot.Store(s) // Whoever sees Loading turn false must see its outcome.
	return s
}

func (l *Live) begin(cancel context.CancelFunc) (r Request, asked bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	select {
	case <-l.wake: // This load meets that demand too.
	default:
	}
	asked = l.asked
	l.wanted, l.asked, l.cancel = false, false, cancel
	return l.request, asked
}

func (l *Live) publish(ctx context.Context, s *Snapshot) {
	l.tell(ctx, func() {
		l.snapshot.Store(s)
		l.observer.Loaded(s)
	})
}

func (l *Live) tell(ctx context.Context, call func()) {
	l.telling.Lock()
	defer l.telling.Unlock()
	if ctx.Err() == nil {
		call()
	}
}

// loadSafely turns a panic into a failure that keeps the last good counts.
func (l *Live) loadSafely(ctx context.Context, r Request, previous *Snapshot) (s *Snapshot) {
	if err := problem.Guard(r.Root, func() error { s = l.load(ctx, r, previous); return nil }); err != nil {
		s = &Snapshot{Root: r.Root, Settings: r.Settings, Folders: []string{r.Root}}
		if previous != nil {
			*s = *previous
		}
		s.Failure, s.stamps = new(problem.From(err)), nil
	}
	return s
}
