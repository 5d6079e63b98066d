//go:build tools

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/internal/testkit/truth"
)

// checkYAML scores branch.yaml, and what llvm-bolt makes of branch.fdata in depth-first order.
func (r measuredRun) checkYAML(t *testing.T, release int) {
	if release < 19 {
		t.Run("YAML of whole functions", func(t *testing.T) {
			report := reportIn(t, r.dir, "--binary", "app", "branch.yaml")
			if len(report.Lines) > 0 {
				t.Errorf("%d lines have counts, but the profile places no block", len(report.Lines))
			}
			checkEntries(t, report, r.counts, filepath.Join(r.dir, "app"), yamlTarget)
		})
		return
	}
	r.check(t, "YAML", "app", "branch.yaml", yamlTarget)
	toolchain.Run(t, r.dir, toolchain.OfLLVM(release, "llvm-bolt"), "app", "-o", os.DevNull, "-data", "branch.fdata", "-w", "dfs.yaml", "-profile-use-dfs")
	r.check(t, "depth-first YAML", "app", "dfs.yaml", yamlTarget)
}

func (r measuredRun) checkCollectedYAML(t *testing.T) {
	r.check(t, "YAML through BAT", "app.bolt", "bat.yaml", collectedTarget)
	t.Run("YAML through BAT, without the output", func(t *testing.T) {
		alone := t.TempDir()
		toolchain.Run(t, r.dir, "cp", "app", "bat.yaml", alone)
		checkLines(t, reportIn(t, alone, "bat.yaml"), r.counts, collectedTarget)
	})
}

// longFunction returns a program whose main is several times as long as a block's offset can tell.
// Its code repeats, so that many a block would fit elsewhere, and over 64 KiB of it never run.
func longFunction() string {
	var source strings.Builder
	source.WriteString("int main(int argc, char **argv) {\n\tlong sum = 0;\n\tfor (int n = 0; n < 4; n++) {\n")
	for _, guard := range []string{"argc > 0", "argc > 9", "n > 0"} {
		fmt.Fprintf(&source, "\t\tif (%s) {\n", guard)
		for i := range 4000 {
			fmt.Fprintf(&source, "\t\t\tif (n > %d)\n\t\t\t\tsum += 1;\n", i%5)
		}
		source.WriteString("\t\t}\n")
	}
	return source.String() + "\t}\n\treturn sum == 0;\n}\n"
}

func TestYAMLOfALongFunction(t *testing.T) {
	t.Parallel()
	r := measuredRun{dir: t.TempDir()}
	toolchain.WriteFile(t, filepath.Join(r.dir, "long.c"), longFunction())
	toolchain.Run(t, r.dir, "clang", "-g", "-fuse-ld=lld", "-Wl,--emit-relocs,--build-id=sha1", "long.c", "-o", "app")
	r.trace(t, "app", "run")
	var err error
	if r.counts, err = truth.ReadCounts(filepath.Join(r.dir, "run"), r.dir); err != nil {
		t.Fatal(err)
	}
	toolchain.Run(t, r.dir, "perf2bolt", "app", "--pa", "-p", "run/preagg.txt", "-o", "branch.fdata", "-w", "branch.yaml")
	toolchain.Run(t, r.dir, "llvm-bolt", "app", "-o", "app.bolt", "-data", "branch.fdata", "-w", "dfs.yaml", "-profile-use-dfs",
		"-enable-bat", "-split-functions", "-split-all-cold")
	r.trace(t, "app.bolt", "optimized")
	toolchain.Run(t, r.dir, "perf2bolt", "app.bolt", "--pa", "-p", "optimized/preagg.txt", "-o", "bat.fdata", "-w", "bat.yaml")

	r.check(t, "by address", "app", "branch.yaml", 1)
	r.check(t, "depth first", "app", "dfs.yaml", 1)
	r.checkCollectedYAML(t)
}
