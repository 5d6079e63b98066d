package e2e

import (
	"debug/elf"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/internal/testkit/truth"
)

// The least share of lines, and of functions' entries, that must have exactly the true count.
// Each is just below the worst build's score, so that any loss fails.
const (
	exactTarget     = 1     // raw branches, of an optimized binary too, and instrumented profiles
	branchTarget    = 0.995 // branch fdata
	yamlTarget      = 0.985
	collectedTarget = 0.965 // fdata and YAML written through BAT
)

// reportIn returns what `hotlens report --json` says in dir, with no cache.
func reportIn(t *testing.T, dir string, args ...string) *truth.Report {
	t.Helper()
	out := toolchain.Run(t, dir, workshop.Hotlens(t), append([]string{"report", "--json", "--no-cache"}, args...)...)
	report := new(truth.Report)
	if err := json.Unmarshal([]byte(out), report); err != nil {
		t.Fatal(err)
	}
	if report.Total == 0 || report.Accounted() != report.Total {
		t.Errorf("lines and unattributed weigh %d, but the total is %d", report.Accounted(), report.Total)
	}
	for _, w := range report.Warnings {
		if w.Code == "internal-error" { // a panic in the work on one binary is only a warning
			t.Error(w.Message)
		}
	}
	return report
}

// checkScore fails if the share that is right is below the target.
func checkScore(t *testing.T, what string, score truth.Score, target float64) {
	t.Helper()
	t.Logf("%s: %v", what, score)
	if score.Share() < target {
		t.Errorf("%s: %v are exact, want %g%%:\n%s", what, score, 100*target, score.Details())
	}
}

// checkLines scores a report's lines, none of which may be called never run if it ran.
func checkLines(t *testing.T, report *truth.Report, counts *truth.Counts, target float64) {
	t.Helper()
	score := counts.ScoreLines(report)
	checkScore(t, "lines", score, target)
	checkNoneCalledNeverRun(t, score)
}

func checkNoneCalledNeverRun(t *testing.T, score truth.Score) {
	t.Helper()
	for _, miss := range score.CalledNeverRun() {
		t.Errorf("%s is called never run, but ran %d times", miss.Name, miss.Want)
	}
}

// checkMissesAreOwnedUpTo fails on a count that is wrong, unless it is marked as a lower bound and is one.
func checkMissesAreOwnedUpTo(t *testing.T, report *truth.Report, score truth.Score) {
	t.Helper()
	partial := map[string]bool{}
	for _, l := range report.Lines {
		partial[truth.Line{Path: l.Path, Number: l.Line}.String()] = l.Partial
	}
	for _, miss := range score.Misses {
		if lowerBound := partial[miss.Name] && 0 < miss.Got && miss.Got < miss.Want; !miss.Unknown && !lowerBound {
			t.Error(miss)
		}
	}
}

// checkEntries scores the entries of the functions that a report lists, and
// fails if it lacks one of the program's own that ran.
func checkEntries(t *testing.T, report *truth.Report, counts *truth.Counts, binary string, target float64) {
	t.Helper()
	checkScore(t, "entries", counts.ScoreEntries(report), target)

	symbols := symbolsOf(t, binary)
	listed := map[uint64]bool{} // by address, as any alias will do
	for _, s := range symbols {
		if slices.ContainsFunc(report.Functions, func(f truth.ReportFunction) bool { return f.Symbol == s.Name }) {
			listed[s.Value] = true
		}
	}
	for _, s := range symbols {
		ran := slices.ContainsFunc(counts.Functions, func(f truth.Function) bool { return f.Symbol == s.Name })
		startUp := s.Size == 0 || s.Name == "_start"
		if ran && !startUp && !strings.HasSuffix(s.Name, ".cold") && !listed[s.Value] {
			t.Errorf("%s ran, but is not in the report", s.Name)
		}
	}
}

func symbolsOf(t *testing.T, binary string) []elf.Symbol {
	t.Helper()
	file, err := elf.Open(binary)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	symbols, err := file.Symbols()
	if err != nil {
		t.Fatal(err)
	}
	return symbols
}
