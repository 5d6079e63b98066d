package remote

import (
	"context"
	"slices"
	"sync"
	"time"
)

// Profiles fetches each URL once, until it is told to forget. Each request to
// a Go service records a new profile, which costs that service time and changes the counts.
type Profiles struct {
	ctx     context.Context
	mu      sync.Mutex
	fetches map[string]*fetch
}

type fetch struct {
	cancel context.CancelFunc
	done   chan struct{}
	began  time.Time
	data   []byte
	err    error
}

// NewProfiles returns an empty Profiles, whose requests end with ctx.
func NewProfiles(ctx context.Context) *Profiles {
	return &Profiles{ctx: ctx, fetches: map[string]*fetch{}}
}

// Get returns the outcome of [Get] for an address, and when it was asked for.
// If ctx ends first, the request goes on for the next caller.
func (p *Profiles) Get(ctx context.Context, address string) ([]byte, time.Time, error) {
	f := p.start(address)
	select {
	case <-f.done:
		return f.data, f.began, f.err
	case <-ctx.Done():
		return nil, time.Time{}, ctx.Err()
	}
}

func (p *Profiles) start(address string) *fetch {
	p.mu.Lock()
	defer p.mu.Unlock()
	if f := p.fetches[address]; f != nil {
		return f
	}
	ctx, cancel := context.WithCancel(p.ctx)
	f := &fetch{cancel: cancel, done: make(chan struct{}), began: time.Now()}
	p.fetches[address] = f
	go func() {
		defer close(f.done)
		defer cancel()
		f.data, f.err = Get(ctx, address)
	}()
	return f
}

// Forget drops all that has been fetched or is being fetched, except from the addresses to keep.
func (p *Profiles) Forget(keep ...string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for address, f := range p.fetches {
		if !slices.Contains(keep, address) {
			f.cancel()
			delete(p.fetches, address)
		}
	}
}
