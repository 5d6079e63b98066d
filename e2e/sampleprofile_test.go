//go:build tools

package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/internal/testkit/truth"
)

const (
	withProbes  = "-fpseudo-probe-for-profiling"
	uniqueNames = "-funique-internal-linkage-names"
)

// A goal is the least share of lines whose count must be off by no more than a fraction.
type goal struct{ share, within float64 }

func lineGoal() goal  { return goal{0.93, 0.10} }
func probeGoal() goal { return goal{0.91, 0.05} }

func (g goal) check(t *testing.T, what string, score truth.Score) {
	t.Helper()
	checkScore(t, fmt.Sprintf("%s within %g%%", what, 100*g.within), score.Within(g.within), g.share)
	checkNoneCalledNeverRun(t, score)
}

// sampled runs the program "app" in dir, and leaves llvm-profgen's profile of it in app.txt.
func sampled(t *testing.T, dir string) measuredRun {
	t.Helper()
	r := measuredRun{dir: dir}
	r.trace(t, "app", "run")
	var err error
	if r.counts, err = truth.ReadCounts(filepath.Join(dir, "run"), dir); err != nil {
		t.Fatal(err)
	}
	r.profgen(t, "app", "app.txt", "--perfscript=run/brstack.txt")
	return r
}

func sampledProgram(t *testing.T, compiler string, flags ...string) measuredRun {
	t.Helper()
	dir := t.TempDir()
	toolchain.Run(t, dir, "cp", workshop.Program(t, toolchain.Program{Compiler: compiler, Flags: flags}), "app")
	return sampled(t, dir)
}

func (r measuredRun) profgen(t *testing.T, binary, output string, flags ...string) {
	t.Helper()
	toolchain.Run(t, r.dir, "llvm-profgen", append([]string{"--binary=" + binary, "--format=text", "--output=" + output}, flags...)...)
}

// rewrite converts the lines of one file into another.
func (r measuredRun) rewrite(t *testing.T, from, to string, convert func(lines []string) []string) {
	t.Helper()
	content := toolchain.ReadFile(t, filepath.Join(r.dir, from))
	lines := convert(strings.Split(strings.TrimSpace(string(content)), "\n"))
	toolchain.WriteFile(t, filepath.Join(r.dir, to), strings.Join(lines, "\n")+"\n")
}

// report returns the report of a profile, which must fit its binary.
func (r measuredRun) report(t *testing.T, binary, profile string) *truth.Report {
	t.Helper()
	report := reportIn(t, r.dir, "--binary", binary, profile)
	for _, w := range report.Warnings {
		if w.Code == "profile-mismatch" {
			t.Error(w.Message)
		}
	}
	if report.Basis == "probes" && report.Modules[0].Status != "verified" {
		t.Errorf("the binary is %s", report.Modules[0].Status)
	}
	return report
}

func (r measuredRun) checkEncodings(t *testing.T, report *truth.Report, encodings ...string) {
	for _, flags := range append(encodings, "--extbinary", "--extbinary --compress-all-sections", "--extbinary --use-md5") {
		toolchain.Run(t, r.dir, "llvm-profdata", append(strings.Fields("merge --sample app.txt -o app.encoded"), strings.Fields(flags)...)...)
		encoded := r.report(t, "app", "app.encoded")
		encoded.Profiles = report.Profiles
		if diff := cmp.Diff(report, encoded); diff != "" {
			t.Errorf("%s (-text +encoded):\n%s", flags, diff)
		}
	}
}

// withNumberedStatics builds the C program with gcc, which has no flag that gives statics names of their own.
func withNumberedStatics(t *testing.T) measuredRun {
	p := newProject(t, "gcc")
	for i, file := range []string{"main.c", "machine.c", "codec/table.c", "store/table.c"} {
		toolchain.WriteFile(t, filepath.Join(p.dir, file), strings.ReplaceAll(p.read(file), "step(", fmt.Sprintf("step%d(", i)))
	}
	p.build()
	return sampled(t, p.dir)
}

