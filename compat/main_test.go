// Package compat checks that programs written against the released hotlens keep working. It puts
// the same questions to today's code as were put to the release, and compares the answers with the
// records in testdata. The records guard compatibility only: whether a count is right is for the
// reference tools to say.
package compat

import (
	"flag"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

var release = flag.String("record", "", "write the records from the source in this `folder`, as ./remake does")

// The source that is questioned, and its binary.
var source, hotlens string

func TestMain(m *testing.M) {
	flag.Parse()
	dir, err := os.MkdirTemp("", "compat")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	source, hotlens = "..", filepath.Join(dir, "hotlens")
	if *release != "" {
		source = *release
	}
	if runtime.GOOS == "windows" {
		hotlens += ".exe"
	}
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", hotlens, ".")
	build.Dir, build.Stderr = source, os.Stderr
	if err := build.Run(); err != nil {
		log.Panic(err)
	}
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// dependOnSource makes go test run a test again when the source changes, which it does only
// for files that the test itself has looked at.
func dependOnSource(t *testing.T) {
	check(t, filepath.WalkDir(source, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.Name() == ".git" || entry.Name() == "editors" || entry.Name() == "testdata":
			return fs.SkipDir
		case strings.HasSuffix(path, ".go") || entry.Name() == "go.mod":
			_, err = os.Stat(path)
		}
		return err
	}))
}

// A sandbox is a folder with a copy of the fixtures, in which answers are the same on any machine.
type sandbox string

// hideSystemHeaders is the setting that keeps this machine's version of stdlib.h out of the answers.
const hideSystemHeaders = "[sourceMap]\n'/usr/include' = 'absent'\n"

func newSandbox(t *testing.T) sandbox {
	s := sandbox(must(filepath.EvalSymlinks(t.TempDir())))
	for _, name := range []string{"sieve", "blocks", "branches", "stacks"} {
		check(t, os.CopyFS(s.path(name), os.DirFS(filepath.Join("..", "testdata", name))))
	}
	for _, name := range []string{"sieve/original", "sieve/changed", "sieve/commented", "blocks", "stacks/threads"} {
		check(t, os.WriteFile(s.path(name+"/.hotlens.toml"), []byte(hideSystemHeaders), 0o666))
	}
	// This stands in for the Go installation, whose place and release differ between machines.
	check(t, os.MkdirAll(s.path("goroot/src/runtime"), 0o777))
	check(t, os.WriteFile(s.path("goroot/src/runtime/proc.go"), []byte(strings.Repeat("\n", 10_000)), 0o666))

	// A file's time can make its counts stale, and decides which profile is the newest.
	built := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	check(t, filepath.WalkDir(string(s), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		modified := built
		switch entry.Name() {
		case "perf.data", "cpu.pprof", "instr.fdata":
			modified = built.Add(time.Hour)
		}
		return os.Chtimes(path, modified, modified)
	}))
	return s
}

func (s sandbox) path(name string) string { return filepath.Join(string(s), name) }

// command prepares to run hotlens in a folder, with an empty cache and none of the user's settings.
func (s sandbox) command(t *testing.T, folder string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), hotlens, args...)
	cmd.Dir = s.path(folder)
	cmd.Env = []string{"TZ=UTC", "HOME=" + s.path("home"), "GOROOT=" + s.path("goroot"), "HOTLENS_CACHE=" + t.TempDir()}
	return cmd
}
