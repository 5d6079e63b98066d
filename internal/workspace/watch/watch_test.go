//go:build unix

package watch

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"
)

// A rig is a watched folder, in which files matter if they begin with "data".
type rig struct {
	*Watcher
	t    *testing.T
	root string
}

func withoutEvents(func()) *notifier { return &notifier{broken: errors.New("no events")} }

func newRig(t *testing.T, source func(func()) *notifier) *rig {
	t.Parallel()
	r := &rig{t: t, root: t.TempDir()}
	r.sh("mkdir -p build v1 v2 src && ln -s v1 current && for f in build/app v1/lib v2/lib src/old; do echo data >$f; done")
	r.Watcher = start(t.Context(), Filter{
		Folder: func(path string) bool { return filepath.Base(path) != "vendor" },
		Name:   func(name string) bool { return filepath.Ext(name) != ".o" },
		Content: func(path string) bool {
			content, _ := os.ReadFile(path)
			return strings.HasPrefix(string(content), "data")
		},
	}, source, timing{
		batch: time.Millisecond, minQuiet: 10 * time.Millisecond, maxQuiet: 10 * time.Millisecond,
		maxDelay: time.Hour, slowPoll: time.Hour, fastPoll: 5 * time.Millisecond,
	})
	t.Cleanup(r.Close)
	return r
}

func (r *rig) sh(script string) {
	r.t.Helper()
	cmd := exec.CommandContext(r.t.Context(), "sh", "-ec", script)
	cmd.Dir = r.root
	if output, err := cmd.CombinedOutput(); err != nil {
		r.t.Fatalf("%s: %v: %s", script, err, output)
	}
}

func (r *rig) set(since time.Time, files, folders string) {
	r.t.Helper()
	if err := r.Set(Targets{Since: since, Files: r.paths(files), Folders: r.paths(folders)}); (err != nil) != (r.notifier.system == nil) {
		r.t.Fatalf("Set: %v", err)
	}
}

func (r *rig) paths(names string) (paths []string) {
	for name := range strings.FieldsSeq(names) {
		paths = append(paths, filepath.Join(r.root, name))
	}
	return paths
}

func (r *rig) awaitChange(after string) {
	r.t.Helper()
	select {
	case <-r.Changes():
	case <-time.After(20 * time.Second):
		r.t.Fatalf("no change after %s", after)
	}
}

// awaitIdle lets the watcher deal with all that has happened, and reports whether it saw a change.
func (r *rig) awaitIdle() (changed bool) {
	r.t.Helper()
	marker := filepath.Join(r.root, "marker")
	if err := os.WriteFile(marker, nil, 0o600); err != nil {
		r.t.Fatal(err)
	}
	for seen := false; !seen; time.Sleep(time.Millisecond) {
		r.mu.Lock()
		_, seen = r.others[marker]
		changed = len(r.pending.paths()) > 0 || len(r.changes) > 0
		r.mu.Unlock()
	}
	return changed
}

func bothWays(t *testing.T, name string, test func(*rig)) {
	t.Run(name+"/events", func(t *testing.T) { test(newRig(t, newNotifier)) })
	t.Run(name+"/polled", func(t *testing.T) { test(newRig(t, withoutEvents)) })
}

