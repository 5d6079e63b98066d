package workspace

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/internal/workspace/config"
)

// A liveRig observes a Live, and can play its loads by hand.
type liveRig struct {
	*Live
	t      *testing.T
	loaded chan *Snapshot
	calls  chan loadCall
}

// A loadCall is a load that waits for the test to end it.
type loadCall struct {
	ctx      context.Context
	request  Request
	previous *Snapshot
	finish   chan func() *Snapshot
}

func (r *liveRig) Progress(Progress)  {}
func (r *liveRig) Loaded(s *Snapshot) { r.loaded <- s }

func newLiveRig(t *testing.T) *liveRig {
	return &liveRig{t: t, loaded: make(chan *Snapshot, 100), calls: make(chan loadCall, 100)}
}

func watchByHand(t *testing.T) *liveRig {
	r := newLiveRig(t)
	r.Live = watchWith(t.Context(), Request{Root: t.TempDir()}, r, func(ctx context.Context, request Request, previous *Snapshot) *Snapshot {
		call := loadCall{ctx, request, previous, make(chan func() *Snapshot, 1)}
		r.calls <- call
		select {
		case finish := <-call.finish:
			return finish()
		case <-ctx.Done():
			return &Snapshot{}
		}
	})
	t.Cleanup(r.Close)
	return r
}

func (c loadCall) succeed() *Snapshot {
	s := &Snapshot{Root: c.request.Root, Heat: &heat.Heat{}}
	c.finish <- func() *Snapshot { return s }
	return s
}

func receive[T any](t *testing.T, c <-chan T) T {
	t.Helper()
	select {
	case value := <-c:
		return value
	case <-time.After(30 * time.Second):
		t.Fatal("waited in vain")
		panic("unreachable")
	}
}

func TestLiveSupersedesLoads(t *testing.T) {
	r := watchByHand(t)
	old := receive(t, r.calls)
	if r.Snapshot() != nil || !r.Loading() {
		t.Error("it does not say that the first load is under way")
	}
	if r.Configure(config.Settings{}); old.ctx.Err() != nil {
		t.Error("the same settings cancelled the load")
	}
	r.Configure(config.Settings{Metric: "cycles"})
	call := receive(t, r.calls)
	if call.request.Settings.Metric != "cycles" || call.previous != nil {
		t.Errorf("second load: %+v", call)
	}
	old.request.Preview(&Snapshot{Partial: true})
	if want := call.succeed(); receive(t, r.loaded) != want || r.Snapshot() != want || r.Loading() {
		t.Error("the second load's snapshot is not the only one")
	}
}

func TestLivePreviewsOnlyWithoutCounts(t *testing.T) {
	r := watchByHand(t)
	call, partial := receive(t, r.calls), &Snapshot{Partial: true, Heat: &heat.Heat{}}
	call.request.Preview(partial)
	if receive(t, r.loaded) != partial || r.Snapshot() != partial || !r.Loading() {
		t.Error("the preview was not published")
	}
	call.succeed()
	whole := receive(t, r.loaded)
	r.Reload()
	if call := receive(t, r.calls); call.request.Preview != nil || call.previous != whole {
		t.Errorf("reload: %+v", call)
	}
}

func TestLiveSurvivesPanic(t *testing.T) {
	r := watchByHand(t)
	receive(t, r.calls).succeed()
	good := receive(t, r.loaded)
	r.Reload()
	receive(t, r.calls).finish <- func() *Snapshot { panic("oops") }
	if s := receive(t, r.loaded); s.Heat != good.Heat || s.Failure == nil || !strings.Contains(s.Failure.Message, "oops") || good.Failure != nil {
		t.Errorf("after a panic: %+v", s)
	}
}

