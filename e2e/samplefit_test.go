//go:build tools

package e2e

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/internal/testkit/truth"
)

func functionNamed(t *testing.T, report *truth.Report, symbol string) truth.ReportFunction {
	t.Helper()
	i := slices.IndexFunc(report.Functions, func(f truth.ReportFunction) bool { return f.Symbol == symbol })
	if i < 0 || report.Functions[i].Weight == 0 {
		t.Fatalf("%s has no counts", symbol)
	}
	return report.Functions[i]
}

// addressesOf returns the addresses of a binary's symbols, by name.
func (r measuredRun) addressesOf(t *testing.T, binary string) map[string]string {
	addresses := map[string]string{}
	for line := range strings.Lines(toolchain.Run(t, r.dir, "llvm-nm", "--defined-only", binary)) {
		f := strings.Fields(line)
		addresses[f[2]] = f[0]
	}
	return addresses
}

// checkLookup checks the name that lookup gives the function with a symbol.
func (r measuredRun) checkLookup(t *testing.T, binary, symbol, want string) {
	t.Helper()
	var answer struct{ Frames []struct{ Symbol string } }
	out := toolchain.Run(t, r.dir, workshop.Hotlens(t), "lookup", "--json", "--no-cache", "--binary", binary, r.addressesOf(t, binary)[symbol])
	if err := json.Unmarshal([]byte(out), &answer); err != nil || len(answer.Frames) == 0 || answer.Frames[len(answer.Frames)-1].Symbol != want {
		t.Errorf("%s is looked up as %s, want %s (%v)", symbol, out, want, err)
	}
}

func TestFunctionKeepsItsCountsUnderAnotherSymbol(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{uniqueNames, withProbes} {
		t.Run("renamed "+flag, func(t *testing.T) {
			t.Parallel()
			r := sampledProgram(t, "clang", flag)
			toolchain.Run(t, r.dir, "llvm-objcopy", "--redefine-sym=tree_insert=renamed", "app", "other")
			want, got := r.report(t, "app", "app.txt"), r.report(t, "other", "app.txt")
			if diff := cmp.Diff(want.Lines, got.Lines) + cmp.Diff(want.Functions, got.Functions); diff != "" {
				t.Errorf("(-before +after):\n%s", diff)
			}
			r.checkLookup(t, "other", "renamed", "tree_insert")
		})
		t.Run("promoted "+flag, func(t *testing.T) {
			t.Parallel()
			r := sampledProgram(t, "clang", flag, "-flto=thin")
			report, promoted := r.report(t, "app", "app.txt"), 0
			for _, symbol := range slices.Sorted(maps.Keys(r.addressesOf(t, "app"))) {
				ran := slices.IndexFunc(r.counts.Functions, func(f truth.Function) bool { return f.Symbol == symbol })
				if name, _, ok := strings.Cut(symbol, ".llvm."); ok && ran >= 0 {
					promoted++
					got, want := functionNamed(t, report, name).Entries, r.counts.Functions[ran].Entries
					if got < want || got > want+want/10+1 {
						t.Errorf("%s has %d entries, want %d", name, got, want)
					}
					r.checkLookup(t, "app", symbol, name)
				}
			}
			if promoted == 0 {
				t.Error("ThinLTO promoted no function")
			}
		})
	}
}

func TestFunctionWithoutDebugInfoKeepsItsProbesCounts(t *testing.T) {
	t.Parallel()
	p := newProject(t, "clang")
	toolchain.Run(t, p.dir, "clang", "-O2", withProbes, "-c", "tree.c")
	toolchain.Run(t, p.dir, "clang", "-O2", "-g", withProbes, "-fuse-ld=lld", "-o", "app", "tree.o", "main.c", "machine.c", "codec/table.c", "store/table.c")
	r := sampled(t, p.dir)
	report := r.report(t, "app", "app.txt")
	if f := functionNamed(t, report, "tree_insert"); f.Path != "" || report.UnattributedReasons["no-debug-info"] < f.Weight {
		t.Errorf("got %+v, with %v unattributed", f, report.UnattributedReasons)
	}
	checkScore(t, "entries within 5%", r.counts.ScoreEntries(report).Within(0.05), 0.95)
}

// A count that is shown as current on another build must be the one that the profile gives on its own.
func TestSampleProfileOfAnotherBuild(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{uniqueNames, withProbes} {
		t.Run(flag, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, "clang")
			p.build(flag, "-O0")
			source := sampled(t, p.dir).counts
			p.build(flag)
			own := countsOf(sampled(t, p.dir).report(t, "app", "app.txt"))
			check := func(pair string, kept ...string) {
				t.Run(pair, func(t *testing.T) {
					current := currentCounts(t, p.dir, "--binary", "app", "app.txt")
					if flag == withProbes {
						checkSourceCounts(t, current, own, source)
					} else {
						checkNoneWrong(t, current, own)
					}
					checkKept(t, current, own, kept...)
				})
			}
			for _, level := range []string{"-O0", "-O1", "-O3", "-Os"} {
				p.build(flag, level)
				check(level)
			}
			p.edit("machine.c", "push(m, a * 31);", "push(m, a % 3 ? a * 31 : a / at);")
			p.build(flag)
			check("one function changed", filesBesideTheMachine()...)
			p.compiler = "gcc"
			p.build()
			if flag != withProbes {
				check("other compiler")
				return
			}
			_, err := toolchain.Output(toolchain.Command(t.Context(), p.dir, workshop.Hotlens(t), "report", "--no-cache", "--binary", "app", "app.txt"))
			if err == nil || !strings.Contains(err.Error(), "app has no pseudo-probes") {
				t.Errorf("gcc's build has no probes, but got %v", err)
			}
		})
	}
}

// checkSourceCounts is checkNoneWrong for probes. They fit any build with the same checksums,
// whose blocks may hold other lines, so the count of the line in the source is right as well.
// Code that the optimizer moved takes the count of its new block, which leaves a few that are neither.
func checkSourceCounts(t *testing.T, current map[truth.Line]uint64, own, source *truth.Counts) {
	var score truth.Score
	for line, count := range current {
		near := func(want uint64) bool {
			return float64(max(count, want)-min(count, want)) <= probeGoal().within*float64(want)
		}
		if score.Total++; !near(own.Lines[line]) && !near(source.Lines[line]) {
			score.Misses = append(score.Misses, truth.Miss{Name: line.String(), Got: count, Want: source.Lines[line]})
		}
	}
	t.Logf("%d lines are shown as current, %d of them wrongly\n%s", score.Total, len(score.Misses), score.Details())
	if len(score.Misses)*50 > score.Total {
		t.Error("more than 2% are wrong")
	}
}
