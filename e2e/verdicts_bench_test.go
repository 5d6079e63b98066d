//go:build tools

package e2e

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

// The comparisons are of overlapping stretches of one sequence of runs, which takes a quarter of the time of separate ones.
const comparisons, runsOnASide = 20, 5

// BenchmarkVerdicts counts how often diff calls unchanged code better or worse, and how often it finds a gain of 20% on a hot line.
func BenchmarkVerdicts(b *testing.B) {
	dir := b.TempDir()
	archive, err := txtar.ParseFile("testdata/verdicts.txtar")
	if err != nil {
		b.Fatal(err)
	}
	if err := txtar.Write(archive, dir); err != nil {
		b.Fatal(err)
	}
	recordByTurns := func(record func(percent, name string)) {
		for run := range comparisons + runsOnASide - 1 {
			record("100", fmt.Sprint("base", run))
			record("100", fmt.Sprint("same", run))
			record("80", fmt.Sprint("gain", run))
		}
	}
	b.Run("C++", func(b *testing.B) {
		toolchain.Run(b, dir, "g++", "-std=c++17", "-O2", "-g", "main.cpp", "-o", "sort")
		recordByTurns(func(percent, name string) {
			toolchain.Run(b, dir, workshop.Hotlens(b), "record", "--no-cache", "--rate", "10000", "-o", name+".pprof", "--", "./sort", percent)
		})
		countVerdicts(b, dir, "main.cpp", ".pprof")
	})
	b.Run("Go", func(b *testing.B) {
		toolchain.Run(b, dir, "go", "build", "-o", "gosort", "./app")
		recordByTurns(func(percent, name string) { toolchain.Run(b, dir, "./gosort", percent, name) })
		countVerdicts(b, dir, "app/main.go", ".cpu")
		countVerdicts(b, dir, "app/main.go", ".alloc")
	})
}

func countVerdicts(b *testing.B, dir, source, extension string) {
	upToHot, _, _ := strings.Cut(string(toolchain.ReadFile(b, filepath.Join(dir, source))), "// hot")
	hot := 1 + strings.Count(upToHot, "\n")
	type row struct {
		Line  int
		Trend string
	}
	for _, runs := range []int{runsOnASide, 1} {
		// verdicts returns the lines, and then the functions, that are better or worse.
		verdicts := func(after string, first int) []row {
			args := []string{"diff", "--json", "--no-cache", "--cost", "own"}
			for run := first; run < first+runs; run++ {
				args = append(args, "--base", fmt.Sprint("base", run, extension), fmt.Sprint(after, run, extension))
			}
			var diff struct{ Lines, Functions, InlinedFunctions []row }
			if err := json.Unmarshal([]byte(toolchain.Run(b, dir, workshop.Hotlens(b), args...)), &diff); err != nil {
				b.Fatal(err)
			}
			return slices.DeleteFunc(slices.Concat(diff.Lines, diff.Functions, diff.InlinedFunctions), func(r row) bool {
				return r.Trend != "better" && r.Trend != "worse"
			})
		}
		alarms, found := 0, 0
		for first := range comparisons {
			alarms += len(verdicts("same", first))
			if slices.Contains(verdicts("gain", first), row{hot, "better"}) {
				found++
			}
		}
		b.Logf("%s, %d runs a side: %d false verdicts in %d comparisons, and %d gains found in as many", extension, runs, alarms, comparisons, found)
	}
}