func TestLineFormSampleProfile(t *testing.T) {
	t.Parallel()
	for name, build := range map[string]func(*testing.T) measuredRun{
		"clang":   func(t *testing.T) measuredRun { return sampledProgram(t, "clang", uniqueNames) },
		"clang++": func(t *testing.T) measuredRun { return sampledProgram(t, "clang++", "-fpie", "-pie") },
		"gcc":     withNumberedStatics,
		"g++":     func(t *testing.T) measuredRun { return sampledProgram(t, "g++") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := build(t)
			report := r.report(t, "app", "app.txt")
			lineGoal().check(t, "lines", r.counts.ScoreLines(report))
			r.checkEncodings(t, report, "--binary", "--extbinary --split-layout")
		})
	}
}

func TestProbeFormSampleProfileUnoptimized(t *testing.T) {
	t.Parallel()
	for _, compiler := range []string{"clang", "clang++"} {
		t.Run(compiler, func(t *testing.T) {
			t.Parallel()
			r := sampledProgram(t, compiler, withProbes, "-O0")
			// A trace cannot see a jump to the next instruction, and llvm-profgen drops
			// the runs of a branch stack that cross one. It takes plain counts as they are.
			r.rewrite(t, "run/preagg.txt", "counts", asUnsymbolized)
			r.profgen(t, "app", "app.txt", "--unsymbolized-profile=counts", "--use-offset=0")
			report := r.report(t, "app", "app.txt")
			checkLines(t, report, r.counts, 0.995)
			checkScore(t, "entries", r.counts.ScoreEntries(report), exactTarget)
		})
	}
}

// asUnsymbolized turns pre-aggregated text into llvm-profgen's own lists of runs and branches.
func asUnsymbolized(lines []string) []string {
	var runs, branches []string
	for _, line := range lines {
		if f := strings.Fields(line); f[0] == "F" {
			runs = append(runs, f[1]+"-"+f[2]+":"+f[3])
		} else if !strings.Contains(line, "X:") {
			branches = append(branches, f[1]+"->"+f[2]+":"+f[3])
		}
	}
	return slices.Concat([]string{fmt.Sprint(len(runs))}, runs, []string{fmt.Sprint(len(branches))}, branches)
}

func TestProbeFormSampleProfileOptimized(t *testing.T) {
	t.Parallel()
	t.Run("clang++", func(t *testing.T) {
		t.Parallel()
		r := sampledProgram(t, "clang++", withProbes)
		report := r.report(t, "app", "app.txt")
		probeGoal().check(t, "lines", r.counts.ScoreLines(report))
		r.checkEncodings(t, report)
	})
	t.Run("clang without unrolling", func(t *testing.T) {
		t.Parallel()
		r := sampledProgram(t, "clang", withProbes, "-fno-unroll-loops")
		probeGoal().check(t, "lines", r.counts.ScoreLines(r.report(t, "app", "app.txt")))
	})
	// Probes count the rounds of a loop in the source, and the truth those of its unrolled code.
	// This program has so many small loops that the goal is out of reach, unless the source's count will do.
	t.Run("clang", func(t *testing.T) {
		t.Parallel()
		r, unoptimized := sampledProgram(t, "clang", withProbes), sampledProgram(t, "clang", withProbes, "-O0")
		report := r.report(t, "app", "app.txt")
		score, bySource := r.counts.ScoreLines(report).Within(probeGoal().within), unoptimized.counts.ScoreLines(report).Within(probeGoal().within)
		t.Logf("lines within 5%% of the machine code's count: %v", score)
		score.Misses = slices.DeleteFunc(score.Misses, func(m truth.Miss) bool {
			return !slices.ContainsFunc(bySource.Misses, func(other truth.Miss) bool { return other.Name == m.Name })
		})
		probeGoal().check(t, "lines, by the machine code's count or the source's,", score)
	})
}

