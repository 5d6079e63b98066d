package truth

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestScoreLines(t *testing.T) {
	counts := &Counts{Lines: map[Line]uint64{
		{"a.c", 1}: 10, {"a.c", 2}: 100, {"a.c", 3}: 5, {"a.c", 4}: 7, {"a.c", 8}: 3,
	}}
	score := counts.ScoreLines(&Report{Lines: []ReportLine{
		{Path: "a.c", Line: 1, Count: 10},
		{Path: "a.c", Line: 2, Count: 96},
		{Path: "a.c", Line: 3},
		{Path: "a.c", Line: 5, Count: 2},
		{Path: "a.c", Line: 6},
		{Path: "a.c", Line: 7, Count: 9, Derived: true},
		{Path: "a.c", Line: 8, Count: 3, Derived: true},
	}})
	want := Score{Total: 6, Misses: []Miss{
		{Name: "a.c:2", Got: 96, Want: 100},
		{Name: "a.c:3", Want: 5},
		{Name: "a.c:4", Want: 7, Unknown: true},
		{Name: "a.c:5", Got: 2},
		{Name: "a.c:8", Want: 3, Unknown: true},
	}}
	if diff := cmp.Diff(want, score); diff != "" {
		t.Fatalf("score (-want +got):\n%s", diff)
	}
	if diff := cmp.Diff(want.Misses[1:2], score.CalledNeverRun()); diff != "" {
		t.Errorf("called never run (-want +got):\n%s", diff)
	}
	if diff := cmp.Diff(want.Misses[1:], score.Within(0.05).Misses); diff != "" {
		t.Errorf("misses beyond 5%% (-want +got):\n%s", diff)
	}
}

func TestNothingToCompareScoresZero(t *testing.T) {
	if share := new(Counts).ScoreLines(new(Report)).Share(); share != 0 {
		t.Errorf("share = %v, want 0", share)
	}
}

func TestScoreEntriesPairsNamesakes(t *testing.T) {
	counts := &Counts{Functions: []Function{{"main", 1}, {"step", 4}, {"step", 9}, {"step", 2}}}
	score := counts.ScoreEntries(&Report{Functions: []ReportFunction{
		{Symbol: "step", Entries: 9}, {Symbol: "step", Entries: 4}, {Symbol: "main", Entries: 1},
		{Symbol: "idle"}, {Symbol: "phantom", Entries: 3},
	}})
	want := Score{Total: 5, Misses: []Miss{{Name: "phantom", Got: 3}, {Name: "step", Want: 2}}}
	if diff := cmp.Diff(want, score); diff != "" {
		t.Errorf("score (-want +got):\n%s", diff)
	}
}