func TestLiveIsNotStarvedByChanges(t *testing.T) {
	r := watchByHand(t)
	receive(t, r.calls).succeed()
	settings := filepath.Join(receive(t, r.loaded).Root, config.FileName)
	change := func() {
		if err := os.WriteFile(settings, []byte(time.Now().String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var call loadCall
	for range 1 + maxSuperseded {
		change()
		call = receive(t, r.calls) // It begins only once the one before is cancelled.
	}
	change()
	for wanted := false; !wanted; time.Sleep(time.Millisecond) {
		r.mu.Lock()
		wanted = r.wanted || call.ctx.Err() != nil
		r.mu.Unlock()
	}
	if want := call.succeed(); receive(t, r.loaded) != want || receive(t, r.calls).previous != want {
		t.Error("the load did not end before the next began")
	}
}

func (r *liveRig) await(profile string) {
	r.t.Helper()
	for {
		if s := receive(r.t, r.loaded); s.Failure == nil && slices.Equal(s.Profiles, []string{profile}) && s.Heat != nil {
			return
		}
	}
}

func TestLiveFollowsABuildFolder(t *testing.T) {
	for name, settings := range map[string]config.Settings{"discovered": {}, "named by a glob": {Profiles: []string{"build/*/*.fdata"}}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			root, r := t.TempDir(), newLiveRig(t)
			r.Live = Watch(t.Context(), Request{Root: root, Settings: settings}, r)
			defer r.Close()
			if s := receive(t, r.loaded); s.Failure == nil {
				t.Fatalf("an empty folder gave %+v", s)
			}
			for _, profile := range []string{"branch.fdata", "second-branch.fdata"} {
				if err := os.RemoveAll(filepath.Join(root, "build")); err != nil {
					t.Fatal(err)
				}
				dir := filepath.Join(root, "build", "release")
				for _, file := range []string{"app", profile} {
					copyInto(t, dir, filepath.Join(toolchain.Root(t), "testdata", "sieve", "original", file))
				}
				r.await(filepath.Join(dir, profile))
			}
		})
	}
}

func copyInto(t *testing.T, dir, file string) {
	t.Helper()
	content, err := os.ReadFile(file)
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, filepath.Base(file)), content, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestLiveKeepsItsCountsWhileAProfileIsReplaced(t *testing.T) {
	f, r := newFolder(t, "app", "second-branch.fdata", "branch.fdata"), newLiveRig(t)
	attempts := make(chan *Snapshot, 100)
	r.Live = watchWith(t.Context(), f.Request, r, func(ctx context.Context, request Request, previous *Snapshot) *Snapshot {
		s := Load(ctx, request, previous)
		attempts <- s
		return s
	})
	defer r.Close()
	receive(t, attempts)
	f.showsCurrent(receive(t, r.loaded), "first")

	// As perf does, with a pause after each step that is long enough for a load.
	if err := os.Rename(f.path("branch.fdata"), f.path("branch.fdata.old")); err != nil {
		t.Fatal(err)
	}
	receive(t, attempts)
	whole := f.read("original", "second-branch.fdata")
	for _, content := range [][]byte{nil, whole[:305], whole} {
		f.write("branch.fdata", content)
		receive(t, attempts)
	}
	s := receive(t, r.loaded)
	if f.showsCurrent(s, "second"); s.Failure != nil || s.Profiles[0] != f.path("branch.fdata") {
		t.Errorf("it showed %v, with the failure %v", s.Profiles, s.Failure)
	}

	f.write("branch.fdata", whole[:305])
	f.fails(receive(t, r.loaded), "profile-invalid", "branch.fdata")
}

func TestPatienceWhenAProfileComesBackRightAfterALoad(t *testing.T) {
	f := newFolder(t, "app", "branch.fdata")
	shown := Load(t.Context(), f.Request, nil)
	if err := os.Rename(f.path("branch.fdata"), f.path("branch.fdata.old")); err != nil {
		t.Fatal(err)
	}
	next := Load(t.Context(), f.Request, shown)
	f.write("branch.fdata", nil)
	if shown.gracePeriod(next) == 0 {
		t.Errorf("it would show %v at once", next.Profiles)
	}
}
