package compare

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/linemap"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// A source is a file of a test's heat.
type source struct {
	path      string
	text      string         // "" if not found
	counts    map[int]uint64 // by line; they are the weights too
	functions map[int]string // symbols by line; each weighs its line number
	unknown   []int
}

func build(basis symbolized.Basis, sources ...source) *heat.Heat {
	h := &heat.Heat{Metric: symbolized.Metric{Name: "m", Basis: basis, Unit: "count"}, Files: map[string]*heat.File{}}
	for _, s := range sources {
		f := &heat.File{Path: s.path, Unknown: s.unknown}
		if s.text != "" {
			f.Found, f.Source = true, linemap.New(s.text)
		}
		for n := range 100 {
			at := heat.Position{Path: s.path, Line: n}
			if count, ok := s.counts[n]; ok {
				f.Lines = append(f.Lines, &heat.Line{Position: at, Count: count, Weight: count})
				h.Total += count
			}
			if symbol, ok := s.functions[n]; ok {
				f.Functions = append(f.Functions, &heat.Function{Position: at, Symbol: symbol, Name: symbol, Weight: uint64(n)})
			}
		}
		h.Files[s.path], h.Functions = f, append(h.Functions, f.Functions...)
	}
	h.NotOwn = h.Total
	if basis == symbolized.Samples {
		h.Samples = h.Total
	}
	return h
}

// compared compares one run with another.
func compared(base, current *heat.Heat) *heat.Heat {
	return Heats(NewSide(nil, base, heat.Options{}), NewSide(nil, current, heat.Options{}))
}

func describe(base *heat.Base, gone bool) string {
	switch {
	case base == nil:
		return "unknown"
	case gone:
		return fmt.Sprintf("%d %s, gone", base.Weight, base.Changes.Self.Trend)
	}
	return fmt.Sprintf("%d %s", base.Weight, base.Changes.Self.Trend)
}

func lineBases(h *heat.Heat) map[string]string {
	bases := map[string]string{}
	for _, f := range h.Files {
		for _, l := range f.Lines {
			bases[fmt.Sprintf("%s:%d", l.Path, l.Line)] = describe(l.Base, l.Gone)
		}
	}
	return bases
}

type counts = map[int]uint64
type symbols = map[int]string

