package lsp_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/internal/testkit/lsptest"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

// The counts in these tests are those in testdata/sieve/truth.

func link(path string, line int) string { return fmt.Sprintf("(%s#L%d)", lsptest.URI(path), line) }

func TestHover(t *testing.T) {
	e, p := open(t)
	e.Open(p.main)
	contains(t, e.Hover(p.main, 28, 8), "**1,000 executions**", "**Branch**", "(168)", "(832)", "1,000× `is_prime`", link(p.sieve, 17), "branch.fdata#L")
	contains(t, e.Hover(p.main, 13, 0), "168 calls", "**Called from**", link(p.main, 29))
	contains(t, e.Hover(p.digits, 7, 0), "**479 executions**", "inlined into `step`", link(p.main, 16), "inlined into `main`", link(p.main, 26))
	equal(t, "the hover of a comment", e.Hover(p.main, 1, 0), "")
	equal(t, "the hover past the end", e.Hover(p.main, 999, 0), "")
	_, line := e.Definition(p.main, 28, 10)
	equal(t, "a definition in source", line, 0)
}

func TestLensLeadsToTheHottestLine(t *testing.T) {
	e, p := open(t)
	e.Open(p.sieve)
	e.Replace(p.sieve, 1, 1, "// two more\n// lines\n")
	lens := e.Lenses(p.sieve)[7]
	contains(t, lens.Title, "11 calls · ")
	e.Call("workspace/executeCommand", lens, nil)
	var shown struct {
		URI       string
		Selection lsptest.Range
	}
	e.Await("window/showDocument", &shown)
	equal(t, "the file", lsptest.PathOf(shown.URI), p.sieve)
	equal(t, "the loop", shown.Selection.Start, lsptest.Position{Line: 7, Character: 2})
}

func TestPlainEditor(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	e := connect(t)
	e.Initialize(object{"rootPath": p.root, "initializationOptions": using("branch.fdata"), "capabilities": object{
		"textDocument": object{"inlayHint": object{}, "hover": object{"contentFormat": []string{"plaintext"}}},
	}})
	e.Await("hotlens/didReload", nil)
	contains(t, e.Hints(p.main)[13], "168  ƒ 168 calls")
	if hover := e.Hover(p.main, 28, 0); !strings.HasPrefix(hover, "1,000 executions") || strings.ContainsAny(hover, "`*[") {
		t.Errorf("not plain text:\n%s", hover)
	}
	for _, method := range []string{"workspace/configuration", "workspace/codeLens/refresh", "workspace/inlayHint/refresh", "$/progress", "textDocument/publishDiagnostics"} {
		equal(t, method, len(e.Received(method)), 0)
	}
}

type hotspots struct {
	Functions, Cold []struct {
		Name     string
		Location lsptest.Location
		Stale    bool
	}
	Lines []struct {
		Text     string
		Count    uint64
		Location lsptest.Location
		Change   struct{ Trend string }
	}
}

func TestEveryAnswerFollowsEdits(t *testing.T) {
	e, p := open(t)
	e.Open(p.main)
	e.Open(p.sieve)
	before := e.Hints(p.sieve)
	e.Replace(p.sieve, 18, 19, "  return n > 2 && !composite[n];\n")
	e.Replace(p.sieve, 7, 7, "    // mark it\n")

	hints := e.Hints(p.sieve)
	equal(t, "the new line", hints[7]+e.Hover(p.sieve, 7, 0), "")
	equal(t, "the moved line", hints[8], "1.4K")
	equal(t, "the changed line", hints[19], "1.1K (stale)")
	equal(t, "its state", e.Heat(p.sieve)[19].State, "stale")
	contains(t, e.Hover(p.sieve, 19, 0), "1,073", "stale")
	contains(t, e.Lenses(p.sieve)[18].Title, "1,073 calls", "stale")
	contains(t, e.Hover(p.main, 28, 0), link(p.sieve, 18))
	var ranked hotspots
	e.Call("hotlens/hotspots", object{"limit": 50}, &ranked)
	var marking int
	for _, l := range ranked.Lines {
		if l.Text == "composite[n] = 1;" {
			marking = l.Location.Range.Start.Line + 1
		}
	}
	equal(t, "the hotspot", marking, 8)

	e.Close(p.sieve)
	if diff := cmp.Diff(before, e.Hints(p.sieve)); diff != "" {
		t.Errorf("after closing without saving:\n%s", diff)
	}
	toolchain.WriteFile(t, p.sieve, "\n\n\n"+read(t, p.sieve))
	contains(t, e.Hover(p.main, 28, 0), link(p.sieve, 20))
}

