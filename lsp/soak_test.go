//go:build tools

package lsp_test

import (
	"encoding/json"
	"flag"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/internal/testkit/lsptest"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

var reloads = flag.Int("reloads", 1000, "how many loads the soak waits for")

// A soak is a server whose build folder is never left alone for long.
type soak struct {
	*lsptest.Editor
	t        *testing.T
	project  project
	fixtures string
	loads    int
}

func newSoak(t *testing.T) *soak {
	root := toolchain.Copy(t, "testdata/sieve/commented")
	s := &soak{t: t, fixtures: filepath.Join(toolchain.Root(t), "testdata")}
	s.project = project{root: root, main: filepath.Join(root, "src", "main.c"), sieve: filepath.Join(root, "src", "sieve.c")}
	for _, name := range []string{"app", "branch.fdata"} {
		s.check(os.Remove(filepath.Join(root, name)))
	}
	s.copySlowly("stacks/threads/app.c", "threads/app.c")
	s.copySlowly("stacks/threads/mix.h", "threads/mix.h")
	s.build("original", "branch.fdata")
	s.Editor = s.start()
	return s
}

func (s *soak) start() *lsptest.Editor {
	e := connect(s.t)
	e.OpenFolder(s.project.root, object{"diagnostics": true})
	e.Open(s.project.sieve)
	return e
}

func (s *soak) check(err error) {
	if err != nil {
		s.t.Error(err)
	}
}

// copySlowly rewrites a file in place, in pieces.
func (s *soak) copySlowly(fixture, name string) {
	content, err := os.ReadFile(filepath.Join(s.fixtures, fixture))
	s.check(err)
	path := filepath.Join(s.project.root, name)
	s.check(os.MkdirAll(filepath.Dir(path), 0o700))
	f, err := os.Create(path)
	s.check(err)
	for piece := range slices.Chunk(content, len(content)/3+1) {
		time.Sleep(3 * time.Millisecond)
		_, err := f.Write(piece)
		s.check(err)
	}
	s.check(f.Close())
}

func (s *soak) build(version, profile string) {
	version = "sieve/" + version
	s.copySlowly(version+"/src/sieve.c", "src/sieve.c")
	s.copySlowly(version+"/app", "build/app")
	s.copySlowly(version+"/"+profile, "build/app.fdata")
}

// record does as perf does: it renames the last recording, and writes the next.
func (s *soak) record(recording string) {
	s.copySlowly("stacks/threads/app", "build/threads/app")
	path := filepath.Join(s.project.root, "build", "threads", "perf.data")
	_ = os.Rename(path, path+".old") // there may be none
	s.copySlowly("stacks/threads/"+recording, "build/threads/perf.data")
}

// choose sets a filter or a cost, and takes back the others.
func (s *soak) choose(e *lsptest.Editor, choice object) {
	selection := object{"thread": nil, "time": nil, "focus": nil, "cost": nil}
	maps.Copy(selection, choice)
	e.Call("hotlens/select", object{"folder": lsptest.URI(s.project.root), "selection": selection}, nil)
	e.Await("hotlens/didReload", nil) // which is no load
}

// disturb builds, profiles, records, cuts and deletes until stop is closed. It leaves most loads a sound folder.
func (s *soak) disturb(random *rand.Rand, stop <-chan struct{}) {
	build := filepath.Join(s.project.root, "build")
	for {
		switch random.IntN(8) {
		case 0:
			s.check(os.RemoveAll(build))
		case 1:
			_ = os.Truncate(filepath.Join(build, "app"), random.Int64N(12000)) // it may have been deleted
		case 2:
			s.copySlowly("sieve/"+[]string{"original", "commented", "changed"}[random.IntN(3)]+"/app", "build/app")
		case 3:
			s.build("changed", "branch.fdata")
		case 4, 5:
			s.record([]string{"perf.data", "before.data"}[random.IntN(2)])
		default:
			s.build("original", []string{"branch.fdata", "instr.fdata", "nolbr.fdata", "branch.yaml", "app.preagg"}[random.IntN(5)])
		}
		select {
		case <-stop:
			return
		case <-time.After(time.Duration(random.IntN(150)) * time.Millisecond):
		}
	}
}

// run edits and asks beside some loads, and leaves the files and the selection as they come to be.
func (s *soak) run(loads int) {
	random, writersRandom := rand.New(rand.NewPCG(uint64(s.loads), 1)), rand.New(rand.NewPCG(uint64(s.loads), 2))
	stop, writer := make(chan struct{}), sync.WaitGroup{}
	writer.Go(func() { s.disturb(writersRandom, stop) })
	stopWriter := sync.OnceFunc(func() { close(stop); writer.Wait() })
	defer stopWriter()
	sieve := s.project.sieve
	for ; loads > 0; loads-- {
		s.Call("hotlens/reload", nil, nil)
		line := 1 + random.IntN(20)
		s.Replace(sieve, line, line+random.IntN(2), strings.Repeat("\tn++;\n", random.IntN(2)))
		s.Hover(sieve, line, 2)
		switch random.IntN(8) {
		case 0:
			s.Hints(sieve)
			s.Lenses(sieve)
		case 1:
			s.Call("hotlens/hotspots", nil, nil)
			s.Call("hotlens/doctor", nil, nil)
		case 2:
			s.Try("textDocument/definition", lsptest.At(filepath.Join(s.project.root, "build", "app.fdata"), line, 3))
		case 3:
			s.Close(sieve)
			s.Open(sieve)
		case 4:
			choices := []object{{"thread": "hasher"}, {"time": "0,0.1"}, {"focus": "descend"}, {"cost": "inclusive"}, nil, nil}
			s.choose(s.Editor, choices[random.IntN(len(choices))])
		case 5:
			params := object{"folder": lsptest.URI(s.project.root)}
			id := s.Send("hotlens/flameGraph", params)
			s.Notify("$/cancelRequest", object{"id": id})
			s.Response("hotlens/flameGraph", id)
		}
		var status json.RawMessage
		if s.Await("hotlens/didReload", &status); strings.Contains(string(status), "internal error") {
			s.t.Errorf("%s", status)
		}
		s.loads++
	}
	stopWriter()
	s.revert()
}

// revert gives the open buffer the text on disk, as an editor does when a file changes.
func (s *soak) revert() { s.Change(s.project.sieve, object{"text": read(s.t, s.project.sieve)}) }

func (s *soak) threadsSource() string { return filepath.Join(s.project.root, "threads", "app.c") }

// state is all that an editor shows.
func (s *soak) state(e *lsptest.Editor) (all []any) {
	for _, method := range []string{"hotlens/status", "hotlens/hotspots", "hotlens/doctor"} {
		all = append(all, string(e.Try(method, nil).Result))
	}
	for _, path := range []string{s.project.sieve, s.project.main, s.threadsSource()} {
		all = append(all, e.Heat(path), e.Hints(path), e.Lenses(path))
		for line := range 25 {
			all = append(all, e.Hover(path, line+1, 2))
		}
	}
	return all
}

// eventually fails with what differs, unless that comes to be nothing.
func (s *soak) eventually(difference func() string) {
	s.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		if d := difference(); d == "" {
			return
		} else if time.Now().After(deadline) {
			s.t.Fatalf("after %d loads: %s", s.loads, d)
		}
	}
}