func TestLines(t *testing.T) {
	const before = "int f() {\n  first();\n  second();\n  third();\n}\n"
	for _, c := range []struct {
		name          string
		basis         symbolized.Basis
		base, current []source
		want          map[string]string
	}{{
		name:  "edited in another folder",
		basis: symbolized.Counted,
		base:  []source{{path: "/old/src/a.c", text: before, counts: counts{2: 10, 3: 20, 4: 30}}},
		current: []source{{
			path: "/new/src/a.c", text: "// note\n" + strings.Replace(before, "  third();\n", "  third();\n  fourth();\n", 1),
			counts: counts{3: 10, 4: 19, 5: 31, 6: 7},
		}},
		want: map[string]string{
			"/new/src/a.c:3": "10 same", "/new/src/a.c:4": "20 better", "/new/src/a.c:5": "30 worse", "/new/src/a.c:6": "0 worse",
		},
	}, {
		name:    "executions that one side does not know",
		basis:   symbolized.Counted,
		base:    []source{{path: "/a.c", text: before, counts: counts{2: 10, 3: 20}}},
		current: []source{{path: "/a.c", text: before, counts: counts{4: 5}, unknown: []int{2}}},
		want:    map[string]string{"/a.c:3": "20 better, gone", "/a.c:4": "unknown"},
	}, {
		name:    "no samples are zero samples",
		basis:   symbolized.Samples,
		base:    []source{{path: "/a.c", counts: counts{2: 500, 3: 2}}, {path: "/old.c", counts: counts{1: 90}}},
		current: []source{{path: "/a.c", counts: counts{4: 3}}, {path: "/new.c", counts: counts{1: 90}}},
		want: map[string]string{
			"/a.c:2": "500 better, gone", "/a.c:3": "2 same, gone", "/a.c:4": "0 same",
			"/old.c:1": "90 better, gone", "/new.c:1": "0 worse",
		},
	}, {
		name:  "without the old text, lines follow their function unless its shape changed",
		basis: symbolized.Counted,
		base: []source{{
			path: "/ci/a.c", counts: counts{2: 1, 11: 2, 13: 3, 21: 4}, functions: symbols{1: "f", 10: "g", 20: "h"},
		}},
		current: []source{{
			path: "/new/a.c", text: before, counts: counts{5: 1, 14: 2, 17: 3, 25: 4}, functions: symbols{4: "f", 13: "g", 24: "h"},
		}},
		want: map[string]string{"/new/a.c:5": "1 same", "/new/a.c:14": "unknown", "/new/a.c:17": "unknown", "/new/a.c:25": "4 same"},
	}, {
		name:    "a line added between functions moves those below it",
		basis:   symbolized.Samples,
		base:    []source{{path: "/a.c", counts: counts{2: 70, 11: 80, 12: 90}, functions: symbols{1: "f", 10: "g"}}},
		current: []source{{path: "/a.c", counts: counts{2: 70, 12: 80, 13: 90}, functions: symbols{1: "f", 11: "g"}}},
		want:    map[string]string{"/a.c:2": "70 same", "/a.c:12": "80 same", "/a.c:13": "90 same"},
	}, {
		name:    "a declaration that moves alone moves no lines",
		basis:   symbolized.Samples,
		base:    []source{{path: "/a.S", counts: counts{10: 1, 12: 2, 13: 3}, functions: symbols{10: "f"}}},
		current: []source{{path: "/a.S", counts: counts{12: 2, 13: 3}, functions: symbols{12: "f"}}},
		want:    map[string]string{"/a.S:10": "1 same, gone", "/a.S:12": "2 same", "/a.S:13": "3 same"},
	}, {
		name:    "the longest suffix wins",
		basis:   symbolized.Counted,
		base:    []source{{path: "/old/x/t.c", counts: counts{1: 1}}, {path: "/old/y/t.c", counts: counts{1: 2}}},
		current: []source{{path: "/new/x/t.c", counts: counts{1: 1}}, {path: "/new/y/t.c", counts: counts{1: 2}}},
		want:    map[string]string{"/new/x/t.c:1": "1 same", "/new/y/t.c:1": "2 same"},
	}, {
		name:    "a tie is not guessed",
		basis:   symbolized.Samples,
		base:    []source{{path: "/old/x/t.c", counts: counts{1: 1}}, {path: "/old/y/t.c", counts: counts{1: 2}}},
		current: []source{{path: "/new/z/t.c", counts: counts{1: 1}}},
		want:    map[string]string{"/new/z/t.c:1": "unknown"},
	}, {
		name:    "a namesake with other functions is another file",
		basis:   symbolized.Counted,
		base:    []source{{path: "/x/t.c", counts: counts{2: 1}, functions: symbols{1: "f"}}},
		current: []source{{path: "/y/t.c", counts: counts{2: 1}, functions: symbols{1: "g"}}},
		want:    map[string]string{"/y/t.c:2": "unknown"},
	}} {
		t.Run(c.name, func(t *testing.T) {
			base, current := build(c.basis, c.base...), build(c.basis, c.current...)
			untouched := lineBases(current)
			got := compared(base, current)
			if diff := cmp.Diff(c.want, lineBases(got)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			if got.BaseTotal != base.Total || got.Total != current.Total {
				t.Errorf("totals %d and %d, want %d and %d", got.BaseTotal, got.Total, base.Total, current.Total)
			}
			if !cmp.Equal(untouched, lineBases(current)) {
				t.Error("the current heat was changed")
			}
		})
	}
}

func TestFunctions(t *testing.T) {
	base := build(symbolized.Counted,
		source{path: "/old/a.c", functions: symbols{1: "main", 2: "step/a.c/1", 3: "work.constprop.0", 4: "dropped", 5: "only", 6: "two.part.0", 7: "two.part.1"}},
		source{path: "/old/b.c", functions: symbols{8: "step/b.c/2", 9: "net/http.Get"}})
	current := build(symbolized.Counted,
		source{path: "/new/a.c", functions: symbols{1: "main", 2: "step/2", 3: "work.isra.0.llvm.77", 6: "two"}},
		source{path: "/new/b.c", functions: symbols{5: "only", 8: "step/1", 9: "net/http.Get"}})
	got := map[string]string{}
	for _, f := range compared(base, current).Functions {
		got[f.Path+" "+f.Symbol] = describe(f.Base, f.Gone)
	}
	want := map[string]string{
		"/new/a.c main": "1 same", "/new/a.c step/2": "2 same", "/new/a.c work.isra.0.llvm.77": "3 same",
		"/new/a.c dropped": "4 better, gone", "/new/a.c only": "5 better, gone", "/new/a.c two": "unknown",
		"/new/b.c only": "unknown", "/new/b.c step/1": "8 same", "/new/b.c net/http.Get": "9 same",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestWithheldCountsAreNoWin(t *testing.T) {
	base := build(symbolized.Samples, source{path: "/a.c", counts: counts{1: 1000, 2: 1000}})
	current := build(symbolized.Samples, source{path: "/a.c", counts: counts{1: 1000}})
	current.Total, current.Samples, current.Unattributed = 2000, 2000, map[symbolized.Reason]uint64{symbolized.Mismatched: 1000}
	if got := lineBases(compared(base, current))["/a.c:2"]; got != "1000 same, gone" {
		t.Errorf("a line withheld now: %s", got)
	}
	if got := lineBases(compared(current, base))["/a.c:2"]; got != "unknown" {
		t.Errorf("a line withheld before: %s", got)
	}
}

func TestRelativeCounts(t *testing.T) {
	profile := func(first, second uint64) *heat.Heat {
		return build(symbolized.Branches, source{path: "/a.c", counts: counts{1: first, 2: second}})
	}
	for name, c := range map[string]struct {
		current *heat.Heat
		want    [2]heat.Trend
	}{
		"a shorter run":  {profile(1e6, 1e6), [2]heat.Trend{heat.Same, heat.Same}},
		"one line fell":  {profile(1e6, 4e6), [2]heat.Trend{heat.Better, heat.Same}},
		"one line rose":  {profile(4e6, 8e6), [2]heat.Trend{heat.Same, heat.Worse}},
		"a slight shift": {profile(3.95e6, 4.05e6), [2]heat.Trend{heat.Same, heat.Same}},
	} {
		lines := compared(profile(4e6, 4e6), c.current).Files["/a.c"].Lines
		if got := [2]heat.Trend{lines[0].Base.Changes.Self.Trend, lines[1].Base.Changes.Self.Trend}; got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

// TestNoise samples one program again and again, with a period of 1,000.
func TestNoise(t *testing.T) {
	const lines, samples, period, rounds = 90, 20_000, 1000, 30
	random := rand.New(rand.NewPCG(1, 2))
	record := func(halved int) *heat.Heat {
		weights, taken := counts{}, uint64(0)
		for range samples {
			if n := 1 + int(lines*random.Float64()*random.Float64()); n != halved || random.IntN(2) == 0 {
				weights[n] += period
				taken++
			}
		}
		h := build(symbolized.Samples, source{path: "/a.c", counts: weights})
		h.Samples = taken
		return h
	}
	flagged := 0
	for range rounds {
		for _, l := range compared(record(0), record(5)).Files["/a.c"].Lines {
			if l.Line == 5 && l.Base.Changes.Self.Trend != heat.Better {
				t.Errorf("halving %d to %d is %s", l.Base.Weight, l.Weight, l.Base.Changes.Self.Trend)
			} else if l.Line != 5 && l.Base.Changes.Self.Trend != heat.Same {
				flagged++
			}
		}
	}
	// 0.27% of a normal distribution lies beyond three deviations.
	if most := lines * rounds * 6 / 1000; flagged > most {
		t.Errorf("%d unchanged lines were flagged, want at most %d", flagged, most)
	}
}

func TestComparingAgainForgetsTheEarlierBaseline(t *testing.T) {
	first := build(symbolized.Counted, source{path: "/a.c", counts: counts{1: 1, 2: 2}})
	second := build(symbolized.Counted, source{path: "/a.c", counts: counts{1: 5}})
	once := compared(first, second)
	want := map[string]string{"/a.c:1": "5 same"}
	if diff := cmp.Diff(want, lineBases(compared(once, once))); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestUnlikeMetrics(t *testing.T) {
	base, current := build(symbolized.Samples, source{path: "/a.c", counts: counts{1: 1}}), build(symbolized.Samples)
	base.Metric.Name = "cycles"
	if Check(base.Metric, current.Metric) == nil || compared(base, current) != current {
		t.Error("cycles were compared with another metric")
	}
}

func TestCopiesOfAStaticAreComparedAsOne(t *testing.T) {
	withCopies := func(weights ...uint64) *heat.Heat {
		h := build(symbolized.Counted, source{path: "/a.h"})
		at := heat.Position{Path: "/a.h", Line: 3}
		for _, weight := range weights {
			h.Functions = append(h.Functions, &heat.Function{Position: at, Symbol: "get", Weight: weight, Lines: []heat.Share{{Position: at, Weight: weight}}})
		}
		return h
	}
	current := withCopies(60, 40)
	functions := compared(withCopies(50, 30, 20), current).Files["/a.h"].Functions
	if len(functions) != 1 || functions[0].Lines[0].Weight != 100 || describe(functions[0].Base, false) != "100 same" {
		t.Errorf("got %d functions, the first %+v", len(functions), functions[0])
	}
	if current.Functions[0].Lines[0].Weight != 60 {
		t.Error("the current heat was changed")
	}
	current.Functions[1].Partial = true
	if !compared(withCopies(100), current).Functions[0].Partial {
		t.Error("one copy was counted only in part, but the sum passes for whole")
	}
}

func TestChangeOfInliningIsNoChange(t *testing.T) {
	const host, helper = 10, 20
	withFunctions := func(functions ...heat.Function) *heat.Heat {
		h := build(symbolized.Samples, source{path: "/a.cpp", counts: counts{host + 1: 100, helper + 1: 900}})
		for _, f := range functions {
			f.Path, f.Mangled, f.IsOwn = "/a.cpp", f.Symbol, true
			if f.Inlined {
				h.InlinedFunctions = append(h.InlinedFunctions, &f)
			} else {
				h.Functions = append(h.Functions, &f)
			}
		}
		return h
	}
	at := func(line int) heat.Position { return heat.Position{Line: line} }
	called := withFunctions(
		heat.Function{Position: at(helper), Symbol: "_ZL3mixm", Weight: 900, Own: 900, Inclusive: 900},
		heat.Function{Position: at(host), Symbol: "main", Weight: 100, Own: 100, Inclusive: 1000})
	inlined := withFunctions(
		heat.Function{Position: at(host), Symbol: "main", Weight: 1000, Own: 100, Inclusive: 1000},
		heat.Function{Position: at(helper), Symbol: "mix", Weight: 900, Own: 900, Inclusive: 900, Inlined: true})
	both := withFunctions(
		heat.Function{Position: at(host), Symbol: "main", Weight: 600, Own: 100, Inclusive: 1000},
		heat.Function{Position: at(helper), Symbol: "_ZL3mixm.constprop.0", Weight: 400, Own: 400, Inclusive: 400},
		heat.Function{Position: at(helper), Symbol: "mix", Weight: 500, Own: 500, Inclusive: 500, Inlined: true})
	for i, pair := range [][2]*heat.Heat{{called, inlined}, {inlined, called}, {both, called}, {inlined, both}} {
		h := compared(pair[0], pair[1])
		for cost, want := range map[heat.Cost]int{heat.Own: 0, heat.Inclusive: 0, heat.Self: 2} {
			if got := h.WithCost(cost).ChangedFunctions(); len(got) != want {
				t.Errorf("pair %d: %d functions changed by %s cost, want %d", i, len(got), cost, want)
			}
		}
	}
}

func TestGoneIsNoNoiseBesideCodeWithoutDebugInfo(t *testing.T) {
	withLibrary := func(lines counts, library uint64) *heat.Heat {
		h := build(symbolized.Samples, source{path: "/a.c", counts: lines})
		h.Total, h.Samples, h.Unattributed = h.Total+library, h.Total+library, map[symbolized.Reason]uint64{symbolized.NoDebugInfo: library}
		return h
	}
	base := withLibrary(counts{1: 1000, 2: 5}, 1000)
	for name, c := range map[string]struct {
		current *heat.Heat
		want    string
	}{
		"the library's share grew":      {withLibrary(nil, 1000), "1000 better, gone"},
		"the library does the work now": {withLibrary(counts{2: 5}, 1700), "1000 better, gone"},
		"the file was built without -g": {withLibrary(nil, 2000), "1000 same, gone"},
	} {
		if got := lineBases(compared(base, c.current))["/a.c:1"]; got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestClosuresAreKnownInEachLanguage(t *testing.T) {
	for symbol, want := range map[string]string{
		"example.com/a.(*T).Run.func1.2": "a.(*T).Run",
		"main.work.func1-range2":         "main.work",
		"main.serve.gowrap1":             "main.serve",
		"_ZZ4mainENKUliiE0_clEii":        "main",
		"_ZZ4mainENK3$_0clEii":           "main",
		"_ZN3app4work28_$u7b$$u7b$closure$u7d$$u7d$17h0046c9631f79bc19E": "app::work",
		"main.function1": "",
		"step.part.0":    "",
	} {
		if got := enclosingName(&heat.Function{Mangled: symbol}); got != want {
			t.Errorf("%s is in %q, want %q", symbol, got, want)
		}
	}
}

func TestUnnamedLambdaIsPartOfTheFunctionAroundIt(t *testing.T) {
	at := func(line int) heat.Position { return heat.Position{Path: "/a.cpp", Line: line} }
	functions := sourceFunctions([]*heat.Function{
		{Position: at(10), Mangled: "main", OwnLines: []heat.Share{{Position: at(15), Weight: 1}}},
		{Position: at(15), Mangled: "operator()", Inlined: true},
		{Position: at(30), Mangled: "operator()", Inlined: true},
	})
	if len(functions) != 2 || len(functions[0].closures) != 1 || functions[1].Line != 30 {
		t.Errorf("got %d functions, the first with %d closures", len(functions), len(functions[0].closures))
	}
}
