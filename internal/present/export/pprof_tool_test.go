//go:build tools

package export

import (
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

func TestGoToolPprofReadsTheExportAsItDoesTheOriginal(t *testing.T) {
	for _, profile := range []string{"cpu.pprof", "heap.pprof"} {
		s := load(t, "testdata/stacks/jobs", profile)
		metric := s.Heat.Metric.Name
		toolchain.WriteFile(t, filepath.Join(s.Root, "export"), written(t, Pprof, s))
		// Each row's flat and cumulative weight, function and line. The export has this machine's paths,
		// and hotlens reads the inlined calls of a symbolized profile as calls.
		row := regexp.MustCompile(`(?m)^ *(\S+) +\S+% +\S+% +(\S+) +\S+% +(\S+) .*[/\\](\S+).*$`)
		top := func(path string) (rows []string) {
			out := toolchain.Run(t, s.Root, "go", "tool", "pprof", "-top", "-lines", "-nodefraction=0", "-symbolize=none", "-sample_index="+metric, path)
			for _, match := range row.FindAllString(out, -1) {
				rows = append(rows, row.ReplaceAllString(match, "$1 $2 $3 $4"))
			}
			slices.Sort(rows)
			return rows
		}
		want := top(profile)
		if diff := cmp.Diff(want, top("export")); diff != "" || len(want) < 10 {
			t.Errorf("%s has %d rows (-original +export):\n%s", profile, len(want), diff)
		}
	}
}
