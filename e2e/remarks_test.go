//go:build tools

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/lsptest"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

// A remarkCase is a program whose line marked "hot" has a missed optimization.
type remarkCase struct {
	name, folder, source string
	build, recordFlags   []string // the command, and what makes it write records; DIR is the project's folder
	want                 string
	fault, mended        string   // the edit that removes the cause
	otherFlags           []string // remove it without an edit
}

func remarkCases() []remarkCase {
	cxx := func(compiler, want string) remarkCase {
		return remarkCase{
			compiler, "cxx", "main.cpp", []string{compiler, "-O3", "-g", "main.cpp", "-o", "app"}, []string{"-fsave-optimization-record"},
			want, "typedef float", "typedef unsigned", []string{"-ffast-math"},
		}
	}
	return []remarkCase{
		cxx("clang++", "not vectorized: that would reorder floating-point"),
		cxx("g++", "floating-point sum must keep its order"),
		{
			"rustc", "rust", "main.rs", []string{"rustc", "-O", "-g", "-Ccodegen-units=1", "main.rs", "-o", "app"}, []string{"-Cremark=all", "-Zremark-dir=DIR/records"},
			"not vectorized: that would reorder floating-point", "= f32", "= u32", nil,
		},
		{
			"go", "go", "main.go", []string{"go", "build", "-o", "app", "main.go"}, []string{"-gcflags=-json=0,DIR/records"},
			"`&pair{...}` escapes to heap", "last = &pair{i, i}", "*last = pair{i, i}", nil,
		},
	}
}

// compile builds the program with further flags.
func (c remarkCase) compile(t testing.TB, dir string, flags ...string) {
	t.Helper()
	at := max(1, slices.Index(c.build, "build")+1)
	args := slices.Concat(c.build[1:at], flags, c.build[at:])
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], "DIR", dir)
	}
	cmd := toolchain.Command(t.Context(), dir, c.build[0], args...)
	cmd.Env = append(cmd.Env, "RUSTC_BOOTSTRAP=1")
	if _, err := toolchain.Output(cmd); err != nil {
		t.Fatal(err)
	}
}

func (c remarkCase) profile(t testing.TB, dir string) {
	t.Helper()
	if c.name == "go" {
		toolchain.Run(t, dir, filepath.Join(dir, "app"))
	} else {
		toolchain.Run(t, dir, workshop.Hotlens(t), "record", "--rate", "4000", "-o", "cpu.pprof", "--", "./app")
	}
}

func (c remarkCase) hotLine(t testing.TB, dir string) int {
	t.Helper()
	before, _, _ := strings.Cut(string(toolchain.ReadFile(t, filepath.Join(dir, c.source))), "// hot")
	return strings.Count(before, "\n") + 1
}

// remarksIn returns the messages of one kind that a report has, by line.
func remarksIn(t testing.TB, dir, kind string, args ...string) map[int]string {
	t.Helper()
	var report struct {
		Lines []struct {
			Line    int
			Remarks []struct{ Pass, Kind, Message string }
		}
	}
	out := toolchain.Run(t, dir, workshop.Hotlens(t), append([]string{"report", "--json", "--no-cache"}, args...)...)
	if err := json.Unmarshal([]byte(out), &report); err != nil || len(report.Lines) == 0 {
		t.Fatalf("%v in %s", err, out)
	}
	messages := map[int]string{}
	for _, l := range report.Lines {
		for _, r := range l.Remarks {
			if r.Kind == kind && r.Pass != "" {
				messages[l.Line] += r.Message
			}
		}
	}
	return messages
}

