//go:build tools

package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/internal/testkit/truth"
)

// currentCounts returns the counts that hotlens, with no history, shows as current.
func currentCounts(t *testing.T, dir string, args ...string) map[truth.Line]uint64 {
	t.Helper()
	report := reportIn(t, dir, args...)
	counts := map[truth.Line]uint64{}
	for _, l := range report.Lines {
		if !l.Stale && !l.Derived {
			counts[truth.Line{Path: l.Path, Number: l.Line}] = l.Count
		}
	}
	return counts
}

// checkNoneWrong fails for each count shown as current that the run did not have.
func checkNoneWrong(t *testing.T, got map[truth.Line]uint64, ran *truth.Counts) {
	t.Helper()
	wrong := 0
	for line, count := range got {
		if count != ran.Lines[line] {
			wrong++
			t.Errorf("%v shows %d as current, but ran %d times", line, count, ran.Lines[line])
		}
	}
	t.Logf("%d of %d lines are shown as current, %d of them wrongly", len(got), len(ran.Lines), wrong)
}

// checkKept fails unless every line that ran in these files is shown as current.
func checkKept(t *testing.T, got map[truth.Line]uint64, ran *truth.Counts, files ...string) {
	t.Helper()
	for _, file := range files {
		found := false
		for line := range ran.Lines {
			if !strings.HasSuffix(line.Path, "/"+file) {
				continue
			}
			found = true
			if _, ok := got[line]; !ok {
				t.Errorf("%v has lost its count, though its code is the same", line)
			}
		}
		if !found {
			t.Errorf("no line of %s ran", file)
		}
	}
}

// filesBesideTheMachine are the sources that have no code in the function that the tests change.
func filesBesideTheMachine() []string {
	return []string{"main.c", "tree.c", "codec/table.c", "store/table.c"}
}

func TestProfileOfAnotherBuildShowsNothingWrong(t *testing.T) {
	t.Parallel()
	for compiler, rival := range map[string]string{"clang": "gcc", "gcc": "clang"} {
		t.Run(compiler, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, compiler)
			p.build()
			r := measuredRun{dir: p.dir}
			r.trace(t, "app", "run")
			ran, err := truth.ReadCounts(filepath.Join(p.dir, "run"), p.dir)
			if err != nil {
				t.Fatal(err)
			}
			toolchain.Run(t, p.dir, "perf2bolt", "app", "--pa", "-p", "run/preagg.txt", "-o", "branch.fdata", "-w", "branch.yaml")
			toolchain.Run(t, p.dir, "llvm-bolt", "app", "-o", "app.instr", "-instrument", "-instrumentation-file=instr.fdata")
			toolchain.Run(t, p.dir, "./app.instr", measuredRounds)
			optimize := func(flags ...string) {
				toolchain.Run(t, p.dir, "llvm-bolt", append([]string{"app", "-o", "app.bolt", "-data", "instr.fdata", "-enable-bat"}, flags...)...)
			}
			optimize("-reorder-blocks=ext-tsp", "-reorder-functions=cdsort", "-split-functions")
			r.trace(t, "app.bolt", "optimized")
			toolchain.Run(t, p.dir, "perf2bolt", "app.bolt", "--pa", "-p", "optimized/preagg.txt", "-o", "bat.fdata", "-w", "bat.yaml")
			// Without a build ID, only the blocks can tell.
			toolchain.Run(t, p.dir, "sed", "-i.id", "/binary-build-id/d", "branch.yaml", "bat.yaml")

			check := func(pair, binary string, kept []string, profiles ...string) {
				for _, profile := range profiles {
					t.Run(pair+"/"+filepath.Base(profile), func(t *testing.T) {
						current := currentCounts(t, p.dir, "--binary", binary, profile)
						checkNoneWrong(t, current, ran)
						checkKept(t, current, ran, kept...)
					})
				}
			}
			byAddress := []string{"run/preagg.txt", "run/brstack.txt"}
			byFunction := []string{"branch.fdata", "instr.fdata", "branch.yaml"}
			translated := []string{"bat.fdata", "bat.yaml"}
			profiles := slices.Concat(byAddress, byFunction, translated)
			// Several files have a static function named step. A profile through BAT does not tell those apart.
			withoutNamesakes := []string{"main.c", "tree.c"}
			check("same build", "app", append(filesBesideTheMachine(), "machine.c"), slices.Concat(byAddress, byFunction)...)

			for pair, flags := range map[string][]string{
				"other BOLT layout": {"-reorder-blocks=reverse", "-reorder-functions=exec-count"},
				"other BOLT order":  {"-reorder-blocks=ext-tsp", "-reorder-functions=exec-count", "-split-functions"},
				"other BOLT split":  {"-reorder-blocks=ext-tsp", "-reorder-functions=cdsort"},
			} {
				optimize(flags...)
				check(pair, "app.bolt", nil, "optimized/preagg.txt", "optimized/brstack.txt")
				// These are in the terms of BOLT's input, which is the same.
				check(pair, "app.bolt", withoutNamesakes, "bat.fdata", "bat.yaml.id")
			}

			toolchain.Run(t, p.dir, "rm", "app.bolt", "app.instr")
			for _, level := range []string{"-O0", "-O1", "-O3", "-Os"} {
				p.build(level)
				check(level, "app", nil, profiles...)
			}
			p.compiler = rival
			p.build()
			check("other compiler", "app", nil, profiles...)

			p.compiler = compiler
			p.edit("machine.c", "push(m, a * 31);", "push(m, a % 3 ? a * 31 : a / at);")
			p.build()
			check("one function changed", "app", filesBesideTheMachine(), byFunction...)
			check("one function changed", "app", withoutNamesakes, translated...)
			check("one function changed", "app", nil, byAddress...) // the other functions have moved
		})
	}
}