func TestPositionsAreUTF16(t *testing.T) {
	e, p := open(t)
	original := e.Open(p.sieve)
	e.Change(p.sieve, object{"range": nil, "text": strings.ReplaceAll(strings.Replace(original, "= 1;", "= 1; // 🔥é!", 1), "\n", "\r\n")})
	const end = len("    composite[n] = 1; // ") + 2 + 1 + 1
	at := func(character int) object { return object{"line": 6, "character": character} }
	hintColumn := func() int {
		var hints []struct{ Position lsptest.Position }
		e.Call("textDocument/inlayHint", object{"textDocument": object{"uri": lsptest.URI(p.sieve)}, "range": object{"start": at(0), "end": at(99)}}, &hints)
		equal(t, "hints in the range", len(hints), 1)
		return hints[0].Position.Character
	}
	equal(t, "the line's end", hintColumn(), end)
	e.Change(p.sieve, object{"range": object{"start": at(end - 2), "end": at(999)}, "text": ""})
	equal(t, "the line's end after the emoji", hintColumn(), end-2)
	equal(t, "the next line", e.Hints(p.sieve)[8], "11")
}

func TestFileOpenedThroughALink(t *testing.T) {
	e, p := open(t)
	alias := filepath.Join(t.TempDir(), "c++ (é)")
	if err := os.Symlink(p.root, alias); err != nil {
		t.Fatal(err)
	}
	sieve := filepath.Join(alias, "src", "sieve.c")
	e.Open(sieve)
	e.Replace(sieve, 1, 1, "\n")
	equal(t, "the hint", e.Hints(sieve)[8], "1.4K")
	contains(t, e.Hover(p.main, 28, 0), "/c%2B%2B%20%28%C3%A9%29/src/sieve.c#L18)")
}

// TestCurrentCountsSitOnTheirText makes random edits, and undoes some.
func TestCurrentCountsSitOnTheirText(t *testing.T) {
	e, p := open(t)
	original := slices.Collect(strings.Lines(e.Open(p.main)))
	profiled := e.Heat(p.main)
	bare := func(line string) string { return strings.Join(strings.Fields(line), "") }
	counts := map[string][]uint64{}
	for n, l := range profiled {
		counts[bare(original[n-1])] = append(counts[bare(original[n-1])], l.Count)
	}
	checked := 0
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 0))
		lines := slices.Clone(original)
		for range 12 {
			first := r.IntN(len(lines))
			end, with := randomEdit(r, lines, first)
			e.Replace(p.main, first+1, end+1, strings.Join(with, ""))
			lines = slices.Replace(lines, first, end, with...)
			for n, l := range e.Heat(p.main) {
				if l.State == "stale" {
					continue
				}
				if checked++; !slices.Contains(counts[bare(lines[n-1])], l.Count) {
					t.Fatalf("seed %d: line %d shows %d as current in\n%s", seed, n, l.Count, strings.Join(lines, ""))
				}
			}
		}
		e.Change(p.main, object{"text": strings.Join(original, "")})
		if diff := cmp.Diff(profiled, e.Heat(p.main)); diff != "" {
			t.Fatalf("seed %d, after undoing it all:\n%s", seed, diff)
		}
	}
	if checked < 60*12*len(profiled)/2 {
		t.Errorf("only %d counts stayed current", checked)
	}
}

// randomEdit returns what replaces the lines from first up to end.
func randomEdit(r *rand.Rand, lines []string, first int) (end int, with []string) {
	line, from := lines[first], r.IntN(len(lines))
	end = min(first+1+r.IntN(2), len(lines))
	switch r.IntN(7) {
	case 0: // paste
		return first, slices.Clone(lines[from:min(from+1+r.IntN(5), len(lines))])
	case 1: // delete
		return end, nil
	case 2: // join
		return end, []string{strings.ReplaceAll(strings.Join(lines[first:end], ""), "\n", "") + "\n"}
	case 3: // split
		cut := r.IntN(len(line))
		return first + 1, []string{line[:cut] + "\n", line[cut:]}
	case 4: // type
		cut := r.IntN(len(line))
		return first + 1, []string{line[:cut] + "x" + line[cut:]}
	case 5: // indent
		return first + 1, []string{"\t" + strings.TrimSpace(line) + "\r\n"}
	}
	with = slices.Clone(lines[first:end])
	slices.Reverse(with)
	return end, with
}

func TestLoneCarriageReturnEndsALine(t *testing.T) {
	e, p := open(t)
	e.Open(p.main)
	e.Replace(p.main, 1, 1, "// one\r// two\r")
	equal(t, "the count, two lines further down", e.Hints(p.main)[30], "1.0K")
	e.Replace(p.main, 2, 3, "")
	equal(t, "the count after the second line is deleted", e.Hints(p.main)[29], "1.0K")
}
