//go:build tools

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hotlens/hotlens/internal/testkit/lsptest"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

// A processCost is CPU time and peak resident memory.
type processCost struct {
	cpu       time.Duration
	megabytes float64
}

// costOfCommand runs hotlens with an empty cache. Linux counts a parent's peak memory into its child's, so GNU time starts it.
func costOfCommand(b *testing.B, dir string, args ...string) processCost {
	peakFile := filepath.Join(b.TempDir(), "peak")
	cmd := toolchain.Command(b.Context(), dir, "time", slices.Concat([]string{"-f", "%M", "-o", peakFile, workshop.Hotlens(b)}, args)...)
	cmd.Env = append(cmd.Env, "HOTLENS_CACHE="+b.TempDir())
	var stderr strings.Builder
	cmd.Stderr = &stderr
	if err := cmd.Run(); err != nil {
		b.Fatalf("%v: %v\n%s", args, err, &stderr)
	}
	kibibytes, err := strconv.ParseFloat(strings.TrimSpace(string(toolchain.ReadFile(b, peakFile))), 64)
	if err != nil {
		b.Fatal(err)
	}
	return processCost{cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), kibibytes * 1024 / 1e6}
}

// leastOf takes the lowest of several costs, since other work on the machine only adds to them.
func leastOf(costs []processCost) processCost {
	least := costs[0]
	for _, c := range costs {
		least = processCost{min(least.cpu, c.cpu), min(least.megabytes, c.megabytes)}
	}
	return least
}

func reportRatios(b *testing.B, costs, baseCosts []processCost) {
	cost, base := leastOf(costs), leastOf(baseCosts)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(cost.cpu.Seconds(), "cpu-s")
	b.ReportMetric(cost.megabytes, "peak-MB")
	b.ReportMetric(cost.cpu.Seconds()/base.cpu.Seconds(), "x-cpu")
	b.ReportMetric(cost.megabytes/base.megabytes, "x-peak")
}

// megabytes returns a figure from the server's status in /proc, such as VmRSS.
func (e served) megabytes(b *testing.B, name string) float64 {
	_, rest, _ := strings.Cut(string(toolchain.ReadFile(b, fmt.Sprintf("/proc/%d/status", e.cmd.Process.Pid))), name+":")
	var kibibytes float64
	if _, err := fmt.Sscan(rest, &kibibytes); err != nil {
		b.Fatal(err)
	}
	return kibibytes * 1024 / 1e6
}

func largeProfiles() []string {
	return []string{
		"perf.data", "perf.txt", "samply.json", "cpu.pprof", "heap.pprof", "app.fdata", "app.preagg", "app.prof",
		"callgrind.out", "lcov.info", "app.gcov.json", "cover.out",
	}
}

// BenchmarkLoadInServer sets the cost of a server, from its start until it has shown a file and come to rest, against that of report.
func BenchmarkLoadInServer(b *testing.B) {
	p := newLargeProgram(b, 10)
	for _, name := range largeProfiles() {
		b.Run(name, func(b *testing.B) { compareWithReport(b, p.root, p.path("part0.c"), p.profile(name), "app") })
	}
	if corpus := os.Getenv("HOTLENS_CORPUS"); corpus != "" {
		root, python := filepath.Join(corpus, "source", "Python-3.11.2"), filepath.Join(corpus, "bolt", "python")
		for _, suffix := range []string{".fdata", ".yaml", ".perf.data"} {
			b.Run("python"+suffix, func(b *testing.B) {
				compareWithReport(b, root, filepath.Join(root, "Python", "ceval.c"), python+suffix, python)
			})
		}
	}
}

func compareWithReport(b *testing.B, root, source, profile, binary string) {
	var server, command []processCost
	var atRest float64
	for b.Loop() {
		command = append(command, costOfCommand(b, root, "report", "--binary", binary, profile))
		e := startServer(b)
		if f := e.OpenFolder(root, lsptest.Object{"profiles": []string{profile}, "binaries": []string{binary}}); f.State != "ready" || f.Placed < 0.75 {
			b.Fatalf("%+v", f)
		}
		if e.Open(source); len(e.Heat(source)) == 0 {
			b.Fatalf("%s has no counts", source)
		}
		e.Lenses(source)
		e.Call("hotlens/hotspots", lsptest.Object{"cost": "selected"}, nil)
		time.Sleep(1500 * time.Millisecond) // it gives memory back after a second of rest
		cpu, _ := e.processorTime()
		server, atRest = append(server, processCost{cpu, e.megabytes(b, "VmHWM")}), e.megabytes(b, "VmRSS")
	}
	reportRatios(b, server, command)
	b.ReportMetric(atRest, "rest-MB")
}

// BenchmarkGrowth sets the cost of each reader and view against its cost on a tenth of the input.
func BenchmarkGrowth(b *testing.B) {
	usual, large := newLargeProgram(b, 1), newLargeProgram(b, 10)
	compare := func(name string, costOf func(b *testing.B, p *largeProgram) processCost) {
		b.Run(name, func(b *testing.B) {
			var usualCosts, largeCosts []processCost
			for b.Loop() {
				usualCosts, largeCosts = append(usualCosts, costOf(b, usual)), append(largeCosts, costOf(b, large))
			}
			reportRatios(b, largeCosts, usualCosts)
		})
	}
	run := func(name, profile string, args ...string) {
		compare(name, func(b *testing.B, p *largeProgram) processCost {
			return costOfCommand(b, p.root, slices.Concat(args, []string{"--binary", "app", p.profile(profile)})...)
		})
	}
	for _, name := range largeProfiles() {
		run("report/"+name, name, "report")
	}
	run("tree", "cpu.pprof", "tree")
	run("callers", "cpu.pprof", "tree", "--callers-of", "f1")
	run("focus", "cpu.pprof", "report", "--focus", "f1")
	for _, format := range []string{"html", "pprof", "folded"} {
		run("export/"+format, "cpu.pprof", "export", "--format", format, "-o", "-")
	}
	run("assembly", "callgrind.out", "annotate", "--asm", "--function", "loops")
	run("diff/size", "cpu.pprof", "diff", "--base", "cpu.pprof")
	compare("diff/runs", func(b *testing.B, p *largeProgram) processCost { // 3 and 30 runs a side, all of the usual size
		content, dir := toolchain.ReadFile(b, usual.path(usual.profile("cpu.pprof"))), b.TempDir()
		args := []string{"diff"}
		for i := range 3 * p.stacks / usual.stacks {
			before, after := filepath.Join(dir, fmt.Sprint("before", i)), filepath.Join(dir, fmt.Sprint("after", i))
			toolchain.WriteFile(b, before, content)
			toolchain.WriteFile(b, after, content)
			args = append(args, "--base", before, after)
		}
		return costOfCommand(b, usual.root, args...)
	})
}
