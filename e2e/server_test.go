package e2e

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/lsptest"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/internal/testkit/truth"
)

// A served is a running `hotlens serve`, and an editor on its standard input and output.
type served struct {
	*lsptest.Editor
	cmd   *exec.Cmd
	stdin io.Closer
}

// startServer starts a server, through a command that wraps it if there is one.
func startServer(t testing.TB, wrapper ...string) served {
	t.Helper()
	args := slices.Concat(wrapper, []string{workshop.Hotlens(t), "serve", "--stdio"})
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Env = append(cmd.Environ(), "HOTLENS_CACHE="+t.TempDir())
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdin, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Wait() // the test's end has killed it, unless the test saw it exit
		if stderr.Len() > 0 {
			t.Errorf("the server logged:\n%s", &stderr)
		}
	})
	return served{lsptest.New(t, stdout, stdin), cmd, stdin}
}

// A sieveFolder holds the sources of testdata/sieve, and what a test puts there.
type sieveFolder struct {
	t              testing.TB
	root, fixtures string
}

func newSieveFolder(t testing.TB) sieveFolder {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	f := sieveFolder{t, root, filepath.Join(toolchain.Root(t), "testdata", "sieve")}
	if err := os.CopyFS(f.path("src"), os.DirFS(filepath.Join(f.fixtures, "original", "src"))); err != nil {
		t.Fatal(err)
	}
	f.put("app", f.fixture("original/app"))
	f.put("app.fdata", f.fixture("original/branch.fdata"))
	return f
}

func (f sieveFolder) path(name string) string { return filepath.Join(f.root, name) }

func (f sieveFolder) fixture(name string) []byte {
	f.t.Helper()
	return toolchain.ReadFile(f.t, filepath.Join(f.fixtures, name))
}

// put replaces a file by renaming, as lld does.
func (f sieveFolder) put(name string, data []byte) {
	f.t.Helper()
	temporary := filepath.Join(f.t.TempDir(), "new")
	if err := os.WriteFile(temporary, data, 0o777); err != nil {
		f.t.Fatal(err)
	}
	if err := os.Rename(temporary, f.path(name)); err != nil {
		f.t.Fatal(err)
	}
}

// isTrue reports whether the editor shows every line of a run with its true count, as current.
func (f sieveFolder) isTrue(e served, run string) bool {
	f.t.Helper()
	want, err := truth.ReadCounts(filepath.Join(f.fixtures, "truth", run), f.root)
	if err != nil {
		f.t.Fatal(err)
	}
	for line, count := range want.Lines {
		if got := e.Heat(line.Path)[line.Number]; got.Count != count || got.State != "counted" {
			f.t.Logf("%s:%d ran %d times in the run %q, and shows %+v", line.Path, line.Number, count, run, got)
			return false
		}
	}
	return true
}

// awaitTruth waits for a load that gives the counts of a run.
func (f sieveFolder) awaitTruth(e served, run string) {
	f.t.Helper()
	e.AwaitLoad(func(status lsptest.Folder) bool { return status.State == "ready" && f.isTrue(e, run) })
}

