//go:build tools

package e2e

import (
	"debug/elf"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/perftest"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/internal/testkit/truth"
)

// buildOptimized returns a folder with the C program as app and app.bolt.
func buildOptimized(t *testing.T, release int) string {
	t.Helper()
	dir := t.TempDir()
	toolchain.Run(t, dir, "cp", workshop.Program(t, toolchain.Program{Compiler: "clang", Flags: []string{"-fno-pie", "-no-pie"}}), "app")
	train(t, dir)
	optimize(t, dir, release, "app.bolt")
	return dir
}

// sampleOptimized also leaves a long run of app.bolt in perf.data.
func sampleOptimized(t *testing.T) string {
	t.Helper()
	dir := buildOptimized(t, toolchain.LLVM)
	record(t, dir, "-e", "cpu-clock:u", "./app.bolt", sampledRounds)
	return dir
}

// sampleEveryInstruction writes a perf.data file with one sample on each instruction that BOLT moved.
func sampleEveryInstruction(t *testing.T, dir string) {
	t.Helper()
	const pid, page = 1, 0x1000
	binary := filepath.Join(dir, "app.bolt")
	file, err := elf.Open(binary)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	r := perftest.Recording{Events: []perftest.Event{{Name: "cycles", Fields: perftest.UsualFields}}}
	for _, p := range file.Progs {
		if start := p.Vaddr &^ (page - 1); p.Type == elf.PT_LOAD && p.Flags&elf.PF_X != 0 {
			r.Mmap(pid, 1, start, (p.Vaddr+p.Memsz+page-1)&^(page-1)-start, p.Off&^(page-1), binary)
		}
	}
	for _, address := range movedInstructions(t, dir, "app.bolt") {
		r.Sample(0, pid, 2, address, 1)
	}
	toolchain.WriteFile(t, filepath.Join(dir, "perf.data"), r.File())
}

func hasWarning(report *truth.Report, code string) bool {
	return slices.ContainsFunc(report.Warnings, func(w struct{ Code, Message string }) bool { return w.Code == code })
}

// perf2bolt 19 and 22 mistranslate the samples in cold fragments, and only the output that ran can undo that.
func TestConvertedSamplesAreWhereThePerfDataHasThem(t *testing.T) {
	t.Parallel()
	for release, flag := range map[int]string{16: "-nl", 19: "-nl", 22: "-ba"} {
		t.Run(fmt.Sprint("BOLT", release), func(t *testing.T) {
			t.Parallel()
			dir := buildOptimized(t, release)
			sampleEveryInstruction(t, dir)
			toolchain.Run(t, dir, toolchain.OfLLVM(release, "perf2bolt"), "app.bolt", flag, "-p", "perf.data", "-o", "samples.fdata")
			optimize(t, dir, release, "newer.bolt", "-align-functions=512", "-align-functions-max-bytes=512", "-use-compact-aligner=0")

			// A sample on a jump that BOLT added can pass for one in the input's next block.
			want, got := reportIn(t, dir, "perf.data"), reportIn(t, dir, "samples.fdata")
			for _, cold := range []bool{false, true} {
				placed, total := commonWeight(want, got, cold)
				if t.Logf("cold %t: %d of %d samples", cold, placed, total); total == 0 || placed*100 < total*90 {
					t.Errorf("cold %t: only %d of %d samples are on their line", cold, placed, total)
				}
			}
			if alone := reportIn(t, dir, "--binary", "app", "samples.fdata"); release > 16 && !hasWarning(alone, "bolt-output-missing") {
				t.Errorf("without the output, the warnings are %+v", alone.Warnings)
			}
		})
	}
}

// commonWeight returns how much of want's weight, in cold fragments or outside them, got has on the same lines.
func commonWeight(want, got *truth.Report, cold bool) (common, total uint64) {
	weight := func(l truth.ReportLine) uint64 {
		if cold {
			return l.ColdWeight
		}
		return l.Weight - l.ColdWeight
	}
	for _, l := range want.Lines {
		total += weight(l)
		if i := slices.IndexFunc(got.Lines, func(g truth.ReportLine) bool { return g.Path == l.Path && g.Line == l.Line }); i >= 0 {
			common += min(weight(l), weight(got.Lines[i]))
		}
	}
	return common, total
}

func TestReportListsColdCodeThatIsHot(t *testing.T) {
	t.Parallel()
	dir := sampleOptimized(t)
	want := map[string]uint64{}
	for line := range strings.Lines(toolchain.Run(t, dir, "perf", "script", "-F", "ip,sym")) {
		if function, _, cold := strings.Cut(strings.Fields(line)[1], ".cold."); cold {
			want[function] += samplePeriod
		}
	}
	got, hottest := map[string]uint64{}, ""
	for _, f := range reportIn(t, dir, "perf.data").Functions {
		if f.ColdWeight > 0 {
			got[f.Symbol] += f.ColdWeight
		}
		if want[f.Symbol] > want[hottest] {
			hottest = f.Symbol
		}
	}
	if len(want) == 0 || !maps.Equal(got, want) {
		t.Fatalf("the weights in cold fragments are %v, want %v", got, want)
	}
	text := toolchain.Run(t, dir, workshop.Hotlens(t), "report", "--no-cache", "perf.data")
	if _, list, _ := strings.Cut(text, "BOLT laid it out as cold"); !strings.Contains(list, " "+hottest+" ") {
		t.Errorf("%s is not listed as cold but hot:\n%s", hottest, text)
	}
}

// All outputs of one input have one build ID.
func TestSamplesOfAnotherOutputAreWithheld(t *testing.T) {
	t.Parallel()
	dir := sampleOptimized(t)
	for _, flags := range [][]string{{"-reorder-blocks=ext-tsp", "-reorder-functions=cdsort"}, {"-reorder-blocks=reverse", "-split-functions"}} {
		if err := os.Remove(filepath.Join(dir, "app.bolt")); err != nil {
			t.Fatal(err)
		}
		toolchain.Run(t, dir, "llvm-bolt", append([]string{"app", "-o", "app.bolt", "-data", "training.fdata", "-enable-bat"}, flags...)...)
		report := reportIn(t, dir, "perf.data")
		shown := slices.ContainsFunc(report.Lines, func(l truth.ReportLine) bool { return strings.HasPrefix(l.Path, toolchain.Root(t)) })
		if shown || !hasWarning(report, "profile-mismatch") {
			t.Errorf("with %s, the report has %+v and %+v", flags, report.Lines, report.Warnings)
		}
	}
}
