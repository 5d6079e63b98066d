//go:build tools

package e2e

import (
	"cmp"
	"encoding/json"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/internal/testkit/truth"
)

// checkCallgrind scores the counts of valgrind, before and after BOLT.
func (r measuredRun) checkCallgrind(t *testing.T) {
	optimize(t, r.dir, toolchain.LLVM, "counted.bolt")
	for _, binary := range []string{"app", "counted.bolt"} {
		toolchain.Run(t, r.dir, workshop.Hotlens(t), "record", "--exact", "-o", "exact.out", "--", "./"+binary, measuredRounds)
		r.checkOwnBinary(t, "exact.out")
	}
	// With its own defaults, callgrind leaves out stubs. BOLT's output has no debug info to trouble it.
	toolchain.Run(t, r.dir, "valgrind", "--tool=callgrind", "--dump-instr=yes", "--collect-jumps=yes", "--callgrind-out-file=plain.out", "./counted.bolt", measuredRounds)
	r.checkOwnBinary(t, "plain.out")
}

// checkOwnBinary leaves out the shared libraries, which valgrind counts and the reference does not.
func (r measuredRun) checkOwnBinary(t *testing.T, profile string) {
	t.Helper()
	report, files := reportIn(t, r.dir, profile), map[string]bool{}
	for line := range r.counts.Lines {
		files[line.Path] = true
	}
	report.Lines = slices.DeleteFunc(report.Lines, func(l truth.ReportLine) bool { return !files[l.Path] })
	report.Functions = slices.DeleteFunc(report.Functions, func(f truth.ReportFunction) bool { return !files[f.Path] })
	checkLines(t, report, r.counts, exactTarget)
	checkScore(t, "entries", r.counts.ScoreEntries(report), exactTarget)
}

// exactLab builds exact.c in a new folder, and returns that and the source's lines.
func exactLab(t *testing.T, compiler string) (dir string, source []string) {
	dir = t.TempDir()
	text := toolchain.ReadFile(t, "testdata/exact.c")
	toolchain.WriteFile(t, filepath.Join(dir, "exact.c"), text)
	toolchain.Run(t, dir, compiler, "-O2", "-g", "-Wl,--build-id", "exact.c", "-o", "app")
	return dir, strings.Split(string(text), "\n")
}

func lineTagged(source []string, tag string) int {
	return 1 + slices.IndexFunc(source, func(line string) bool { return strings.HasSuffix(line, "// "+tag) })
}

func checkArithmetic(t *testing.T, report *truth.Report, source []string) (counts map[int]uint64) {
	t.Helper()
	counts = map[int]uint64{}
	for _, l := range report.Lines {
		if filepath.Base(l.Path) == "exact.c" {
			counts[l.Line] = l.Count
		}
	}
	tag := regexp.MustCompile(`// runs (\d+)$`)
	for i, line := range source {
		if match := tag.FindStringSubmatch(line); match != nil {
			if got, known := counts[i+1]; !known || strconv.FormatUint(got, 10) != match[1] {
				t.Errorf("%s: line %d has the count %d (known: %t): %s", report.Profiles, i+1, got, known, line)
			}
		}
	}
	return counts
}

func TestCallgrindAgreesWithArithmetic(t *testing.T) {
	t.Parallel()
	dir, source := exactLab(t, "gcc")
	for _, jumps := range []string{"yes", "no"} {
		toolchain.Run(t, dir, "valgrind", "--tool=callgrind", "--dump-instr=yes", "--collect-jumps="+jumps, "--callgrind-out-file="+jumps+".out", "./app", "90")
		checkArithmetic(t, reportIn(t, dir, jumps+".out"), source)
	}

	toolchain.Run(t, dir, "gcc", "-O1", "-g", "exact.c", "-o", "app")
	for _, l := range reportIn(t, dir, "yes.out").Lines {
		if filepath.Base(l.Path) == "exact.c" {
			t.Errorf("line %d has a count from another build", l.Line)
		}
	}
}