func TestRemarkShowsUntilItIsMended(t *testing.T) {
	t.Parallel()
	for _, c := range remarkCases() {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			dir := toolchain.Copy(t, "e2e/testdata/remarks/"+c.folder)
			hot := c.hotLine(t, dir)
			says := func(want string, args ...string) {
				t.Helper()
				if out := toolchain.Run(t, dir, workshop.Hotlens(t), append(args, "--no-cache")...); !strings.Contains(out, want) {
					t.Errorf("%s does not say %q:\n%s", args[0], want, out)
				}
			}
			hasNone := func(when string) {
				t.Helper()
				if got := remarksIn(t, dir, "missed"); len(got) > 0 {
					t.Errorf("%s, the remarks are %v", when, got)
				}
			}
			c.compile(t, dir, c.recordFlags...)
			c.profile(t, dir)
			for _, named := range [][]string{nil, {"cpu.pprof"}} {
				if got := remarksIn(t, dir, "missed", named...); len(got) != 1 || !strings.Contains(got[hot], c.want) {
					t.Errorf("with the profiles %v, the remarks are %v; want only %q, on line %d", named, got, c.want, hot)
				}
			}
			says(c.want, "report")
			says(c.want, "annotate", "--file", c.source)

			if c.otherFlags != nil {
				c.compile(t, dir, c.otherFlags...)
				c.profile(t, dir)
				hasNone("after a build with other flags and no records")
				says("Of another build", "doctor")
			}
			source := filepath.Join(dir, c.source)
			toolchain.WriteFile(t, source, strings.Replace(string(toolchain.ReadFile(t, source)), c.fault, c.mended, 1))
			c.compile(t, dir)
			hasNone("after it was mended and built with no records")
			c.profile(t, dir)
			hasNone("after that build was profiled")
			says(strings.SplitN(c.recordFlags[0], "=", 2)[0], "doctor")

			c.compile(t, dir, c.recordFlags...)
			c.profile(t, dir)
			hasNone("after it was mended and built with records")
			if got := remarksIn(t, dir, "passed"); c.name != "go" && !strings.Contains(got[hot], "loop vectorized") {
				t.Errorf("the mended loop has the remarks %v, want that it was vectorized", got)
			}
		})
	}
}

func TestRemarkNamesALoopInAnotherFunction(t *testing.T) {
	t.Parallel()
	c, dir := remarkCases()[0], toolchain.Copy(t, "e2e/testdata/remarks/accessor")
	c.compile(t, dir, c.recordFlags...)
	c.profile(t, dir)
	if got := remarksIn(t, dir, "missed"); !strings.Contains(got[c.hotLine(t, dir)], "(the loop is in `total`)") {
		t.Errorf("the remarks are %v", got)
	}
}

func TestServerShowsRemarks(t *testing.T) {
	t.Parallel()
	c := remarkCases()[0]
	dir := toolchain.Copy(t, "e2e/testdata/remarks/"+c.folder)
	source, hot := filepath.Join(dir, c.source), c.hotLine(t, dir)
	c.compile(t, dir, c.recordFlags...)
	c.profile(t, dir)
	e := startServer(t)
	e.OpenFolder(dir, lsptest.Object{"remarkDiagnostics": true})
	e.Open(source)
	awaitRemarkOn := func(line int) { // 0 for none
		t.Helper()
		for {
			var published struct {
				Diagnostics []struct {
					Range   struct{ Start struct{ Line int } }
					Message string
				}
			}
			e.Await("textDocument/publishDiagnostics", &published)
			list := published.Diagnostics
			if line == 0 && len(list) == 0 || len(list) == 1 && list[0].Range.Start.Line == line-1 && strings.Contains(list[0].Message, c.want) {
				return
			}
		}
	}
	awaitRemarkOn(hot)
	if hover := e.Hover(source, hot, 2); !strings.Contains(hover, c.want) {
		t.Errorf("the hover lacks the remark:\n%s", hover)
	}
	e.Replace(source, 1, 1, "// a new line\n")
	awaitRemarkOn(hot + 1)

	// A damaged record costs its remarks, and no counts.
	if err := os.Truncate(filepath.Join(dir, "main.opt.yaml"), 40); err != nil {
		t.Fatal(err)
	}
	e.Forget()
	c.profile(t, dir)
	e.AwaitLoad(func(f lsptest.Folder) bool {
		return f.Total > 0 && slices.ContainsFunc(f.Warnings, func(p lsptest.Problem) bool { return p.Code == "remarks-unreadable" })
	})
	awaitRemarkOn(0)
}