// matchesColdStart waits, with no request to reload, for the state of a new server with the same choice.
func (s *soak) matchesColdStart(choice object) {
	s.t.Helper()
	cold := s.start()
	s.choose(cold, choice)
	s.eventually(func() string { return cmp.Diff(s.state(cold), s.state(s.Editor)) })
	cold.Call("shutdown", nil, nil)
	cold.Notify("exit", nil)
}

func (s *soak) endsOnFilteredRecording() {
	s.t.Helper()
	choice := object{"thread": "hasher"}
	s.choose(s.Editor, choice)
	s.record("perf.data")
	s.matchesColdStart(choice)
	if hover := s.Hover(s.threadsSource(), 15, 2); !strings.Contains(hover, "thread hasher") || strings.Contains(hover, "stale") {
		s.t.Errorf("a line of the thread shows %q", hover)
	}
}

func (s *soak) endsOnExecutions() {
	s.t.Helper()
	s.choose(s.Editor, nil)
	s.build("original", "second-branch.fdata")
	s.revert()
	// The server keeps its own load of a profile that was asked about until that file is closed.
	profile := filepath.Join(s.project.root, "build", "app.fdata")
	s.Open(profile)
	s.Close(profile)
	s.matchesColdStart(nil)
	if hover := s.Hover(s.project.sieve, 7, 2); !strings.Contains(hover, "executions") || strings.Contains(hover, "stale") {
		s.t.Errorf("the hottest line shows %q", hover)
	}
}

type resources struct{ Goroutines, Descriptors, Heap int }

func (s *soak) resources() resources {
	s.Forget()
	descriptors, err := os.ReadDir("/dev/fd")
	s.check(err)
	runtime.GC()
	runtime.GC() // which empties the pools
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return resources{runtime.NumGoroutine(), len(descriptors), int(memory.HeapAlloc)}
}

func TestSoak(t *testing.T) {
	const warmUp, heapSlack = 100, 256 << 10
	s := newSoak(t)
	idle := s.resources()
	s.run(warmUp)
	s.endsOnFilteredRecording()
	s.endsOnExecutions()
	idle.Heap = s.resources().Heap
	s.run(*reloads - warmUp)
	s.endsOnFilteredRecording()
	s.endsOnExecutions()
	s.eventually(func() string {
		now := s.resources()
		if now.Goroutines > idle.Goroutines || now.Descriptors > idle.Descriptors || now.Heap > idle.Heap+heapSlack {
			return cmp.Diff(idle, now)
		}
		t.Logf("at first %+v, after %d loads %+v", idle, s.loads, now)
		return ""
	})
}
