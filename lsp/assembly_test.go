package lsp_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/lsptest"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

type assemblyListing struct {
	Choices *struct {
		Options []struct{ Value, Label string }
	}
	Problem, Function, Title string
	Files                    []string
	Start                    int
	Rows                     []struct {
		Text, Note string
		Share      float64
		Sources    []struct{ File, Line int }
	}
}

func assemblyOf(e *lsptest.Editor, path string, params object) (l assemblyListing) {
	params["textDocument"] = object{"uri": lsptest.URI(path)}
	e.Call("hotlens/assembly", params, &l)
	return l
}

func (l assemblyListing) String() string {
	var b strings.Builder
	for _, row := range l.Rows {
		b.WriteString(row.Text + row.Note + "\n")
	}
	return b.String()
}

// sources returns those of a row as FILE:LINE, with lines from 1.
func (l assemblyListing) sources(row int) (sources []string) {
	for _, s := range l.Rows[row].Sources {
		sources = append(sources, fmt.Sprintf("%s:%d", filepath.Base(lsptest.PathOf(l.Files[s.File])), s.Line+1))
	}
	return sources
}

func (l assemblyListing) shareOf(source string) string {
	var share float64
	for i, row := range l.Rows {
		if slices.Contains(l.sources(i), source) {
			share += row.Share
		}
	}
	return fmt.Sprintf("%.1f%%", 100*share)
}

func matches(t *testing.T, text, pattern string) {
	t.Helper()
	if !regexp.MustCompile(pattern).MatchString(text) {
		t.Errorf("want %s in:\n%s", pattern, text)
	}
}

// The loop of digit_sum runs 479 times: four times for the limit of 1000 in main, and otherwise in step.
func TestAssemblyOfALineThatWasInlinedTwice(t *testing.T) {
	e, p := open(t)
	for _, line := range []int{7, 4} { // a statement, and the declaration
		choices := assemblyOf(e, p.digits, object{"line": line - 1}).Choices.Options
		equal(t, "the number of choices", len(choices), 2)
		for i, want := range []struct{ name, count, call string }{{"step", "475", "main.c:16"}, {"main", "4", "main.c:26"}} {
			l := assemblyOf(e, p.digits, object{"line": line - 1, "function": choices[i].Value})
			equal(t, "the choice and its listing", choices[i].Label+" "+l.Title, want.name+" "+want.name)
			contains(t, l.Rows[l.Start].Text, " "+want.count+" ")
			matches(t, strings.Join(l.sources(l.Start), " "), `^digits\.h:[678] `+want.call+"$")
		}
	}
}

func TestAssemblyFollowsEditsAndLoads(t *testing.T) {
	e, p := open(t)
	e.Open(p.sieve)
	first := assemblyOf(e, p.sieve, object{"line": 6})
	matches(t, first.String(), `sieve\.c:7  composite\[n\] = 1;\n(.*\n)?.* 1,409 .* mov byte ptr`)
	again := func() assemblyListing { return assemblyOf(e, p.sieve, object{"function": first.Function}) }
	contains(t, assemblyOf(e, p.sieve, object{"line": 6, "syntax": "att"}).String(), "movb $0x1")

	e.Replace(p.sieve, 7, 8, "    composite[n] = 2;\n")
	e.Replace(p.sieve, 1, 1, "// one more line\n")
	contains(t, again().String(), "sieve.c:8~  composite[n] = 2;")
	equal(t, "the source of the first row", again().sources(first.Start)[0], "sieve.c:8")
	equal(t, "the function at the moved line", assemblyOf(e, p.sieve, object{"line": 8}).Function, first.Function)
	e.Close(p.sieve)
	equal(t, "the listing once the edits are dropped", again().String(), first.String())

	// main.c has a static function of the same name.
	contains(t, assemblyOf(e, p.main, object{"line": 13}).String(), "main.c:14", "<is_prime>")

	e.Configure(p.root, using("second-branch.fdata"))
	e.AwaitLoad(loadedFrom("second-branch.fdata"))
	count := regexp.MustCompile(`sieve\.c\t7\t(\d+)`).FindStringSubmatch(read(t, "../testdata/sieve/truth/second/lines.tsv"))[1]
	contains(t, strings.ReplaceAll(again().Rows[first.Start].Text, ",", ""), " "+count+" ")

	toolchain.WriteFile(t, filepath.Join(p.root, "app"), read(t, "../testdata/sieve/changed/app"))
	e.AwaitLoad(func(f lsptest.Folder) bool { return f.Stale > 0 })
	rebuilt := again()
	contains(t, rebuilt.Problem, "is not the build that was profiled", "Profile it again")
	equal(t, "the function to ask for after the next load", rebuilt.Function, first.Function)
}

func TestAssemblyOfSamplesTakesTheFilter(t *testing.T) {
	e, p := openThreads(t, object{"experimental": object{"hotlens": object{"assemblyLenses": true}}}, nil)
	for _, thread := range []string{"", "hasher"} {
		choose(e, p.app, object{"thread": thread})
		l := assemblyOf(e, p.app, object{"line": 14})
		equal(t, "the share of the line's instructions", l.shareOf("app.c:15"), p.share(thread, through("scramble app.c:15")))
		equal(t, "the user's own line comes first", l.sources(l.Start)[0], "app.c:15")
		equal(t, "whether the filter is named", strings.Contains(strings.Join(strings.Fields(l.String()), " "), "only thread hasher"), thread != "")
	}
	call := assemblyOf(e, p.app, object{"line": 27})
	matches(t, call.Rows[call.Start].Text, "Σ"+p.share("hasher", through("checksum app.c:28"))+" .* call .*<scramble>")

	equal(t, "the function around a line with no samples", assemblyOf(e, p.app, object{"line": 48}).Title, "main")
	contains(t, assemblyOf(e, p.app, object{"line": 2}).Problem, "no code at this line")
	equal(t, "the last lens of a function", e.Lenses(p.app)[13].Command, "hotlens.showAssembly")
}

func TestAssemblyRefusesBadParameters(t *testing.T) {
	e, p := open(t)
	for _, params := range []object{{}, {"line": 6, "syntax": "arm"}} {
		params["textDocument"] = object{"uri": lsptest.URI(p.sieve)}
		if e.Try("hotlens/assembly", params).Error == nil {
			t.Errorf("%v was taken", params)
		}
	}
	for _, params := range []object{{"line": -5}, {"function": "absent"}} {
		if l := assemblyOf(e, p.sieve, params); l.Problem == "" {
			t.Errorf("%v gave:\n%s", params, l)
		}
	}
}
