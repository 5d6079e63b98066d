//go:build tools

package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/internal/testkit/truth"
)

// An ownReport is what report --json says about own costs.
type ownReport struct {
	Total, NotOwn       uint64
	UnattributedReasons map[string]uint64
	NotOwnBy            []ownPart
	Lines               []struct {
		Path  string
		Line  int
		Own   uint64
		OwnIn []ownPart
	}
}

type ownPart struct {
	Name   string
	Weight uint64
}

func sumOfParts(parts []ownPart) (sum uint64) {
	for _, part := range parts {
		sum += part.Weight
	}
	return sum
}

// ownReportIn also checks that the report's parts add up.
func ownReportIn(t *testing.T, dir string, args ...string) *ownReport {
	t.Helper()
	r := new(ownReport)
	out := toolchain.Run(t, dir, workshop.Hotlens(t), append([]string{"report", "--json", "--no-cache"}, args...)...)
	if err := json.Unmarshal([]byte(out), r); err != nil {
		t.Fatal(err)
	}
	sum := r.NotOwn
	for _, l := range r.Lines {
		if sum += l.Own; sumOfParts(l.OwnIn) > l.Own {
			t.Errorf("%v: line %d has %d in libraries, and only %d in all", args, l.Line, sumOfParts(l.OwnIn), l.Own)
		}
	}
	if r.Total == 0 || sum != r.Total || sumOfParts(r.NotOwnBy) != r.NotOwn {
		t.Errorf("%v: own and notOwn make %d of %d; notOwnBy makes %d of %d", args, sum, r.Total, sumOfParts(r.NotOwnBy), r.NotOwn)
	}
	return r
}

// ownCosts are what a reference tool makes of the lines of a program's one source file.
type ownCosts struct {
	source string
	total  uint64
	lines  map[int]uint64
}

// charge gives a weight to the innermost of some lines that is in the source.
func (c *ownCosts) charge(innermostFirst []truth.Line, weight uint64) {
	c.total += weight
	if i := slices.IndexFunc(innermostFirst, func(l truth.Line) bool { return l.Path == c.source }); i >= 0 && innermostFirst[i].Number > 0 {
		c.lines[innermostFirst[i].Number] += weight
	}
}

func (c *ownCosts) hottest() int {
	return slices.MaxFunc(slices.Sorted(maps.Keys(c.lines)), func(a, b int) int { return int(c.lines[a]) - int(c.lines[b]) })
}

// check wants each line's share to be within some points of the reference's, and no line of another file to have any.
func (c *ownCosts) check(t *testing.T, what string, r *ownReport, points float64) {
	t.Helper()
	// On a busy machine perf loses samples, which hotlens adds to the total.
	total := float64(r.Total - r.UnattributedReasons["lost"])
	differences := map[truth.Line]float64{}
	for line, weight := range c.lines {
		differences[truth.Line{Path: c.source, Number: line}] = -100 * float64(weight) / float64(c.total)
	}
	for _, l := range r.Lines {
		if l.Own > 0 && l.Path != c.source {
			t.Errorf("%s: %s:%d is not the user's, yet has an own cost", what, l.Path, l.Line)
		}
		differences[truth.Line{Path: l.Path, Number: l.Line}] += 100 * float64(l.Own) / total
	}
	var worst float64
	for line, difference := range differences {
		if worst = max(worst, math.Abs(difference)); math.Abs(difference) > points {
			t.Errorf("%s: the share of line %d is off by %.2f points", what, line.Number, difference)
		}
	}
	t.Logf("%s: %d lines, the worst off by %.2f points", what, len(c.lines), worst)
}

// checkFirstLineShown wants the report to start with a line that the reference finds about as hot as any.
func (c *ownCosts) checkFirstLineShown(t *testing.T, dir string) {
	t.Helper()
	out := toolchain.Run(t, dir, workshop.Hotlens(t), "report", "--no-cache")
	first := regexp.MustCompile(`(\S+):(\d+) `).FindStringSubmatch(out)
	if first == nil || first[1] != filepath.Base(c.source) || c.lines[int(number(t, first[2], 10))]+c.total/50 < c.lines[c.hottest()] {
		t.Errorf("want line %d first, got\n%s", c.hottest(), out)
	}
}

// ownCostsByPerf asks perf for the stacks of the samples that some flags pick, and llvm-symbolizer for their lines.
func ownCostsByPerf(t *testing.T, source string, flags ...string) *ownCosts {
	t.Helper()
	dir := filepath.Dir(source)
	stacks := readStacks(t, toolchain.Run(t, dir, "perf", append([]string{"script", "-i", "perf.data", "--no-inline"}, flags...)...))
	for _, s := range stacks {
		s.frames = slices.DeleteFunc(s.frames, func(f fileOffset) bool { return f.path != filepath.Join(dir, "app") })
	}
	costs, lines := &ownCosts{source: source, lines: map[int]uint64{}}, linesOf(t, stacks)
	for _, s := range stacks {
		var all []truth.Line
		for _, frame := range s.frames {
			all = append(all, lines[frame]...)
		}
		costs.charge(all, s.period)
	}
	// Without callers, both sides would agree on the little that is inlined.
	var placed uint64
	for _, weight := range costs.lines {
		placed += weight
	}
	if placed <= costs.total/4*3 {
		t.Fatalf("perf puts only %d of %d on the lines of %s", placed, costs.total, source)
	}
	return costs
}

