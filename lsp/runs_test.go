package lsp_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hotlens/hotlens/internal/testkit/lsptest"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

// A runStatus is the part of a folder's status that tells which runs it shows.
type runStatus struct {
	State, Metric                         string
	Profiles, Baseline, Metrics, Messages []string
	Comparing                             bool
	Summary                               struct{ Title, Warning string }
	Warnings                              []lsptest.Problem
}

func statusNow(e *lsptest.Editor) runStatus {
	var status struct{ Folders []runStatus }
	e.Call("hotlens/status", nil, &status)
	return status.Folders[0]
}

func awaitStatus(e *lsptest.Editor, wanted func(runStatus) bool) runStatus {
	for {
		var status struct{ Folders []runStatus }
		if e.Await("hotlens/didReload", &status); wanted(status.Folders[0]) {
			return status.Folders[0]
		}
	}
}

func succeed(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func writtenAt(path string, when time.Time) error { return os.Chtimes(path, when, when) }

// twoRuns returns a folder as two runs of perf record leave it.
func twoRuns(t *testing.T) (root, current, old string) {
	root = toolchain.Copy(t, "testdata/stacks/threads")
	current, old = filepath.Join(root, "perf.data"), filepath.Join(root, "perf.data.old")
	succeed(t, os.Rename(filepath.Join(root, "before.data"), old), os.Remove(filepath.Join(root, "perf.txt")),
		writtenAt(old, time.Date(2100, 1, 2, 10, 0, 0, 0, time.Local)), writtenAt(current, time.Date(2100, 1, 2, 10, 0, 30, 0, time.Local)))
	return root, current, old
}

func TestPreviousRunIsFoundAfterARestart(t *testing.T) {
	t.Parallel()
	root, _, old := twoRuns(t)
	const title = "perf.data (Jan 2 10:00:30) vs previous (Jan 2 10:00:00)"

	restarted := connect(t)
	equal(t, "the baseline", strings.Join(restarted.OpenFolder(root, object{"baseline": "previous"}).Baseline, ""), old)
	contains(t, statusNow(restarted).Summary.Title, title)

	chosenAgain := connect(t)
	chosenAgain.OpenFolder(root, nil)
	choose(chosenAgain, root, object{"baseline": "previous"})
	contains(t, awaitStatus(chosenAgain, func(s runStatus) bool { return len(s.Baseline) > 0 }).Summary.Title, title)
}

func TestDeletedBaselineCanBeCleared(t *testing.T) {
	t.Parallel()
	root, _, old := twoRuns(t)
	e := connect(t)
	e.OpenFolder(root, object{"baseline": old})
	app := filepath.Join(root, "app.c")
	e.Open(app)
	equal(t, "whether a line has a trend", e.Heat(app)[14].Change.Trend != "", true)
	succeed(t, os.Remove(old))
	s := awaitStatus(e, func(s runStatus) bool { return len(s.Messages) > 0 })
	equal(t, "whether there is a comparison to stop", s.Comparing, true)
	equal(t, "the trend without a baseline", e.Heat(app)[14].Change.Trend, "")
	equal(t, "the warning", s.Summary.Warning, "baseline not loaded")
	contains(t, s.Messages[0], "perf.data.old")

	choose(e, root, object{"baseline": ""})
	s = awaitStatus(e, func(s runStatus) bool { return !s.Comparing })
	equal(t, "the messages and the warning", strings.Join(s.Messages, "")+s.Summary.Warning, "")
}

func TestCountsOfADeletedProfileAreStale(t *testing.T) {
	e, p := open(t)
	e.Open(p.main)
	path := filepath.Join(p.root, "branch.fdata")
	succeed(t, os.Rename(path, path+".c"))
	s := awaitStatus(e, func(s runStatus) bool { return s.State == "failed" })
	equal(t, "the warning", s.Summary.Warning, "branch.fdata was deleted")
	equal(t, "the line's state", e.Heat(p.main)[28].State, "stale")

	succeed(t, os.Rename(path+".c", path))
	awaitStatus(e, func(s runStatus) bool { return s.State == "ready" && len(s.Messages) == 0 })
	equal(t, "its state with the profile back", e.Heat(p.main)[28].State, "counted")
}

func TestProfilesOfOneRunShareTheirMetrics(t *testing.T) {
	t.Parallel()
	root, e := toolchain.Copy(t, "testdata/stacks/jobs"), connect(t)
	cpu, heap, end := filepath.Join(root, "cpu.pprof"), filepath.Join(root, "heap.pprof"), time.Now().Add(time.Minute)
	succeed(t, writtenAt(cpu, end), writtenAt(heap, end.Add(time.Second)))
	e.OpenFolder(root, object{"baseline": "previous"})
	s := statusNow(e)
	equal(t, "the first metric", s.Metric, "cpu")
	contains(t, strings.Join(s.Metrics, " "), "samples", "alloc_space", "inuse_objects")

	choose(e, root, object{"metric": "alloc_objects"})
	s = awaitStatus(e, func(s runStatus) bool { return s.Metric == "alloc_objects" })
	equal(t, "its profile", s.Profiles[0], heap)
	equal(t, "the messages", strings.Join(s.Messages, ""), "")
	contains(t, strings.Join(s.Metrics, " "), "cpu")

	later := connect(t)
	succeed(t, writtenAt(heap, end.Add(time.Minute)))
	equal(t, "the profile, if it is of a later run", later.OpenFolder(root, nil).Profiles[0], heap)
}

func TestHotspotsLeaveOutTheOnlyGoPackage(t *testing.T) {
	t.Parallel()
	e := connect(t)
	e.OpenFolder(toolchain.Copy(t, "testdata/stacks/jobs"), using("cpu.pprof"))
	var ranked struct {
		Functions []struct{ Symbol, ShortName string }
	}
	e.Call("hotlens/hotspots", object{"cost": "own"}, &ranked)
	equal(t, "the first function", "main."+ranked.Functions[0].ShortName, ranked.Functions[0].Symbol)
}

func TestUntrustedFolderNamesNoFiles(t *testing.T) {
	t.Parallel()
	root, current, old := twoRuns(t)
	e := connect(t)
	toolchain.WriteFile(t, filepath.Join(root, ".hotlens.toml"), "profiles = 'perf.data.old'\nbaseline = 'perf.data.old'\ncost = 'self'")
	f := e.OpenFolder(root, object{"untrusted": true})
	equal(t, "the profile and baseline", strings.Join(append(f.Profiles, f.Baseline...), " "), current)
	contains(t, f.Warnings[0].Message, "untrusted")
	contains(t, statusNow(e).Summary.Title, "self cost")

	e.Configure(root, object{"untrusted": false})
	e.AwaitLoad(loadedFrom(filepath.Base(old)))
}
