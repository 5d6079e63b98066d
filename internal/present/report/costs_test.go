package report

import (
	"encoding/json"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/linemap"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/workspace"
)

// ownSnapshot has a line with 50 of 100 in libraries, and a function with 10 on no line.
func ownSnapshot() (*workspace.Snapshot, *heat.File) {
	at := heat.Position{Path: "/w/a.cc", Line: 1}
	function := &heat.Function{Position: at, Symbol: "main", Mangled: "main", Name: "main", IsOwn: true, Own: 60, OwnNoLine: 10}
	f := &heat.File{
		Path: at.Path, Found: true, IsOwn: true, Source: linemap.New("int main() { f(); }\ng();\n"), Functions: []*heat.Function{function},
		Lines: []*heat.Line{{Position: at, Own: 50, Inclusive: 50, OwnIn: []heat.Part{
			{Symbol: "malloc", Module: "/lib/libc.so.6", Weight: 20},
			{Symbol: "_ZN3VecIiE4pushEv", Weight: 15}, {Symbol: "_ZN3VecIdE4pushEv", Weight: 14}, {Symbol: "rare", Weight: 1},
		}}},
	}
	return &workspace.Snapshot{Root: "/w", Heat: &heat.Heat{
		Metric: symbolized.Metric{Name: "cpu", Basis: symbolized.Samples}, Total: 100, Cost: heat.Own,
		Files: map[string]*heat.File{f.Path: f}, Functions: f.Functions, NotOwn: 50,
		NotOwnBy: []heat.Part{
			{Symbol: "runtime.gcBgMarkWorker", Weight: 20}, {Reason: heat.IncompleteStack, Weight: 15},
			{Reason: symbolized.NoLine, Weight: 10}, {Symbol: "runtime.bgsweep", Weight: 5},
		},
	}}, f
}

func wantWithin(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in\n%s", want, got)
		}
	}
}

func TestOwnCostSaysWhereTheWeightIs(t *testing.T) {
	s, f := ownSnapshot()
	wantWithin(t, render(t, func(w io.Writer) error { return Hottest(w, s, 0, Style{}) }),
		"↳ Vec::push 29.0%, malloc (libc) 20.0%\n", "On none of your lines (50.0%)", "25.0%  Go's garbage collector", "--metric alloc_space")
	wantWithin(t, render(t, func(w io.Writer) error { return Annotate(w, s, f, Excerpt{Context: WholeFile}, Style{}) }),
		"[main: 60.0% (10.0% on no line)]")
}

func TestMissingCallersMakeLowerBounds(t *testing.T) {
	s, _ := ownSnapshot()
	s.Heat.Stacks = heat.Stacks{Complete: 85, Incomplete: 15, Orphaned: 15}
	wantWithin(t, render(t, func(w io.Writer) error { return Hottest(w, s, 0, Style{}) }), "≥50.0%", "≥60.0%", "≥  at least")
	got := render(t, func(w io.Writer) error { return JSON(w, s) })
	if wantWithin(t, got, `"stacks":{"complete":85,"incomplete":15}`); strings.Count(got, `"lowerBound":true`) != 2 {
		t.Errorf("want the line and the function marked in %s", got)
	}
}

func TestUncountedLinesKeepTheSumInJSON(t *testing.T) {
	s, f := ownSnapshot()
	s.Heat.Metric.Basis, s.Heat.Total = symbolized.Counted, 130
	f.Unknown, f.Uncounted = []int{2}, []*heat.Line{{Position: heat.Position{Path: f.Path, Line: 2}, Own: 30}}
	for cost, wantListed := range map[string]int{"": 1, "own": 2} {
		s.Settings.View.Cost = cost
		var d struct {
			NotOwn                uint64
			Lines, UncountedLines []struct{ Own uint64 }
		}
		if err := json.Unmarshal([]byte(render(t, func(w io.Writer) error { return JSON(w, s) })), &d); err != nil {
			t.Fatal(err)
		}
		sum := d.NotOwn
		for _, l := range d.Lines {
			sum += l.Own
		}
		if sum != 130 || len(d.Lines) != wantListed || len(d.Lines)+len(d.UncountedLines) != 2 {
			t.Errorf("cost %q: got %+v", cost, d)
		}
	}
}

func TestLibrariesLongTailIsSummedUpInJSON(t *testing.T) {
	s, _ := ownSnapshot()
	h := s.Heat
	h.Total, h.NotOwn, h.NotOwnBy = 5050, 5000, slices.Repeat([]heat.Part{{Symbol: "f", Weight: 1}}, 5000)
	h.InlinedFunctions = []*heat.Function{{Mangled: "light", Weight: 1}, {Mangled: "heavy", Weight: 9}, {Mangled: "mine", Weight: 1, IsOwn: true}}
	got := render(t, func(w io.Writer) error { return JSON(w, s) })
	if wantWithin(t, got, `{"name":"other-functions","weight":4900}`, "heavy", "mine"); strings.Contains(got, "light") {
		t.Errorf("a library's light function is listed in %s", got)
	}
}

func TestSpanOf(t *testing.T) {
	f := &heat.File{Source: linemap.New(`int one() { return 1; }
struct A {
	int method(Options o = {},
	           int n = 0) {
		if (n) {
		}
		return n;
	}
};
func sink(v interface{}) {
}
`)}
	for first, last := range map[int]int{1: 1, 3: 8, 10: 11} {
		if got := SpanOf(f, first); got != (Span{first, last}) {
			t.Errorf("the function on line %d: got %v, want it to end on %d", first, got, last)
		}
	}
}
