package remote

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/hotlens/hotlens/internal/base/problem"
)

// Profiles fetches each URL once, until it is told to forget. Each request to
// a Go service records a new profile, which costs that service time and changes the counts.
type Profiles struct {
	ctx     context.Context
	mu      sync.Mutex
	fetches map[subject]*fetch
}

type subject struct{ address, revision string }

type fetch struct {
	cancel context.CancelFunc
	done   chan struct{}
	due    time.Time // when to fetch again; zero for never
	answer Answer
	err    error
}

// NewProfiles returns an empty Profiles, whose requests end with ctx.
func NewProfiles(ctx context.Context) *Profiles {
	return &Profiles{ctx: ctx, fetches: map[subject]*fetch{}}
}

// Get returns the profile at a URL. A query that finds several revisions keeps to the one given, if any.
// If ctx ends first, the request goes on for the next caller.
func (p *Profiles) Get(ctx context.Context, address, revision string) (Answer, error) {
	if !IsQuery(address) {
		revision = ""
	}
	f := p.start(address, revision)
	select {
	case <-f.done:
		return f.answer, f.err
	case <-ctx.Done():
		return Answer{}, ctx.Err()
	}
}

func (p *Profiles) start(address, revision string) *fetch {
	p.mu.Lock()
	defer p.mu.Unlock()
	if f := p.fetches[subject{address, revision}]; f != nil {
		return f
	}
	ctx, cancel := context.WithCancel(p.ctx)
	f := &fetch{cancel: cancel, done: make(chan struct{})}
	now := time.Now()
	if q, err := parseQuery(address, now); IsQuery(address) && err == nil && q.every > 0 {
		f.due = now.Add(q.every)
	}
	p.fetches[subject{address, revision}] = f
	go func() {
		defer close(f.done)
		defer cancel()
		f.err = problem.Guard(Redact(address), func() (err error) {
			if IsQuery(address) {
				f.answer, err = ask(ctx, address, revision, now)
			} else {
				f.answer.Time = now
				f.answer.Data, err = Get(ctx, address)
			}
			return err
		})
	}()
	return f
}

// ForgetDue drops the answers whose interval has passed, and reports whether there were any.
func (p *Profiles) ForgetDue(now time.Time) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	before := len(p.fetches)
	for s, f := range p.fetches {
		if !f.due.IsZero() && now.After(f.due) {
			f.cancel()
			delete(p.fetches, s)
		}
	}
	return len(p.fetches) < before
}

// Forget drops all that has been fetched or is being fetched, except from the addresses to keep.
func (p *Profiles) Forget(keep ...string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for s, f := range p.fetches {
		if !slices.Contains(keep, s.address) {
			f.cancel()
			delete(p.fetches, s)
		}
	}
}
