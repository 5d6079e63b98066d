package wording

import (
	"net/url"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

func at(name string, line int) heat.Position { return heat.Position{Path: "/src/" + name, Line: line} }

func style(markdown bool) Style {
	return Style{Markdown: markdown, URL: func(path string) string {
		if name := strings.TrimPrefix(path, "/src/"); name != "lost.c" {
			return "file:///src/" + url.QueryEscape(name)
		}
		return ""
	}}
}

func counted() *heat.Heat {
	return &heat.Heat{Metric: symbolized.Metric{Name: "executions", Basis: symbolized.Counted, Unit: "count"}, Total: 100_000, BaseTotal: 200_000}
}

func sampled() *heat.Heat {
	return &heat.Heat{Metric: symbolized.Metric{Name: "cpu", Basis: symbolized.Samples, Unit: "nanoseconds"}, Total: 100e6, Samples: 400}
}

func TestHoverOfExecutions(t *testing.T) {
	subject := Subject{Position: at("a.c", 9), Counts: &heat.Line{
		Position: at("a.c", 9), Count: 4000, Weight: 12_000, Record: at("app.fdata", 7),
		Base:     &heat.Base{Count: 8000, Weight: 24_000, Changes: heat.Changes{Self: heat.Change{Trend: heat.Better}}},
		Branches: []heat.Branch{{Mispredicted: 200, Ways: []heat.Way{{To: at("a.c", 12), Count: 3000, Taken: true}, {To: at("a.c", 9), Count: 1000}}}},
		Calls:    []heat.Call{{Symbol: "mix", At: at("bit_ops.h", 4), Count: 900, Inlined: true}, {Symbol: "log", At: at("lost.c", 2), Count: 5}, {Count: 1}},
		Copies:   []heat.Copy{{Symbol: "main", InlinedAt: at("main.c", 30), Count: 3500}, {Symbol: "step", Count: 500}},
	}, Functions: []*heat.Function{{
		Name: "step(int)", Entries: 500, HasEntries: true, Weight: 25_000, Callers: []heat.Call{{Symbol: "run", At: at("a.c", 40), Count: 500}},
	}}}
	want := strings.ReplaceAll(`**4,000 executions** · 12.0% of the profile

Baseline: 8,000 · 12.0% · **−50.0%**, better

**Branch** · mispredicted 5.0% (200)
- 75.0% (3,000) jumped to [line 12](file:///src/a.c#L12)
- 25.0% (1,000) fell through within this line

**Calls**
- 900× 'mix', inlined · [bit_ops.h:4](file:///src/bit_ops.h#L4)
- 5× 'log' · 'lost.c:2'
- 1× code outside the profiled binaries

**Copies**
- 3,500× inlined into 'main' · [main.c:30](file:///src/main.c#L30)
- 500× in 'step'

**500 calls · 25.0%** in 'step(int)'

**Called from**
- 500× 'run' · [line 40](file:///src/a.c#L40)

From instrumentation · [app.fdata:7](file:///src/app.fdata#L7)`, "'", "`")
	if diff := cmp.Diff(want, Hover(counted(), subject, style(true))); diff != "" {
		t.Error(diff)
	}
	if plain := Hover(counted(), subject, style(false)); strings.ContainsAny(plain, "*`[") || !strings.Contains(plain, "900× mix, inlined · bit_ops.h:4") {
		t.Errorf("as plain text:\n%s", plain)
	}
}

func TestLineStates(t *testing.T) {
	for _, c := range []struct {
		heat        *heat.Heat
		line        heat.Line
		hint, hover string
	}{
		{counted(), heat.Line{}, "0", "**0 executions** · never ran"},
		{counted(), heat.Line{Count: 1500, Stale: true}, "1.5K (stale)", "**stale**"},
		{counted(), heat.Line{Count: 1, Shared: true}, "1 (shared)", "Shared: "},
		{counted(), heat.Line{Count: 7, Derived: true}, "7", "**7 executions**\n\nDerived: "},
		{counted(), heat.Line{Count: 2, Weight: 8, Cold: true, ColdWeight: 2}, "2", "cold fragment, which has 25.0% of its cost"},
		{counted(), heat.Line{Count: 101, Base: &heat.Base{Count: 100, Changes: heat.Changes{Self: heat.Change{Trend: heat.Same}}}}, "101", "within sampling noise"},
		{counted(), heat.Line{Count: 120, Base: &heat.Base{Count: 10, Changes: heat.Changes{Self: heat.Change{Trend: heat.Worse}}}}, "120 ×12", "**×12**, worse"},
		{counted(), heat.Line{Gone: true, Base: &heat.Base{Count: 10, Changes: heat.Changes{Self: heat.Change{Trend: heat.Better}}}}, "", "**No count** in this profile\n\nBaseline: 10"},
		{sampled(), heat.Line{Count: 34e6, Weight: 34e6, Inclusive: 50e6}, "34.0% · 34ms · Σ50.0%", "**34.0%** · 34ms of `cpu` · self cost\n\nOther costs: inclusive 50.0%"},
		{sampled(), heat.Line{Inclusive: 50e6}, "Σ50.0%", "50ms of `cpu` · inclusive cost\n\nOther costs: self 0%\n\nFrom a profile of 400 samples"},
	} {
		// The function being stale says nothing about this line's count.
		hover := Hover(c.heat, Subject{Counts: &c.line, Functions: []*heat.Function{{Stale: true}}}, style(true))
		if strings.Contains(hover, "stale") != c.line.Stale {
			t.Errorf("Stale is %v, but the hover is\n%s", c.line.Stale, hover)
		}
		hover = Hover(c.heat, Subject{Counts: &c.line}, style(true))
		if hint := Hint(c.heat, &c.line); hint != c.hint || !strings.Contains(hover, c.hover) {
			t.Errorf("want the hint %q and %q in the hover; got %q and\n%s", c.hint, c.hover, hint, hover)
		}
	}
}

// withOwnCode returns a sampled heat by own cost, in which a.cpp is the user's and map.h a library's.
func withOwnCode() *heat.Heat {
	h := sampled()
	h.Cost, h.Files = heat.Own, map[string]*heat.File{"/src/a.cpp": {IsOwn: true}, "/src/map.h": {}}
	return h
}

func TestHoverSaysWhereTheCostGoes(t *testing.T) {
	line := &heat.Line{Position: at("a.cpp", 9), Count: 1e6, Weight: 1e6, Own: 23e6, Inclusive: 30e6,
		OwnIn: []heat.Part{
			{Symbol: "_Z4findIiEvT_", Weight: 9e6}, {Symbol: "malloc", Module: "/lib/libc.so.6", Weight: 7e6}, {Symbol: "_Z4findIlEvT_", Weight: 6e6},
		},
		Calls:  []heat.Call{{Symbol: "_Z4findIiEvT_", At: at("map.h", 70), Count: 9e6}, {Symbol: "parse", At: at("a.cpp", 2), Count: 7e6}},
		Copies: []heat.Copy{{Symbol: "sort", InlinedAt: at("map.h", 30), Count: 1e6}},
	}
	want := strings.ReplaceAll(`**23.0%** · 23ms of 'cpu' · own cost

Spent in 'find' 15.0%, 'malloc (libc)' 7.0%, the line itself 1.0%

Other costs: self 1.0% · inclusive 30.0%

**Calls**
- 7.0% 'parse' · [line 2](file:///src/a.cpp#L2)

**Copies**
- 1.0% inlined into 'sort'

From a profile of 400 samples`, "'", "`")
	h := withOwnCode()
	if diff := cmp.Diff(want, Hover(h, Subject{Position: line.Position, Counts: line}, style(true))); diff != "" {
		t.Error(diff)
	}
	if got, want := Diagnostic(h, line), "23.0% · 23ms · Σ30.0% · find 15.0%, malloc (libc) 7.0%"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLowerBoundsAndWeightOnNoLine(t *testing.T) {
	h := withOwnCode()
	h.Stacks = heat.Stacks{Incomplete: 40e6, Orphaned: 40e6}
	line := &heat.Line{Position: at("a.cpp", 9), Count: 5e6, Weight: 5e6, Own: 5e6, Inclusive: 5e6}
	functions := []*heat.Function{{Name: "parse()", IsOwn: true, Weight: 8e6, Own: 8e6, OwnNoLine: 3e6}}
	hover := Hover(h, Subject{Counts: line, Functions: functions}, style(true))
	for _, c := range [][2]string{
		{MarkedCount(h, line), "≥5.0%"}, {Lens(h, functions), "≥8.0% own · 8.0ms · 3.0% on no line"},
		{hover, "**≥5.0%**"}, {hover, "may be too low"}, {hover, "3.0% is in instructions of this function that the compiler gave no line"},
	} {
		if !strings.Contains(c[0], c[1]) {
			t.Errorf("want %q in %q", c[1], c[0])
		}
	}
	if got := MarkedCount(h.WithCost(heat.Self), line); got != "5.0%" {
		t.Errorf("self cost needs no callers, but is shown as %q", got)
	}
}

func TestLensSumsInstances(t *testing.T) {
	instances := []*heat.Function{{Entries: 1000, HasEntries: true, Weight: 5000}, {Entries: 1, HasEntries: true, Weight: 1000, Stale: true}}
	if got, want := Lens(counted(), instances), "1,001 calls · 6.0% · 2 instances (stale)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := Lens(counted(), []*heat.Function{{HasEntries: true, Weight: 5000}}); strings.Contains(got, "call") {
		t.Errorf("it ran, so its calls were missed, but the lens is %q", got)
	}
	if got, want := Lens(sampled(), []*heat.Function{{Weight: 2e6, Inclusive: 9e6}}), "2.0% self · 2.0ms · 9.0% with callees"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLensOfAFunctionAndItsInlinedCopies(t *testing.T) {
	copies := []*heat.Function{{Mangled: "f", IsOwn: true, Own: 2e6, Inclusive: 9e6}, {Mangled: "f", IsOwn: true, Inlined: true, Own: 1e6, Inclusive: 4e6}}
	if got, want := Lens(withOwnCode(), copies), "3.0% own · 3.0ms · ≥9.0% with callees"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNamesStayText(t *testing.T) {
	for name, want := range map[string]string{
		"vec<int>::operator|": "`vec<int>::operator|`",
		"[x](command:quit)":   "`[x](command:quit)`",
		"a` <b>``":            "``` a` <b>`` ```",
		"a\n\n# b\x1b[0m":     "`a\\n\\n# b\\x1b[0m`",
		"__init__.c":          "`__init__.c`",
	} {
		line := &heat.Line{Count: 1, Calls: []heat.Call{{Symbol: name, At: at(name, 3), Count: 1}}}
		want = "- 1× " + want + " · " + want + " [line 3](file:///src/" + url.QueryEscape(name) + "#L3)\n"
		if hover := Hover(counted(), Subject{Counts: line}, style(true)); !strings.Contains(hover, want) {
			t.Errorf("want %q in %q", want, hover)
		}
	}
	if got, want := Label("[x](command:quit) $(bug)\n"), `[x] (command:quit) $ (bug)\n`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestHoverGivesACureOnce(t *testing.T) {
	line := &heat.Line{Count: 1, Weight: 1, Remarks: []heat.Remark{{Message: "it is returned", Cure: "Keep it."}, {Message: "it is passed on", Cure: "Keep it."}}}
	got := Hover(sampled(), Subject{Counts: line}, style(false))
	if !strings.Contains(got, "Compiler: it is returned. Keep it.\n\nCompiler: it is passed on\n") {
		t.Error(got)
	}
}
