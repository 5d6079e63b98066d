//go:build tools

package e2e

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

// perf records the very run that hotlens does, so that the machine's load cannot come between them.
// The programs are static because perf 6.1 remembers hotlens's libc across the exec, and then cannot unwind through theirs.
func TestRecordAgreesWithPerf(t *testing.T) {
	t.Parallel()
	lab := newRecordLab(t)
	for _, program := range []struct {
		name, source, rounds, callGraph string
		build                           []string
	}{
		{"cpp", "words.cpp", "250", "dwarf", []string{"g++", "-O2", "-g", "-static-pie", "words.cpp", "-o", "cpp"}},
		{"rust", "words.rs", "300", "dwarf", []string{"rustc", "-O", "-g", "-Ctarget-feature=+crt-static", "words.rs", "-o", "rust"}},
		{"go", "words.go", "300", "fp", []string{"go", "build", "-o", "go", "words.go"}}, // perf cannot unwind Go by its CFI
	} {
		toolchain.Run(t, lab.dir, program.build[0], program.build[1:]...)
		for _, test := range []struct {
			sampler
			rate   string
			points float64
		}{{perfSampler(t), "6007", 3}, {ptraceSampler(), "4001", 5}} {
			t.Run(program.name+"/"+test.name, func(t *testing.T) {
				toolchain.Run(t, lab.dir, "perf", slices.Concat(
					[]string{"record", "-q", "-N", "--no-bpf-event", "-o", "perf.data", "-m", "16M", "-e", test.event, "-F", "7001", "--call-graph", program.callGraph, "--"}, test.prefix,
					[]string{"./hotlens", "record", "--no-cache", "--rate", test.rate, "./" + program.name, program.rounds})...)
				want, wantSamples := perfShares(t, lab, program.name, program.source)
				got, gotSamples := recordedShares(t, lab, program.source)
				worst := 0.0
				for line := range 100 {
					// On a busy machine ptrace gets so few samples that chance alone could pass the limit.
					noise := 4.5 * math.Sqrt(want[line]*(100-want[line])*(1/wantSamples+1/gotSamples))
					if math.Abs(got[line]-want[line]) > max(test.points, noise) {
						t.Errorf("line %d has %.1f%%, and by perf %.1f%%", line, got[line], want[line])
					}
					worst = max(worst, math.Abs(got[line]-want[line]))
				}
				t.Logf("at most %.1f points apart, with %.0f samples and perf's %.0f", worst, gotSamples, wantSamples)
			})
		}
	}
}

// perfShares returns how the samples that have a line of the source on their stack divide
// among the innermost such lines, in percent. perf unwinds, and llvm-symbolizer finds the lines.
func perfShares(t *testing.T, lab recordLab, program, source string) (shares map[int]float64, samples float64) {
	stacks := readStacks(t, toolchain.Run(t, lab.dir, "perf", "script", "-i", "perf.data", "--no-inline", "--comms", program))
	for _, s := range stacks {
		s.frames = slices.DeleteFunc(s.frames, func(f fileOffset) bool { return f.path != lab.path(program) })
	}
	lines, weights := linesOf(t, stacks), map[int]float64{}
next:
	for _, s := range stacks {
		for _, frame := range s.frames {
			for _, line := range lines[frame] {
				if strings.HasSuffix(line.Path, "/"+source) {
					weights[line.Number]++
					samples++
					continue next
				}
			}
		}
	}
	return inPercent(t, weights), samples
}

func recordedShares(t *testing.T, lab recordLab, source string) (shares map[int]float64, samples float64) {
	weights := map[int]float64{}
	report := lab.report(t, "hotlens.pprof")
	if report.Stacks.Incomplete > 0.05*report.Total {
		t.Errorf("of %g, %g is in incomplete stacks", report.Total, report.Stacks.Incomplete)
	}
	for _, l := range report.Lines {
		if l.Path == lab.path(source) {
			weights[l.Line] = l.Own
		}
	}
	const fewest = 100
	if samples = lab.report(t, "--metric", "samples", "hotlens.pprof").Total; samples < fewest {
		t.Fatalf("there are only %g samples", samples)
	}
	return inPercent(t, weights), samples
}

// inPercent leaves out line 0, which is no line.
func inPercent(t *testing.T, weights map[int]float64) map[int]float64 {
	delete(weights, 0)
	var total float64
	for _, weight := range weights {
		total += weight
	}
	if total == 0 {
		t.Fatal("no sample is on a line of the program")
	}
	for line := range weights {
		weights[line] *= 100 / total
	}
	return weights
}