// checkLibrariesAreQuiet wants no file of Rust's toolchain in a warning, or on a line of its own in the doctor's list.
func checkLibrariesAreQuiet(t *testing.T, dir string) {
	t.Helper()
	out := toolchain.Run(t, dir, workshop.Hotlens(t), "doctor", "--no-cache")
	if line := regexp.MustCompile(`(%|warning:) +/(rustc|rust/deps)/.*`).FindString(out); line != "" {
		t.Errorf("the doctor says %q", line)
	}
}

func TestOwnCostAgreesWithPerf(t *testing.T) {
	t.Parallel()
	cpp := []string{"-O2", "-g", "-std=c++17"}
	for _, test := range []struct {
		compiler, folder, source, focus string
		flags                           []string
	}{
		{"g++", "examples/orders", "orders.cpp", "add_up", cpp},
		{"clang++", "examples/orders", "orders.cpp", "add_up", cpp},
		{"rustc", "e2e/testdata/own", "words.rs", "count_words", []string{"-O", "-g", "--edition=2021"}},
	} {
		t.Run(test.compiler, func(t *testing.T) {
			t.Parallel()
			dir := toolchain.Copy(t, test.folder)
			source := filepath.Join(dir, test.source)
			toolchain.Run(t, dir, test.compiler, slices.Concat(test.flags, []string{test.source, "-o", "app"})...)
			record(t, dir, "-e", "cpu-clock", "-c", "500000", "--call-graph", "dwarf,16384", "./app", "300000")

			want := ownCostsByPerf(t, source)
			want.check(t, "all samples", ownReportIn(t, dir), 1)
			want.checkFirstLineShown(t, dir)
			if test.compiler == "rustc" {
				checkLibrariesAreQuiet(t, dir)
				ownCostsByPerf(t, source, "--comms", "sorter").check(t, "one thread", ownReportIn(t, dir, "--thread", "sorter"), 1)
			}
			ownReportIn(t, dir, "--focus", test.focus, "--process", "app")
			ownReportIn(t, dir, "--focus", fmt.Sprintf("%s:%d", test.source, want.hottest()), "--cost", "own")
			ownReportIn(t, dir, "--time", "0.02,")
		})
	}
}

var (
	traceWeight = regexp.MustCompile(`(?m)^ *(\d+)ns `)
	traceLine   = regexp.MustCompile(`(?m) (\S+):(\d+)(?: \(inline\))?$`)
)

// ownCostsByPprof reads the stacks that `go tool pprof -traces` prints.
func ownCostsByPprof(t *testing.T, source string, flags ...string) *ownCosts {
	t.Helper()
	args := slices.Concat([]string{"tool", "pprof", "-traces", "-lines", "-symbolize=none", "-unit=ns"}, flags, []string{"cpu.pprof"})
	costs := &ownCosts{source: source, lines: map[int]uint64{}}
	for trace := range strings.SplitSeq(toolchain.Run(t, filepath.Dir(source), "go", args...), "-----------+") {
		if weight := traceWeight.FindStringSubmatch(trace); weight != nil {
			var lines []truth.Line
			for _, m := range traceLine.FindAllStringSubmatch(trace, -1) {
				lines = append(lines, truth.Line{Path: m[1], Number: int(number(t, m[2], 10))})
			}
			costs.charge(lines, number(t, weight[1], 10))
		}
	}
	if len(costs.lines) == 0 {
		t.Fatalf("pprof puts no sample on a line of %s", source)
	}
	return costs
}

func TestOwnCostAgreesWithPprof(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	archive, err := txtar.ParseFile("testdata/own/index.txtar")
	if err != nil {
		t.Fatal(err)
	}
	if err := txtar.Write(archive, dir); err != nil {
		t.Fatal(err)
	}
	toolchain.Run(t, dir, "go", "build", "-o", "index", ".")
	toolchain.Run(t, dir, "./index")

	// Both tools read the same stacks, so only rounding can differ.
	const points = 1e-9
	source := filepath.Join(dir, "main.go")
	want := ownCostsByPprof(t, source)
	want.check(t, "all samples", ownReportIn(t, dir), points)
	want.checkFirstLineShown(t, dir)
	ownCostsByPprof(t, source, "-tagfocus=phase=index").check(t, "one label", ownReportIn(t, dir, "--label", "phase=index"), points)
	ownCostsByPprof(t, source, "-focus=^main.makeWords$").check(t, "one function", ownReportIn(t, dir, "--focus", "makeWords"), points)
}
