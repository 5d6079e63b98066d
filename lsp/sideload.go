package lsp

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/hotlens/hotlens/internal/base/fspath"
	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/workspace"
	"github.com/hotlens/hotlens/internal/workspace/config"
)

// sideLoads holds the profiles that the user reads without having chosen them, by path.
type sideLoads struct {
	mu    sync.Mutex
	loads map[string]*sideLoad
}

type sideLoad struct {
	request workspace.Request
	stamp   regular.Stamp // of the profile
	beside  *load         // its folder's load at the time
	cancel  context.CancelFunc

	done   chan struct{} // closed when the rest is set
	load   *load         // nil if it was cancelled
	inputs map[string]regular.Stamp
}

// loadOf returns a load of the profile at path. If no folder has one, it steps aside and makes one.
func (s *server) loadOf(ctx context.Context, sc scene, path string) (*load, error) {
	folders, real := sc.nearest(path), fspath.Real(path)
	for _, f := range folders {
		if l := f.load; l != nil && l.Failure == nil && !l.Partial &&
			slices.ContainsFunc(l.Indexed, func(p string) bool { return p == path || fspath.Real(p) == real }) {
			return l, nil
		}
	}
	home := folderState{root: projectOf(path)}
	if len(folders) > 0 {
		home = folders[0]
	}
	side := s.sideLoad(sc, home, path)
	jsonrpc2.Async(ctx)
	<-side.done
	if side.load == nil {
		return nil, jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesContentModified), "the profile was changed or closed")
	}
	return side.load, nil
}

func (s *server) sideLoad(sc scene, home folderState, path string) *sideLoad {
	settings := config.Settings{Profiles: []string{path}}.Over(home.settings)
	settings.Metric, settings.Baseline = "", ""
	wanted := &sideLoad{request: s.request(home.root, settings), stamp: regular.StampOf(path), beside: home.load, done: make(chan struct{})}

	all := &s.sideLoads
	all.mu.Lock()
	defer all.mu.Unlock()
	if kept := all.loads[path]; kept != nil && kept.serves(wanted) {
		return kept
	}
	all.drop(func(other string) bool { return other == path || sc.documents[other] == nil })
	if all.loads == nil {
		all.loads = map[string]*sideLoad{}
	}
	all.loads[path] = wanted
	var ctx context.Context
	ctx, wanted.cancel = context.WithCancel(s.life)
	s.spawn(func() { wanted.run(ctx) })
	return wanted
}

func (l *sideLoad) run(ctx context.Context) {
	defer close(l.done)
	snapshot := workspace.Load(ctx, l.request, nil)
	if ctx.Err() != nil {
		return
	}
	l.load, l.inputs = &load{Snapshot: snapshot}, map[string]regular.Stamp{}
	for _, path := range snapshot.Inputs {
		l.inputs[path] = regular.StampOf(path)
	}
}

// serves reports whether l is, or will be, what wanted would load.
func (l *sideLoad) serves(wanted *sideLoad) bool {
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
	return l.load != nil && (failureOf(l.load.Snapshot) == nil || l.beside == wanted.beside)
}

func (all *sideLoads) forget(path string) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.drop(func(other string) bool { return other == path })
}

func (all *sideLoads) drop(match func(path string) bool) {
	maps.DeleteFunc(all.loads, func(path string, l *sideLoad) bool {
		if match(path) {
			l.cancel()
		}
		return match(path)
	})
}
