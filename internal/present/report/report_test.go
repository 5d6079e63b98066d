package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/bat"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/linemap"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/workspace"
)

// snapshot has a line in each state, and name wherever a user's text can be.
func snapshot(name string) (*workspace.Snapshot, *heat.File) {
	path := "/w/" + name
	at := func(n int) heat.Position { return heat.Position{Path: path, Line: n} }
	function := &heat.Function{
		Position: at(1), Symbol: name, Mangled: name, Name: name, Weight: 100, ColdWeight: 50,
		Lines: []heat.Share{{Position: at(1), Weight: 50}, {Position: at(5), Weight: 25}, {Position: at(6), Weight: 15}},
		Base:  &heat.Base{Weight: 300, Changes: heat.Changes{Self: heat.Change{Before: 300, After: 100, Trend: heat.Better}}},
	}
	f := &heat.File{
		Path: path, Found: true, Source: linemap.New("a\tb\n" + strings.Repeat(name+"\n", 7)),
		Lines: []*heat.Line{
			{Position: at(1), Count: 1234, Weight: 50, Base: &heat.Base{Count: 2468, Weight: 100, Changes: heat.Changes{Self: heat.Change{Trend: heat.Better}}}},
			{Position: at(2)},
			{Position: at(4), Count: 7, Derived: true},
			{Position: at(5), Count: 8, Weight: 25, Shared: true},
			{Position: at(6), Count: 9, Weight: 15, Stale: true},
			{Position: at(7), Gone: true, Base: &heat.Base{Count: 5, Weight: 5, Changes: heat.Changes{Self: heat.Change{Trend: heat.Better}}}},
		},
		Unknown: []int{3}, Functions: []*heat.Function{function},
	}
	return &workspace.Snapshot{
		Root: "/w", Profiles: []string{path}, Baseline: []string{path}, Metrics: []string{"executions", name},
		Heat: &heat.Heat{
			Metric: symbolized.Metric{Name: "executions", Basis: symbolized.Counted, Unit: "count"}, Total: 100, BaseTotal: 300,
			Unattributed: map[symbolized.Reason]uint64{symbolized.NoLine: 10, symbolized.Lost: 0},
			Files:        map[string]*heat.File{path: f}, Functions: []*heat.Function{function},
		},
		Offers:   []workspace.Offer{{Paths: []string{path + "2"}, Format: "fdata"}},
		Modules:  []workspace.Module{{Path: path, Status: workspace.Verified, Input: path, Debug: path}, {Path: path, Status: workspace.Missing}},
		Missing:  []workspace.MissingSource{{Path: path, Weight: 1, Cure: name}},
		Warnings: []problem.Problem{{Code: "c", Message: name, Cure: name}},
	}, f
}

// writers returns every kind of output for a snapshot.
func writers(name string, st Style) map[string]func(io.Writer) error {
	s, f := snapshot(name)
	answers := []workspace.Answer{{Input: &workspace.Origin{Symbol: name}, Frames: []workspace.Frame{{Symbol: name, Path: name}}}}
	table := &bat.Table{Fragments: []*bat.Fragment{{Name: name}}}
	return map[string]func(io.Writer) error{
		"report":        func(w io.Writer) error { return Hottest(w, s, 0, st) },
		"annotate":      func(w io.Writer) error { return Annotate(w, s, f, Excerpt{Context: WholeFile}, st) },
		"diff":          func(w io.Writer) error { return Diff(w, s, 0, st) },
		"doctor":        func(w io.Writer) error { return Doctor(w, s, st) },
		"lookup":        func(w io.Writer) error { return Lookup(w, answers, "/w", st) },
		"bat":           func(w io.Writer) error { return BAT(w, table, st) },
		"warnings":      func(w io.Writer) error { return Warnings(w, s.Warnings, st) },
		"failure":       func(w io.Writer) error { return Failure(w, s.Warnings[0], st) },
		"report JSON":   func(w io.Writer) error { return JSON(w, s) },
		"annotate JSON": func(w io.Writer) error { return AnnotateJSON(w, s, f, Excerpt{}) },
		"diff JSON":     func(w io.Writer) error { return DiffJSON(w, s) },
		"lookup JSON":   func(w io.Writer) error { return LookupJSON(w, answers) },
		"bat JSON":      func(w io.Writer) error { return BATJSON(w, table) },
	}
}

