//go:build tools

package e2e

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"testing"

	recorder "github.com/hotlens/hotlens/internal/record"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

// timed runs a command under GNU time, within a recorder, and returns the one figure that format asks for.
func (lab recordLab) timed(b *testing.B, around []string, format string, command ...string) (figure float64) {
	time, err := toolchain.Find("time")
	if err != nil {
		b.Fatal(err)
	}
	_ = os.Remove(lab.path("figure")) // it may be another user's
	args := slices.Concat(around, []string{time, "-o", "figure", "-f", format}, command)
	toolchain.Run(b, lab.dir, args[0], args[1:]...)
	if _, err := fmt.Sscan(string(toolchain.ReadFile(b, lab.path("figure"))), &figure); err != nil {
		b.Fatal(err)
	}
	return figure
}

func (lab recordLab) size(b *testing.B, name string) float64 {
	return float64(len(toolchain.ReadFile(b, lab.path(name))))
}

// BenchmarkRecord runs a program alone and under each recorder by turns, and compares its median elapsed times.
func BenchmarkRecord(b *testing.B) {
	lab := newRecordLab(b)
	toolchain.Run(b, lab.dir, "g++", "-O2", "-g", "words.cpp", "-o", "cpp")
	hotlens := func(s sampler) []string {
		return slices.Concat(s.prefix, []string{"./hotlens", "record", "--no-cache", "-o", s.name + ".pprof", "--"})
	}
	recorders := []struct {
		name    string
		around  []string
		seconds []float64
	}{
		{name: "alone"},
		{name: "hotlens", around: hotlens(perfSampler(b))},
		{name: "ptrace", around: hotlens(ptraceSampler())},
		{name: "perf", around: []string{"perf", "record", "-q", "-N", "-o", "perf.data", "-F", strconv.Itoa(recorder.DefaultRate), "--call-graph", "dwarf", "--"}},
	}
	for b.Loop() {
		for i := range recorders {
			recorders[i].seconds = append(recorders[i].seconds, lab.timed(b, recorders[i].around, "%e", "./cpp", "500"))
		}
	}
	median := func(i int) float64 {
		return slices.Sorted(slices.Values(recorders[i].seconds))[len(recorders[i].seconds)/2]
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(0), "s-alone")
	for i := 1; i < len(recorders); i++ {
		b.ReportMetric(100*(median(i)/median(0)-1), "%-slower-"+recorders[i].name)
	}
	b.ReportMetric(lab.size(b, "perf.data")/lab.size(b, "perf.pprof"), "times-smaller")
}

// BenchmarkRecordMemory takes the peak memory of recordings of two lengths, at a high rate.
func BenchmarkRecordMemory(b *testing.B) {
	lab := newRecordLab(b)
	toolchain.Run(b, lab.dir, "g++", "-O2", "-g", "words.cpp", "-o", "cpp")
	for b.Loop() {
		for _, rounds := range []string{"250", "2500"} {
			kilobytes := lab.timed(b, nil, "%M", "./hotlens", "record", "--no-cache", "--rate", "20000", "-o", os.DevNull, "./cpp", rounds)
			b.ReportMetric(kilobytes/1000, "MB-for-"+rounds)
		}
	}
	b.ReportMetric(0, "ns/op")
}
