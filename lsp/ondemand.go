package lsp

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"sync"
	"weak"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/hotlens/hotlens/internal/base/fspath"
	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/workspace"
	"github.com/hotlens/hotlens/internal/workspace/config"
)

// onDemandLoads holds, by path, the loads of text profiles that the user has opened but not chosen to show.
type onDemandLoads struct {
	mu    sync.Mutex
	loads map[string]*onDemandLoad
}

type onDemandLoad struct {
	request        workspace.Request
	stamp          regular.Stamp               // of the profile
	folderSnapshot weak.Pointer[shownSnapshot] // what its folder showed when this load began, which must not outlive the next
	cancel         context.CancelFunc

	done   chan struct{}  // closed when the rest is set
	shown  *shownSnapshot // nil if it was cancelled
	inputs map[string]regular.Stamp
}

// loadOf returns a load of the profile at path. If no folder has one, it makes one, and lets other messages pass meanwhile.
func (s *server) loadOf(ctx context.Context, state sessionState, path string) (*shownSnapshot, error) {
	folders, real := state.nearest(path), fspath.Real(path)
	for _, f := range folders {
		if l := f.shown; l != nil && l.Failure == nil && !l.Partial &&
			slices.ContainsFunc(l.Indexed, func(p string) bool { return p == path || fspath.Real(p) == real }) {
			return l, nil
		}
	}
	home := folderState{root: rootOf(path)}
	if len(folders) > 0 {
		home = folders[0]
	}
	pending := s.loadOnDemand(state, home, path)
	async(ctx)
	select {
	case <-pending.done:
	case <-ctx.Done(): // the load goes on, since the next request in that file will want it
		return nil, ctx.Err()
	}
	if pending.shown == nil {
		return nil, jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesContentModified), "the profile was changed or closed")
	}
	return pending.shown, nil
}

func (s *server) loadOnDemand(state sessionState, home folderState, path string) *onDemandLoad {
	settings := config.Settings{Profiles: []string{path}}.Over(home.settings)
	settings.Metric, settings.Baseline, settings.View = "", "", config.View{}
	wanted := &onDemandLoad{request: s.request(home.root, settings), stamp: regular.StampOf(path), folderSnapshot: weak.Make(home.shown), done: make(chan struct{})}

	all := &s.onDemandLoads
	all.mu.Lock()
	defer all.mu.Unlock()
	if kept := all.loads[path]; kept != nil && kept.satisfies(wanted) {
		return kept
	}
	all.drop(func(other string) bool { return other == path || state.documents[other] == nil })
	if all.loads == nil {
		all.loads = map[string]*onDemandLoad{}
	}
	all.loads[path] = wanted
	var ctx context.Context
	ctx, wanted.cancel = context.WithCancel(s.lifetime)
	s.spawn(func() {
		defer s.noteWork()
		wanted.run(ctx)
	})
	return wanted
}

func (l *onDemandLoad) run(ctx context.Context) {
	defer close(l.done)
	snapshot := workspace.Load(ctx, l.request, nil)
	if ctx.Err() != nil {
		return
	}
	l.shown, l.inputs = &shownSnapshot{Snapshot: snapshot, loaded: snapshot}, map[string]regular.Stamp{}
	for _, path := range snapshot.Inputs {
		l.inputs[path] = regular.StampOf(path)
	}
}

// satisfies reports whether l is, or will be, what wanted would load.
func (l *onDemandLoad) satisfies(wanted *onDemandLoad) bool {
	if l.stamp != wanted.stamp || !reflect.DeepEqual(l.request, wanted.request) {
		return false
	}
	select {
	case <-l.done:
	default:
		return true
	}
	for path, stamp := range l.inputs {
		if regular.StampOf(path) != stamp {
			return false
		}
	}
	// What made the folder load again may also cure a failure, such as a missing binary.
	return l.shown != nil && (failureOf(l.shown.Snapshot) == nil || l.folderSnapshot == wanted.folderSnapshot)
}

func (all *onDemandLoads) forget(path string) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.drop(func(other string) bool { return other == path })
}

func (all *onDemandLoads) drop(match func(path string) bool) {
	maps.DeleteFunc(all.loads, func(path string, l *onDemandLoad) bool {
		if match(path) {
			l.cancel()
		}
		return match(path)
	})
}