func render(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var out bytes.Buffer
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestUsersTextStaysText(t *testing.T) {
	const name = "x\x1b[2J\x07\x7f\u009b\u202e\ry"
	for kind, write := range writers(name, Style{Width: 200}) {
		if got := render(t, write); strings.ContainsAny(got, "\x1b\x07\x7f\u009b\u202e\r") || !strings.Contains(got, "[2J") {
			t.Errorf("%s: %q", kind, got)
		}
	}
	var d struct{ Functions []struct{ Name string } }
	if err := json.Unmarshal([]byte(render(t, writers(name, Style{})["report JSON"])), &d); err != nil || d.Functions[0].Name != name {
		t.Errorf("the name came back as %q, %v", d.Functions, err)
	}
}

func TestColourChangesNothingElse(t *testing.T) {
	codes := regexp.MustCompile("\x1b\\[[0-9;]*m")
	plain := writers("a.c", Style{Width: 100})
	for kind, write := range writers("a.c", Style{Width: 100, Color: true}) {
		got := render(t, write)
		if codes.MatchString(got) == strings.HasSuffix(kind, "JSON") {
			t.Errorf("%s is coloured wrongly: %q", kind, got)
		}
		if diff := cmp.Diff(render(t, plain[kind]), codes.ReplaceAllString(got, "")); diff != "" {
			t.Errorf("%s (-plain +coloured):\n%s", kind, diff)
		}
	}
}

func TestOutputFitsTheTerminal(t *testing.T) {
	name := strings.Repeat("長い名前 e\u0301 ", 30)
	for _, width := range []int{80, 100, 133} {
		for _, kind := range []string{"report", "annotate", "diff", "doctor", "warnings"} {
			for line := range strings.Lines(render(t, writers(name, Style{Width: width})[kind])) {
				// Each ideograph takes two columns, and the accent none.
				wide := strings.NewReplacer("長", "..", "い", "..", "名", "..", "前", "..", "\u0301", "", "\n", "").Replace(line)
				if n := len([]rune(wide)); n > width {
					t.Errorf("%s at %d columns has a line of %d: %s", kind, width, n, line)
				}
			}
		}
	}
}

type full struct{}

func (full) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestWriteErrorsAreReturned(t *testing.T) {
	for kind, write := range writers("a.c", Style{}) {
		if err := write(full{}); !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("%s: got %v", kind, err)
		}
	}
}

func TestEachStateLooksDifferent(t *testing.T) {
	got := render(t, writers("src", Style{})["annotate"])
	want := `
share  executions   change  line
                                  [src: 100% (10.0% on no line), −66.7% from the baseline]
50.0%       1,234   −50.0%     1  a   b
            never              2  src
                ?              3  src
                7>             4  src
25.0%           8*             5  src
15.0%           9~             6  src
                      gone     7  src
                               8  src
`
	if !strings.Contains(got, want) {
		t.Errorf("got\n%s\nwant within it%s", got, want)
	}
	for _, entry := range []string{"never  has code", "?  unknown", ">  derived", "*  shared", "~  stale"} {
		if !strings.Contains(got, entry) {
			t.Errorf("the legend lacks %q", entry)
		}
	}
	if strings.Contains(got, "noise") {
		t.Error("the legend explains a mark that is not there")
	}
}

func TestShownLines(t *testing.T) {
	f := &heat.File{Source: linemap.New(strings.Repeat("x\n", 12))}
	for _, n := range []int{3, 7, 12, math.MaxInt32} {
		f.Lines = append(f.Lines, &heat.Line{Position: heat.Position{Line: n}, Count: 1})
	}
	all := []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, math.MaxInt32}
	for context, want := range map[int][]int{
		0:           {3, 7, 12, math.MaxInt32},
		1:           {2, 3, 4, 5, 6, 7, 8, 11, 12, math.MaxInt32},
		WholeFile:   all,
		math.MaxInt: all,
	} {
		if got := shownLines(f, context); !slices.Equal(got, want) {
			t.Errorf("context %d: got %v, want %v", context, got, want)
		}
	}
}

