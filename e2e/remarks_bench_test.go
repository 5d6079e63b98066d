//go:build tools && linux

package e2e

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

// BenchmarkRemarks measures what 100 MB of remarks add to a report on the example of the README. They are
// copies of its own record, so that as much of them is about hot code as in that.
func BenchmarkRemarks(b *testing.B) {
	const size = 100e6
	for compiler, name := range map[string]string{"clang++": "orders.opt.yaml", "g++": "orders.cpp.opt-record.json.gz"} {
		b.Run(compiler, func(b *testing.B) {
			dir := toolchain.Copy(b, "examples/orders")
			toolchain.Run(b, dir, compiler, "-O2", "-g", "-std=c++17", "-fsave-optimization-record", "orders.cpp", "-o", "orders")
			toolchain.Run(b, dir, workshop.Hotlens(b), "record", "--", "./orders")
			record := toolchain.ReadFile(b, filepath.Join(dir, name))
			if err := os.Remove(filepath.Join(dir, name)); err != nil {
				b.Fatal(err)
			}
			bareTime, bareMemory := measureReport(b, dir)

			if text, err := gzip.NewReader(bytes.NewReader(record)); err == nil {
				unpacked, _ := io.Copy(io.Discard, text)
				for i := range size/int(unpacked) + 1 {
					toolchain.WriteFile(b, filepath.Join(dir, fmt.Sprint(i, name)), record)
				}
			} else {
				toolchain.WriteFile(b, filepath.Join(dir, name), bytes.Repeat(record, size/len(record)+1))
			}
			if out := toolchain.Run(b, dir, workshop.Hotlens(b), "doctor"); !strings.Contains(out, "found, with remarks") || strings.Contains(out, "have it written anew") {
				b.Fatalf("the records were not read:\n%s", out)
			}
			var seconds, megabytes float64
			for b.Loop() {
				seconds, megabytes = measureReport(b, dir)
			}
			b.ReportMetric(seconds-bareTime, "added-cpu-s")
			b.ReportMetric(megabytes-bareMemory, "added-MB")
		})
	}
}

// measureReport returns the median CPU time and peak memory of some reports, by GNU time.
func measureReport(b *testing.B, dir string) (seconds, megabytes float64) {
	b.Helper()
	var times, sizes []float64
	log := filepath.Join(b.TempDir(), "time")
	for range 5 {
		toolchain.Run(b, dir, "time", "-o", log, "-f", "%U %S %M", workshop.Hotlens(b), "report", "--json", "--no-cache")
		var figures [3]float64
		for i, field := range strings.Fields(string(toolchain.ReadFile(b, log))) {
			figures[i], _ = strconv.ParseFloat(field, 64)
		}
		times, sizes = append(times, figures[0]+figures[1]), append(sizes, figures[2]/1000)
	}
	slices.Sort(times)
	slices.Sort(sizes)
	return times[len(times)/2], sizes[len(sizes)/2]
}
