package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/internal/testkit/truth"
)

// sieveTruth returns the exact counts of a run of testdata/sieve, whose sources are in dir.
func sieveTruth(t *testing.T, run, dir string) *truth.Counts {
	t.Helper()
	counts, err := truth.ReadCounts(filepath.Join(toolchain.Root(t), "testdata", "sieve", "truth", run), dir)
	if err != nil {
		t.Fatal(err)
	}
	return counts
}

// The program is so plain that every kind of profile must get all of it right.
// No binary is named, so hotlens must also choose among the four builds.
func TestFixturesHaveTheTrueCounts(t *testing.T) {
	for _, test := range []struct{ build, profile, run, basis string }{
		{"original", "instr.fdata", "first", "counted"},
		{"original", "branch.fdata", "first", "branches"},
		{"original", "branch.yaml", "first", "branches"},
		{"original", "bat.yaml", "first", "branches"},
		{"original", "app.preagg", "first", "branches"},
		{"original", "bat.fdata", "first", "branches"},
		{"original", "app.bolt.preagg", "first", "branches"},
		{"original", "nolbr.fdata", "samples", "samples"},
		{"original", "second-instr.fdata", "second", "counted"},
		{"original", "second-branch.fdata", "second", "branches"},
		{"original", "O0.fdata", "O0", "branches"},
		{"commented", "branch.fdata", "commented", "branches"},
		{"changed", "branch.fdata", "changed", "branches"},
	} {
		t.Run(test.build+"/"+test.profile, func(t *testing.T) {
			t.Parallel()
			dir := toolchain.Copy(t, "testdata/sieve/"+test.build)
			report, counts := reportIn(t, dir, test.profile), sieveTruth(t, test.run, dir)
			if report.Basis != test.basis {
				t.Errorf("basis = %q, want %q", report.Basis, test.basis)
			}
			checkLines(t, report, counts, 1)
			if test.basis != "samples" {
				checkEntries(t, report, counts, filepath.Join(dir, "app"), 1)
			}
		})
	}
}

func TestPreaggregatedSamplesHaveTheTrueCounts(t *testing.T) {
	dir := toolchain.Copy(t, "testdata/sieve/original")
	checkLines(t, reportIn(t, dir, "--binary", "app", "samples.preagg"), sieveTruth(t, "samples", dir), 1)
}

func TestMergedProfilesHaveTheSumOfTheirRuns(t *testing.T) {
	dir := toolchain.Copy(t, "testdata/sieve/original")
	sum := sieveTruth(t, "first", dir)
	for line, count := range sieveTruth(t, "second", dir).Lines {
		sum.Lines[line] += count
	}
	checkLines(t, reportIn(t, dir, "instr.fdata", "second-instr.fdata"), sum, 1)
	checkLines(t, reportIn(t, dir, "branch.fdata", "second-branch.fdata"), sum, 1)
}

func TestInstrumentedProfileSaysWhatNeverRan(t *testing.T) {
	dir := toolchain.Copy(t, "examples/visitors")
	outOfMemory := truth.ReportLine{Path: filepath.Join(dir, "table.c"), Line: 23}
	if report := reportIn(t, dir, "visitors.fdata"); !slices.Contains(report.Lines, outOfMemory) {
		t.Errorf("the report lacks %+v:\n%+v", outOfMemory, report.Lines)
	}
}

// checkExample checks the report on a copy of the example in dir.
func checkExample(t *testing.T, dir string, report *truth.Report) {
	t.Helper()
	if want := []string{filepath.Join(dir, "visitors.fdata")}; !slices.Equal(report.Profiles, want) {
		t.Errorf("profiles = %q, want %q", report.Profiles, want)
	}
	const requests = 250_000 // lines in the log that examples/visitors/remake writes
	if !slices.ContainsFunc(report.Functions, func(f truth.ReportFunction) bool {
		return f.Symbol == "find_visitor" && f.Path == filepath.Join(dir, "table.c") && f.Entries == requests
	}) {
		t.Errorf("find_visitor should have %d entries: %+v", requests, report.Functions)
	}
	if len(report.Warnings) > 0 {
		t.Errorf("warnings: %+v", report.Warnings)
	}
}

func TestExampleNeedsNoSettings(t *testing.T) {
	dir := toolchain.Copy(t, "examples/visitors")
	// A clone's file times mean nothing, so give the other profiles the advantage.
	for _, other := range []string{"optimized.fdata", "optimized.preagg"} {
		if err := os.Chtimes(filepath.Join(dir, "testdata", other), time.Time{}, time.Now().Add(time.Minute)); err != nil {
			t.Fatal(err)
		}
	}
	checkExample(t, dir, reportIn(t, dir))
}