func TestEachStepIsAChange(t *testing.T) {
	for _, test := range []struct {
		name, files, folders string
		steps                []string
	}{
		{"rename", "build/app", "", []string{"ln build/app kept; echo 1 >build/t; mv build/t build/app", "echo 2 >build/t; mv build/t build/app"}},
		{"rewrite", "build/app", "", []string{"echo same >build/app", "echo size >build/app"}},
		{"new build folder", "build/app", "", []string{"rm -rf build", "mkdir build; touch build/app", "echo 1 >>build/app"}},
		{"absent", "out/deep/app", "", []string{"mkdir -p out/deep; touch out/deep/app", "echo 1 >>out/deep/app"}},
		{"swapped link", "current/lib", "", []string{"ln -sfn v2 next; rm current; mv next current", "echo 1 >>v2/lib"}},
		{"newcomer", "", ". src", []string{"echo data >src/new"}},
		{"new folders", "", ".", []string{"mkdir -p a/b/c; echo data >a/b/c/new", "echo data >a/b/newer"}},
		{"replaced folder", "", ". build", []string{"rm -rf build; mkdir build; echo data >build/a", "echo data >build/b"}},
		{"folder moved in", "", "build", []string{"mv v2 build/"}},
		{"folder linked in", "", "build", []string{"ln -s ../v2 build/bin"}},
		{"absent folder", "", "out", []string{"mkdir out"}},
	} {
		bothWays(t, test.name, func(r *rig) {
			r.set(Mark(), test.files, test.folders)
			for _, step := range test.steps {
				r.sh(step)
				r.awaitChange(step)
				Mark()
			}
		})
	}
}

func TestEmptyFileThatFillsIsAChange(t *testing.T) {
	bothWays(t, "fill", func(r *rig) {
		r.set(Mark(), "", ".")
		if r.awaitIdle() {
			r.t.Error("an empty file was a change")
		}
		r.sh("echo data >marker")
		r.awaitChange("filling it")
	})
}

func TestOtherWorkIsNoChange(t *testing.T) {
	bothWays(t, "work", func(r *rig) {
		r.set(Mark(), "build/app absent", ". build src v1 v2")
		r.sh(`echo text >src/a; mv src/a src/b; echo data >build/a.o; mkdir vendor build/objects; echo data >vendor/a
			echo data >build/objects/b.o; ln -s .. src/up; ln -s loop loop; ln -s v2 again`)
		if r.awaitIdle() {
			r.t.Error("it saw a change")
		}
	})
}

func TestChangeBeforeTheWatchWasSet(t *testing.T) {
	for _, script := range []string{"echo 1 >>build/app", "echo data >src/new", "echo data >src/old", "mkdir src/a; echo data >src/a/b", "rm v1/lib"} {
		t.Run(script, func(t *testing.T) {
			r := newRig(t, newNotifier)
			since := Mark()
			r.sh(script)
			if err := r.Set(Targets{Since: since, Files: r.paths("build/app"), Present: r.paths("v1/lib"), Folders: r.paths("src")}); err != nil {
				t.Fatal(err)
			}
			r.awaitChange(script)
		})
	}
}

func TestLostEvents(t *testing.T) {
	r := newRig(t, newNotifier)
	r.set(Mark(), "", ". src")
	r.awaitIdle()
	r.mu.Lock()
	r.notifier.remove(filepath.Join(r.root, "src"))
	r.sh("echo data >src/old")
	r.mu.Unlock()
	r.notifier.queue(fsnotify.Event{}, true)
	signal(r.wake)
	r.awaitChange("an overflow")
}

func TestEndOfContextCutsAScanShort(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	r, read := &rig{t: t, root: t.TempDir()}, 0
	r.Watcher = New(ctx, Filter{Name: func(string) bool { return true }, Content: func(string) bool {
		read++
		cancel()
		return false
	}})
	since := Mark()
	r.sh("touch a b c")
	r.set(since, "", ".")
	if r.Close(); read != 1 {
		t.Errorf("it read %d files, want 1", read)
	}
}

func TestRenamedFolderKeepsTheWatchesBelowIt(t *testing.T) {
	bothWays(t, "rename", func(r *rig) {
		r.sh("mkdir -p build/sub/deep; echo data >build/sub/deep/first")
		r.set(Mark(), "", ". build build/sub build/sub/deep")
		r.sh("mv build out")
		r.awaitChange("the renaming")
		r.set(Mark(), "", ". out out/sub out/sub/deep") // as after the load that follows
		r.awaitIdle()
		select {
		case <-r.Changes():
		default:
		}
		r.sh("echo data >out/sub/deep/second")
		r.awaitChange("a new file in it")
	})
}
