//go:build unix

package e2e

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hotlens/hotlens/internal/testkit/lsptest"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// runHotlens returns all that a command wrote, and its status. It fails if the command stalls or crashes.
func runHotlens(t *testing.T, dir string, args ...string) (string, int) {
	t.Helper()
	program := workshop.Hotlens(t)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "HOTLENS_CACHE="+filepath.Join(dir, "cache"))
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil || ctx.Err() != nil || bytes.Contains(out, []byte("internal error")) || bytes.Contains(out, []byte("goroutine ")) {
		t.Fatalf("%q: %v\n%s", args, err, out)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

// specialFiles make things that a reader could wait on, or read, for ever.
var specialFiles = map[string]func(path string) error{
	"FIFO":   func(path string) error { return syscall.Mkfifo(path, 0o600) },
	"device": func(path string) error { return os.Symlink("/dev/zero", path) },
	"loop":   func(path string) error { return os.Symlink(filepath.Base(path), path) },
	"upward": func(path string) error { return os.Symlink(".", path) },
	"locked": func(path string) error { return os.Mkdir(path, 0) },
}

func TestSpecialFilesStallNothing(t *testing.T) {
	for kind, create := range specialFiles {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			f := newSieveFolder(t)
			place := func(names ...string) {
				for _, name := range names {
					must(t, os.RemoveAll(f.path(name)))
					must(t, create(f.path(name)))
				}
			}
			ends := func(status int, text string, args ...string) {
				t.Helper()
				if out, got := runHotlens(t, f.root, args...); got != status || !strings.Contains(out, text) {
					t.Errorf("%q: want status %d and %q, got %d:\n%s", args, status, text, got, out)
				}
			}
			place("special", "perf.data", "new.fdata", "app.debug", "app.dwp", "build", "cache", "go.mod", ".git")
			ends(0, "1,073", "report")
			e := startServer(t)
			if status := e.OpenFolder(f.root, nil); !f.isTrue(e, "first") {
				t.Errorf("in the editor: %+v", status)
			}
			e.Hover(f.path("new.fdata"), 1, 1)

			for _, args := range [][]string{
				{"report", "special"}, {"report", "--binary", "special"}, {"diff", "--base", "special", "app.fdata"},
				{"annotate", "--file", "special"}, {"lookup", "--binary", "special", "1000"}, {"bat", "special"},
			} {
				ends(1, "special", args...)
			}
			ends(0, "1,073", "report", "--source-map", "src=special")
			ends(0, "1,073", "report", "**/app.fdata", "--binary", "**/app")

			f.put("named.txt", bytes.ReplaceAll(f.fixture("../../profile/testdata/pipe.txt"), []byte("/tmp/demo/pie"), []byte(f.path("special"))))
			ends(0, "special", "report", "named.txt")
			must(t, os.Remove(f.path("named.txt")))

			place("src/sieve.c") // which the binary names
			ends(0, "sieve.c", "report")
			for _, setting := range []string{`profiles = ["special"]`, `binaries = ["special/**", "special"]`, `baseline = "special"`} {
				f.put(".hotlens.toml", []byte(setting))
				ends(0, "", "doctor")
			}
			place(".hotlens.toml")
			ends(1, ".hotlens.toml", "report")
			e.AwaitLoad(func(s lsptest.Folder) bool { return s.Error.Code == "settings-unreadable" })
		})
	}
}
