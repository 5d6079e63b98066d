//go:build tools

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

// Allocations are counted exactly, where CPU samples would vary. Both are on line 10 of their templates.
const generatedProgram = `package main

import (
	"os"
	"runtime"
	"runtime/pprof"
)

var kept *[64]byte

func init() { runtime.MemProfileRate = 1 }

func main() {
	render()
	runtime.GC()
	runtime.GC()
	file, _ := os.Create("heap.pprof")
	pprof.WriteHeapProfile(file)
}

//go:noinline
func render() {
//line head.tmpl:10
	for i := 0; i < 300; i++ { kept = new([64]byte) }
//line body.tmpl:10
	for i := 0; i < 500; i++ { kept = new([64]byte) }
}
`

func TestGoLineDirectivesThatSwitchFiles(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	toolchain.WriteFile(t, filepath.Join(dir, "main.go"), generatedProgram)
	want := map[string]uint64{filepath.Join(dir, "views", "head.tmpl"): 300, filepath.Join(dir, "views", "body.tmpl"): 500}
	must(t, os.Mkdir(filepath.Join(dir, "views"), 0o700))
	for path := range want {
		toolchain.WriteFile(t, path, strings.Repeat("some text of the template\n", 20))
	}
	toolchain.Run(t, dir, "go", "build", "-o", "app", "main.go")
	toolchain.Run(t, dir, "./app")
	report := reportIn(t, dir, "--metric", "alloc_objects", "heap.pprof")
	for _, l := range report.Lines {
		if l.Line == 10 && l.Count == want[l.Path] && !l.Stale {
			delete(want, l.Path)
		}
	}
	if len(want) > 0 {
		t.Errorf("line 10 lacks these counts: %v; got %+v", want, report.Lines)
	}
}
