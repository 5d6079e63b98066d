//go:build tools

package e2e

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/internal/testkit/truth"
)

// In testdata/blocks, main calls one function at its start, directly at its
// second entry, and through a pointer at its third.
func TestYAMLCallsOfSecondaryEntriesThroughBAT(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string][]string{
		"in the main fragment": {"-reorder-blocks=reverse"},
		"in cold fragments":    {"-split-functions", "-split-strategy=all"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := measuredRun{dir: t.TempDir()}
			blocks := filepath.Join(toolchain.Root(t), "testdata", "blocks")
			toolchain.Run(t, r.dir, "cp", filepath.Join(blocks, "app.c"), filepath.Join(blocks, "entries.s"), ".")
			toolchain.Run(t, r.dir, "clang", "-O2", "-g", "-no-pie", "-fuse-ld=lld", "-Wl,--emit-relocs,--build-id=sha1", "app.c", "entries.s", "-o", "app")
			r.trace(t, "app", "run")
			var err error
			r.counts, err = truth.ReadCounts(filepath.Join(r.dir, "run"), r.dir)
			must(t, err)
			toolchain.Run(t, r.dir, "perf2bolt", "app", "--pa", "-p", "run/preagg.txt", "-o", "training.fdata")
			toolchain.Run(t, r.dir, "llvm-bolt", append([]string{"app", "-o", "app.bolt", "-data", "training.fdata", "-enable-bat"}, flags...)...)
			r.trace(t, "app.bolt", "optimized")
			toolchain.Run(t, r.dir, "perf2bolt", "app.bolt", "--pa", "-p", "optimized/preagg.txt", "-o", "bat.fdata", "-w", "bat.yaml")
			yaml := toolchain.ReadFile(t, filepath.Join(r.dir, "bat.yaml"))
			if !regexp.MustCompile(`disc: 1\b`).Match(yaml) || !regexp.MustCompile(`disc: 2\b`).Match(yaml) {
				t.Fatalf("perf2bolt numbered no call of the two entries:\n%s", yaml)
			}

			report := reportIn(t, r.dir, "bat.yaml")
			checkLines(t, report, r.counts, 1)
			// Only calls of its start are entries of the function. Those equal the runs of its first return.
			first := slices.IndexFunc(report.Functions, func(f truth.ReportFunction) bool { return f.Symbol == "first" })
			if want := r.counts.Lines[truth.Line{Path: filepath.Join(r.dir, "entries.s"), Number: 10}]; first < 0 || want == 0 || report.Functions[first].Entries != want {
				t.Errorf("first was called %d times, but the functions are %+v", want, report.Functions)
			}
			if len(report.Warnings) > 0 || !strings.HasSuffix(report.Modules[0].Path, "app.bolt") {
				t.Errorf("warnings %v, modules %v", report.Warnings, report.Modules)
			}
		})
	}
}
