package lsp_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/lsptest"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

func startWriting(t *testing.T, path string, content []byte) *os.File {
	f, err := os.Create(path)
	succeed(t, err)
	t.Cleanup(func() { f.Close() })
	_, err = f.Write(content)
	succeed(t, err)
	return f
}

func awaitWaiting(t *testing.T, e *lsptest.Editor, name string) {
	t.Helper()
	s := awaitStatus(e, func(s runStatus) bool { return s.Summary.Title == "waiting for "+name })
	equal(t, "the state", s.State, "loading")
	equal(t, "the messages and the warning", strings.Join(s.Messages, "")+s.Summary.Warning, "")
	equal(t, "the messages shown", len(e.Received("window/showMessage")), 0)
}

func TestProfileThatIsBeingWrittenIsAwaited(t *testing.T) {
	t.Parallel()
	root, e := toolchain.Copy(t, "testdata/stacks/jobs"), connect(t)
	path := filepath.Join(root, "cpu.pprof")
	content := toolchain.ReadFile(t, path)
	succeed(t, os.Remove(filepath.Join(root, "heap.pprof")))
	f := startWriting(t, path, nil) // as Go does, until the run ends
	e.Initialize(object{"rootUri": lsptest.URI(root)})
	awaitWaiting(t, e, "cpu.pprof")

	_, err := f.Write(content) // a service may never close it
	succeed(t, err)
	e.AwaitLoad(loadedFrom("cpu.pprof"))

	f2 := startWriting(t, path, nil)
	awaitWaiting(t, e, "cpu.pprof")
	succeed(t, f.Close(), f2.Close()) // the run has crashed
	contains(t, awaitStatus(e, func(s runStatus) bool { return len(s.Messages) > 0 }).Messages[0], "empty")
}

func TestRecordingIsNotReadUntilPerfClosesIt(t *testing.T) {
	t.Parallel()
	root, current, old := twoRuns(t)
	e, app := connect(t), filepath.Join(root, "app.c")
	before := e.OpenFolder(root, nil)
	e.Open(app)

	next := toolchain.ReadFile(t, old)
	succeed(t, os.Rename(current, old))
	f := startWriting(t, current, next)
	awaitWaiting(t, e, "perf.data")
	equal(t, "the state of the counts that stay", e.Heat(app)[15].State, "counted")
	equal(t, "a warning about it", slices.ContainsFunc(statusNow(e).Warnings, func(w lsptest.Problem) bool { return strings.Contains(w.Message, "perf.data") }), false)

	succeed(t, f.Close())
	e.AwaitLoad(func(f lsptest.Folder) bool { return f.State == "ready" && f.Total != before.Total })
}
