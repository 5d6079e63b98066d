//go:build tools

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/internal/testkit/truth"
)

// BOLT is trained on the shorter run, so that the measured one enters cold fragments.
const trainingRounds, measuredRounds = "30", "70"

func TestAccuracy(t *testing.T) {
	t.Parallel()
	pie, fixed := []string{"-fpie", "-pie"}, []string{"-fno-pie", "-no-pie"}
	for _, test := range []struct {
		name, compiler string
		flags          []string
		releases       []int // of BOLT; 16 breaks C++ programs
		// BOLT does not instrument a function whose jump table leads into its cold part. In this
		// build that is calc.cpp's apply, which holds 5% of the lines: the target is out of reach.
		partlyInstrumented bool
	}{
		{"clang++-pie", "clang++", pie, []int{22}, false},
		{"g++-fixed", "g++", fixed, []int{19, 22}, true},
		{"g++-pie-unsplit", "g++", append(pie, "-fno-reorder-blocks-and-partition"), []int{22}, false},
		{"clang-pie", "clang", pie, []int{22}, false},
		{"clang-fixed", "clang", fixed, []int{16, 19, 22}, false},
		{"gcc-pie", "gcc", pie, []int{22}, false},
		{"gcc-fixed", "gcc", fixed, []int{16, 19, 22}, false},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			run := measure(t, toolchain.Program{Compiler: test.compiler, Flags: test.flags})
			run.checkRawProfiles(t)
			if slices.Contains([]string{"clang++-pie", "g++-fixed", "gcc-pie", "gcc-fixed"}, test.name) {
				t.Run("assembly", run.checkAssembly)
			}
			if slices.Contains([]string{"clang++-pie", "g++-fixed", "gcc-pie"}, test.name) {
				t.Run("callgrind", run.checkCallgrind)
			}
			run.checkInstrumented(t, test.partlyInstrumented)
			for _, release := range test.releases {
				t.Run(fmt.Sprint("BOLT", release), func(t *testing.T) {
					run.checkConverted(t, release)
					run.checkOptimized(t, release)
				})
			}
		})
	}
}

// A measuredRun is a folder with a program, "app", and the exact record of a run of it.
type measuredRun struct {
	dir    string
	counts *truth.Counts
}

// measure also leaves the run's raw profiles in the folder "run", and training.fdata.
func measure(t *testing.T, program toolchain.Program) measuredRun {
	r := measuredRun{dir: t.TempDir()}
	toolchain.Run(t, r.dir, "cp", workshop.Program(t, program), "app")
	r.trace(t, "app", "run")
	var err error
	if r.counts, err = truth.ReadCounts(filepath.Join(r.dir, "run"), r.dir); err != nil {
		t.Fatal(err)
	}

	train(t, r.dir)
	return r
}

// train instruments the program "app" in dir as app.instr, and leaves training.fdata.
func train(t *testing.T, dir string) {
	t.Helper()
	toolchain.Run(t, dir, "llvm-bolt", "app", "-o", "app.instr", "-instrument", "-instrumentation-file=instr.fdata")
	toolchain.Run(t, dir, "./app.instr", trainingRounds)
	if err := os.Rename(filepath.Join(dir, "instr.fdata"), filepath.Join(dir, "training.fdata")); err != nil {
		t.Fatal(err)
	}
}

// optimize has a release of BOLT lay out "app" in dir by training.fdata.
func optimize(t *testing.T, dir string, release int, output string, flags ...string) {
	t.Helper()
	order := "cdsort"
	if release < 19 {
		order = "hfsort"
	}
	toolchain.Run(t, dir, toolchain.OfLLVM(release, "llvm-bolt"), append([]string{
		"app", "-o", output, "-data", "training.fdata", "-enable-bat",
		"-reorder-blocks=ext-tsp", "-reorder-functions=" + order, "-split-functions", "-split-all-cold", "-split-eh",
	}, flags...)...)
}

// trace writes the record of the measured run of a binary into a folder.
func (r measuredRun) trace(t *testing.T, binary, folder string) {
	t.Helper()
	trace, err := truth.Record(t.Context(), filepath.Join(r.dir, binary), measuredRounds)
	if err != nil {
		t.Fatal(err)
	}
	if err := trace.Write(t.Context(), filepath.Join(r.dir, folder)); err != nil {
		t.Fatal(err)
	}
}

// check scores a profile, in a subtest. Of an optimized binary, hotlens must find the input itself.
func (r measuredRun) check(t *testing.T, name, binary, profile string, target float64) {
	t.Run(name, func(t *testing.T) {
		report := reportIn(t, r.dir, "--binary", binary, profile)
		checkLines(t, report, r.counts, target)
		checkEntries(t, report, r.counts, filepath.Join(r.dir, "app"), target)
	})
}

func (r measuredRun) checkRawProfiles(t *testing.T) {
	r.check(t, "pre-aggregated", "app", "run/preagg.txt", exactTarget)
	r.check(t, "branch stacks", "app", "run/brstack.txt", exactTarget)
	r.check(t, "branch stacks in perf.data", "app", "run/brstack.data", exactTarget)
}

func (r measuredRun) checkInstrumented(t *testing.T, partly bool) {
	toolchain.Run(t, r.dir, "./app.instr", measuredRounds)
	toolchain.Run(t, r.dir, "llvm-bolt", "app", "-o", os.DevNull, "-data", "instr.fdata", "-w", "instr.yaml")
	if !partly {
		r.check(t, "instrumented", "app", "instr.fdata", exactTarget)
		r.check(t, "instrumented YAML", "app", "instr.yaml", exactTarget)
		return
	}
	t.Run("partly instrumented", func(t *testing.T) {
		for _, profile := range []string{"instr.fdata", "instr.yaml"} {
			report := reportIn(t, r.dir, "--binary", "app", profile)
			score := r.counts.ScoreLines(report)
			t.Logf("lines of %s: %v", profile, score)
			checkMissesAreOwnedUpTo(t, report, score)
		}
	})
}

func (r measuredRun) checkConverted(t *testing.T, release int) {
	toolchain.Run(t, r.dir, toolchain.OfLLVM(release, "perf2bolt"), "app", "--pa", "-p", "run/preagg.txt", "-o", "branch.fdata", "-w", "branch.yaml")
	r.check(t, "branch fdata", "app", "branch.fdata", branchTarget)
	r.checkYAML(t, release)
}

func (r measuredRun) checkOptimized(t *testing.T, release int) {
	optimize(t, r.dir, release, "app.bolt")
	r.trace(t, "app.bolt", "optimized")
	if functions, err := os.ReadFile(filepath.Join(r.dir, "optimized", "functions.tsv")); err != nil || !strings.Contains(string(functions), ".cold.0\t") {
		t.Fatalf("no cold fragment ran (%v)", err)
	}
	convert := []string{"app.bolt", "--pa", "-p", "optimized/preagg.txt", "-o", "bat.fdata"}
	if release >= 19 {
		convert = append(convert, "-w", "bat.yaml")
	}
	toolchain.Run(t, r.dir, toolchain.OfLLVM(release, "perf2bolt"), convert...)

	r.check(t, "optimized pre-aggregated", "app.bolt", "optimized/preagg.txt", exactTarget)
	r.check(t, "optimized branch stacks in perf.data", "app.bolt", "optimized/brstack.data", exactTarget)
	r.check(t, "boltedcollection", "app.bolt", "bat.fdata", collectedTarget)
	if release >= 19 {
		r.checkCollectedYAML(t)
	}
}