func countsOf(report *truth.Report) *truth.Counts {
	counts := &truth.Counts{Lines: map[truth.Line]uint64{}}
	for _, l := range report.Lines {
		if !l.Derived {
			counts.Lines[truth.Line{Path: l.Path, Number: l.Line}] = l.Count
		}
	}
	return counts
}

// llvm-profgen drops some samples when it has call stacks, so the reference is its profile of the same samples without contexts.
func TestContextSensitiveSampleProfile(t *testing.T) {
	t.Parallel()
	r := sampledProgram(t, "clang", withProbes)
	r.rewrite(t, "run/brstack.txt", "stacks.txt", func(lines []string) []string {
		for i, line := range lines {
			if ip, branches, _ := strings.Cut(strings.TrimSpace(line), " "); !strings.HasPrefix(ip, "PERF") {
				lines[i] = fmt.Sprintf("\t%s\n %s\n", ip, branches)
			}
		}
		return lines
	})
	r.profgen(t, "app", "flat.txt", "--perfscript=stacks.txt", "--ignore-stack-samples")
	flat := countsOf(r.report(t, "app", "flat.txt"))
	for _, flags := range []string{"", "--gen-cs-nested-profile=0", "--csspgo-preinliner=0", "--gen-cs-nested-profile=0 --csspgo-preinliner=0"} {
		r.profgen(t, "app", "app.txt", append(strings.Fields(flags), "--perfscript=stacks.txt")...)
		report := r.report(t, "app", "app.txt")
		probeGoal().check(t, fmt.Sprintf("%q: lines", flags), flat.ScoreLines(report))
		if flags != "--csspgo-preinliner=0" {
			r.checkEncodings(t, report)
			continue
		}
		// The binary encoding of this kind has no attributes, which are all that tells
		// it from a profile of a build that inlined every call. So it is mostly stale.
		toolchain.Run(t, r.dir, "llvm-profdata", "merge", "--sample", "--extbinary", "app.txt", "-o", "app.encoded")
		if text := toolchain.Run(t, r.dir, "llvm-profdata", "merge", "--sample", "--text", "app.encoded"); strings.Contains(text, "!Attributes") {
			t.Error("llvm-profdata keeps the attributes, so the encodings should be compared")
		}
		checkNoneWrong(t, currentCounts(t, r.dir, "--binary", "app", "app.encoded"), countsOf(report))
	}
}

func TestSampleProfileAfterBOLT(t *testing.T) {
	t.Parallel()
	for flag, goal := range map[string]goal{uniqueNames: lineGoal(), withProbes: probeGoal()} {
		t.Run(flag, func(t *testing.T) {
			t.Parallel()
			r := sampledProgram(t, "clang", flag, "-fno-unroll-loops")
			toolchain.Run(t, r.dir, "perf2bolt", "app", "--pa", "-p", "run/preagg.txt", "-o", "app.fdata")
			toolchain.Run(t, r.dir, "llvm-bolt", "app", "-o", "app.bolt", "-data", "app.fdata", "-enable-bat", "-update-debug-sections",
				"-reorder-blocks=ext-tsp", "-reorder-functions=cdsort", "-split-functions", "-split-strategy=random2", "-bolt-seed=1")
			r.trace(t, "app.bolt", "optimized")
			r.rewrite(t, "optimized/preagg.txt", "counts", asUnsymbolized)
			r.profgen(t, "app.bolt", "bolted.txt", "--unsymbolized-profile=counts", "--use-offset=0")
			goal.check(t, "lines through the input", r.counts.ScoreLines(r.report(t, "app.bolt", "bolted.txt")))
			toolchain.Run(t, r.dir, "rm", "app")
			goal.check(t, "lines of the output alone", r.counts.ScoreLines(r.report(t, "app.bolt", "bolted.txt")))
		})
	}
}