func TestServerThroughTheTuningLoop(t *testing.T) {
	t.Parallel()
	f, e := newSieveFolder(t), startServer(t)
	sieve, fdata := f.path("src/sieve.c"), f.path("app.fdata")
	shows := func(what, got, want string) {
		t.Helper()
		if !strings.Contains(got, want) {
			t.Errorf("%s: want %q in %q", what, want, got)
		}
	}
	if status := e.OpenFolder(f.root, nil); !f.isTrue(e, "first") {
		t.Fatalf("with no settings: %+v", status)
	}
	e.Open(sieve)
	shows("hover", e.Hover(sieve, 7, 4), "1,409 executions")
	shows("lens", e.Lenses(sieve)[17].Title, "1,073 calls")
	shows("hint", e.Hints(sieve)[7], "1.4K")

	record := 1 + slices.IndexFunc(strings.Split(e.Open(fdata), "\n"), func(r string) bool { return strings.Contains(r, " 1 is_prime 0 ") })
	jumpsTo := func(lines ...int) {
		t.Helper()
		if path, line := e.Definition(fdata, record, 999); path != sieve || !slices.Contains(lines, line) {
			t.Errorf("a call of is_prime leads to %s:%d, not to one of the lines %v", path, line, lines)
		}
	}
	jumpsTo(17, 18)

	commented := f.fixture("commented/src/sieve.c")
	e.Change(sieve, lsptest.Object{"text": string(commented)})
	if !f.isTrue(e, "commented") {
		t.Error("the counts did not follow an unsaved edit")
	}
	jumpsTo(21, 22)
	e.Close(sieve)

	f.put("app.fdata", f.fixture("original/second-branch.fdata"))
	f.awaitTruth(e, "second")
	f.put("app.fdata", f.fixture("original/branch.fdata"))
	f.awaitTruth(e, "first")

	f.put("src/sieve.c", commented)
	f.put("app", f.fixture("commented/app"))
	f.awaitTruth(e, "commented")

	f.put("src/sieve.c", f.fixture("changed/src/sieve.c"))
	f.put("app", f.fixture("changed/app"))
	e.AwaitLoad(func(status lsptest.Folder) bool { return status.Stale > 0 && e.Heat(sieve)[7].State == "stale" })
	shows("a rebuilt line", e.Hover(sieve, 7, 4), "stale")
	if hover := e.Hover(sieve, 18, 4); strings.Contains(hover, "stale") || !strings.Contains(hover, "1,073") {
		t.Errorf("a function whose code is the same:\n%s", hover)
	}
	f.put("app.fdata", f.fixture("changed/branch.fdata"))
	f.awaitTruth(e, "changed")

	e.Call("shutdown", nil, nil)
	e.Notify("exit", nil)
	if err := e.cmd.Wait(); err != nil {
		t.Errorf("after shutdown and exit: %v", err)
	}
}

func TestServerKeepsItsCountsThroughBadInput(t *testing.T) {
	t.Parallel()
	f, e := newSieveFolder(t), startServer(t)
	e.OpenFolder(f.root, lsptest.Object{"profiles": []string{"app.fdata"}})
	good := f.fixture("original/branch.fdata")
	var last lsptest.Problem
	for i, bad := range [][]byte{nil, []byte("<html>Not found</html>\n"), good[:len(good)-8]} {
		f.put("app.fdata", bad)
		last = e.AwaitLoad(func(s lsptest.Folder) bool { return s.State == "failed" && s.Error != last }).Error
		var shown, doctor struct{ Message, Text string }
		e.Await("window/showMessage", &shown)
		e.Call("hotlens/doctor", nil, &doctor)
		unwrapped := strings.Join(strings.Fields(doctor.Text), " ")
		if !strings.Contains(last.Message, "app.fdata") || last.Cure == "" || !strings.Contains(shown.Message, last.Cure) || !strings.Contains(unwrapped, last.Cure) {
			t.Errorf("the status says %+v, the message %q, and the doctor\n%s", last, shown.Message, doctor.Text)
		}
		if messages := len(e.Received("window/showMessage")); messages != i+1 || !f.isTrue(e, "first") {
			t.Errorf("%d messages after %d bad profiles, or the last good counts are gone", messages, i+1)
		}
	}
	f.put("app.fdata", f.fixture("original/second-branch.fdata"))
	f.awaitTruth(e, "second")
}

func TestServerNamesAMissingBinary(t *testing.T) {
	t.Parallel()
	f, e := newSieveFolder(t), startServer(t)
	if err := os.Remove(f.path("app")); err != nil {
		t.Fatal(err)
	}
	e.OpenFolder(f.root, nil)
	if messages := e.Received("window/showMessage"); len(messages) != 1 || !bytes.Contains(messages[0].Params, []byte("binary")) {
		t.Errorf("the messages are %+v", messages)
	}
	f.put("app", f.fixture("original/app"))
	f.awaitTruth(e, "first")
}

func TestServerEndsWithItsEditor(t *testing.T) {
	t.Parallel()
	// A second server stands in for the editor's process, and ends when its input does.
	editor, e := startServer(t), startServer(t)
	e.Initialize(lsptest.Object{"processId": editor.cmd.Process.Pid})
	editor.stdin.Close()
	if err := editor.cmd.Wait(); err != nil {
		t.Errorf("at the end of its input: %v", err)
	}
	if err := e.cmd.Wait(); err != nil {
		t.Errorf("at the end of its editor: %v", err)
	}
}