func TestOnlyDiffListsWhatIsGone(t *testing.T) {
	all := writers("a.c", Style{})
	report, diff := render(t, all["report JSON"]), render(t, all["diff JSON"])
	if strings.Contains(report, `"line":7`) || strings.Contains(report, `"base`) || strings.Contains(report, `"lost"`) {
		t.Errorf("report: %s", report)
	}
	for _, want := range []string{
		`"line":7,"count":0,"base":5,"weight":0,"baseWeight":5,"trend":"better","gone":true}`,
		`"line":2,"count":0,"weight":0}`,
	} {
		if !strings.Contains(diff, want) {
			t.Errorf("diff lacks %s: %s", want, diff)
		}
	}
}

func TestWarningsOfOneKindAreFolded(t *testing.T) {
	warnings := append(slices.Repeat([]problem.Problem{{Code: "many", Message: "again"}}, 1003), problem.Problem{Code: "rare", Message: "once"})
	got := render(t, func(w io.Writer) error { return Warnings(w, warnings, Style{}) })
	if strings.Count(got, "again") != 3 || !strings.Contains(got, "1,000 more") || !strings.Contains(got, "once") {
		t.Error(got)
	}
}

func TestDoctorSumsUpTheSystemsSources(t *testing.T) {
	s, _ := snapshot("a.c")
	s.Missing = []workspace.MissingSource{
		{Path: "/w/malloc/malloc.c", Weight: 20, Cure: "Map malloc.", System: "/lib/libc.so.6"},
		{Path: "/w/gen/parser.c", Weight: 10, Cure: "Map gen."},
		{Path: "/w/string/strlen.c", Weight: 5, Cure: "Map string.", System: "/lib/libc.so.6"},
	}
	got := render(t, func(w io.Writer) error { return Doctor(w, s, Style{}) })
	if !regexp.MustCompile(`25.0%  2 files of /lib/libc.so.6, such as malloc.c\n.*\n +10.0%  gen.parser.c\n +Map gen.\n`).MatchString(got) {
		t.Error(got)
	}
}

func TestDoctorTakesOnlyTheUsersMissingSourceForAProblem(t *testing.T) {
	s, _ := snapshot("a.c")
	s.Warnings = nil
	for system, healthy := range map[string]bool{"/lib/libc.so.6": true, "": false} {
		s.Missing = []workspace.MissingSource{{Path: "/w/malloc.c", Weight: 20, System: system}}
		if got := render(t, func(w io.Writer) error { return Doctor(w, s, Style{}) }); strings.Contains(got, "No problems found.") != healthy {
			t.Error(got)
		}
	}
}

func TestCountsSayHowToRankByTime(t *testing.T) {
	s, _ := snapshot("a.c")
	s.Profiles, s.Heat.Metric.Basis, s.Heat.Pairing = []string{"/w/a.pprof"}, symbolized.Counted, &heat.Pairing{Profile: "/w/a.time.pprof"}
	wantWithin(t, render(t, func(w io.Writer) error { return Hottest(w, s, 0, Style{}) }), "to rank by time, name both: a.time.pprof a.pprof\n")
}

func TestPathsAreCutBetweenNames(t *testing.T) {
	for limit, want := range map[int]string{30: "source/Objects/dict.c:914", 22: "…/Objects/dict.c:914", 19: "…/dict.c:914", 8: "…t.c:914"} {
		if got := keepEnd("source/Objects/dict.c:914", limit); got != want {
			t.Errorf("in %d columns: %q, want %q", limit, got, want)
		}
	}
}

func TestUnattributedHeaviestFirstWithCures(t *testing.T) {
	s, _ := snapshot("a.c")
	s.Heat.Unattributed = map[symbolized.Reason]uint64{symbolized.Kernel: 10, symbolized.BinaryMissing: 30}
	got := render(t, func(w io.Writer) error { return Hottest(w, s, 0, Style{}) })
	if !regexp.MustCompile(`30.0%  code in a binary that was not found\n +.*--binary.*\n +10.0%  the kernel\n`).MatchString(got) {
		t.Error(got)
	}
}

func BenchmarkJSON(b *testing.B) {
	const files, linesEach = 1000, 100
	s, _ := snapshot("a.c")
	for i := range files {
		f := &heat.File{Path: fmt.Sprintf("/home/user/project/src/component/file%d.cc", i)}
		for n := range linesEach {
			f.Lines = append(f.Lines, &heat.Line{Position: heat.Position{Path: f.Path, Line: n + 1}, Count: 123456, Weight: 1234567})
		}
		s.Heat.Files[f.Path] = f
	}
	for b.Loop() {
		if err := JSON(io.Discard, s); err != nil {
			b.Fatal(err)
		}
	}
}
