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

func TestHoverTellsTheStory(t *testing.T) {
	subject := Subject{Position: at("a.c", 9), Counts: &heat.Line{
		Position: at("a.c", 9), Count: 4000, Weight: 12_000, Record: at("app.fdata", 7),
		Base:     &heat.Base{Count: 8000, Weight: 24_000, Trend: heat.Better},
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
		{counted(), heat.Line{Count: 101, Base: &heat.Base{Count: 100, Trend: heat.Same}}, "101", "within sampling noise"},
		{counted(), heat.Line{Count: 120, Base: &heat.Base{Count: 10, Trend: heat.Worse}}, "120 ×12", "**×12**, worse"},
		{counted(), heat.Line{Gone: true, Base: &heat.Base{Count: 10, Trend: heat.Better}}, "", "**No count** in this profile\n\nBaseline: 10"},
		{sampled(), heat.Line{Count: 34e6, Weight: 34e6, Inclusive: 50e6}, "34ms Σ50ms", "**34,000,000 nanoseconds** (34ms) · 34.0% of `cpu`"},
		{sampled(), heat.Line{Inclusive: 50e6}, "Σ50ms", "inlined and called: 50,000,000 nanoseconds · 50.0%\n\nFrom a profile of 400 samples"},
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

func TestLensSumsInstances(t *testing.T) {
	instances := []*heat.Function{{Entries: 1000, HasEntries: true, Weight: 5000}, {Entries: 1, HasEntries: true, Weight: 1000, Stale: true}}
	if got, want := Lens(counted(), instances), "1,001 calls · 6.0% · 2 instances (stale)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := Lens(counted(), []*heat.Function{{HasEntries: true, Weight: 5000}}); strings.Contains(got, "call") {
		t.Errorf("it ran, so its calls were missed, but the lens is %q", got)
	}
	if got, want := Lens(sampled(), []*heat.Function{{Weight: 2e6, Inclusive: 9e6}}), "2.0ms · 2.0% · 9.0% with callees"; got != want {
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