func TestRecordExact(t *testing.T) {
	t.Parallel()
	dir, source := exactLab(t, "clang")
	command := toolchain.Command(t.Context(), dir, workshop.Hotlens(t), "record", "--exact", "--", "./app", "90")
	command.Env = append(command.Env, "FORK=1")
	if out, _ := command.CombinedOutput(); command.ProcessState.ExitCode() != 3 || !strings.Contains(string(out), "exact.c:") {
		t.Fatalf("%v: %s", command.ProcessState, out)
	}
	report := reportIn(t, dir)
	if counts := checkArithmetic(t, report, source); counts[lineTagged(source, "child")] != 1 {
		t.Errorf("the child's line is not counted once: %v", counts)
	}
	if !slices.Contains(report.Modules, struct{ Path, Status string }{filepath.Join(dir, "app"), "verified"}) {
		t.Errorf("modules: %v", report.Modules)
	}
	top := toolchain.Run(t, dir, "go", "tool", "pprof", "-top", "-nodefraction=0", "hotlens.pprof")
	if !regexp.MustCompile(`(?m)^ +[1-9]\d* .* main$`).MatchString(top) {
		t.Errorf("pprof finds no instructions in main:\n%s", top)
	}
	if hidden, _ := filepath.Glob(filepath.Join(dir, ".?*")); len(hidden) > 0 {
		t.Errorf("left behind: %v", hidden)
	}

	command = toolchain.Command(t.Context(), dir, workshop.Hotlens(t), "record", "--exact", "--", "./app", "90")
	command.Env = append(command.Env, "PATH="+dir)
	if out, err := command.CombinedOutput(); err == nil || !strings.Contains(string(out), "install valgrind") {
		t.Errorf("without valgrind: %v: %s", err, out)
	}
}

// The program runs long enough for Go's runtime to want to preempt it with a signal.
func TestRecordExactOfGo(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	toolchain.WriteFile(t, filepath.Join(dir, "main.go"), `package main

var sum int

//go:noinline
func add(n int) { sum += n }

func main() {
	for n := range 3_000_000 {
		add(n)
	}
}
`)
	toolchain.Run(t, dir, "go", "build", "-o", "app", "main.go")
	toolchain.Run(t, dir, workshop.Hotlens(t), "record", "--exact", "--", "./app")
	text := toolchain.Run(t, dir, workshop.Hotlens(t), "annotate", "--file", filepath.Join(dir, "main.go"))
	if !regexp.MustCompile(` 3,000,000 +10 +add\(n\)`).MatchString(text) {
		t.Error(text)
	}
}

func TestTimeBesideCounts(t *testing.T) {
	t.Parallel()
	const spins = 20_000_000
	dir, source := exactLab(t, "gcc")
	record := func(flags ...string) {
		toolchain.Run(t, dir, workshop.Hotlens(t), slices.Concat([]string{"record"}, flags, []string{"--", "./app", "90", strconv.Itoa(spins)})...)
	}
	type timedLine struct {
		Path   string
		Line   int
		Own    float64
		Timing *struct{ Executions, Each float64 }
	}
	spinning := func(args ...string) timedLine {
		var report struct{ Lines []timedLine }
		if err := json.Unmarshal([]byte(toolchain.Run(t, dir, workshop.Hotlens(t), append([]string{"report", "--json", "--no-cache"}, args...)...)), &report); err != nil {
			t.Fatal(err)
		}
		// Samples may fall on either line of the loop.
		lines := slices.DeleteFunc(report.Lines, func(l timedLine) bool {
			body := lineTagged(source, "spins")
			return filepath.Base(l.Path) != "exact.c" || l.Line != body && l.Line != body-1
		})
		return slices.MaxFunc(lines, func(a, b timedLine) int { return cmp.Compare(a.Own, b.Own) })
	}
	record("--exact")
	record("--rate", "20000")
	for _, args := range [][]string{nil, {"hotlens.pprof", "hotlens.exact.pprof"}} {
		l := spinning(args...)
		if l.Timing == nil || math.Abs(l.Timing.Executions-spins) > 1 || math.Abs(l.Timing.Each*l.Timing.Executions-l.Own) > 1 {
			t.Errorf("%v: line %d has the cost %v and the timing %+v", args, l.Line, l.Own, l.Timing)
		}
	}
	if text := toolchain.Run(t, dir, workshop.Hotlens(t), "annotate", "--no-cache", "--file", "exact.c"); !strings.Contains(text, "20,000,000") || !strings.Contains(text, "the same work") {
		t.Errorf("annotate lacks the count or the caveat:\n%s", text)
	}

	toolchain.Run(t, dir, "cp", "app", "app.counted")
	toolchain.Run(t, dir, "gcc", "-O2", "-g", "-Wl,--build-id=md5", "exact.c", "-o", "app")
	record("--rate", "20000")
	if l := spinning("hotlens.pprof", "hotlens.exact.pprof"); l.Timing != nil {
		t.Errorf("the counts of another build gave the timing %+v", l.Timing)
	}
}
