//go:build tools

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/internal/testkit/truth"
)

// A project is a copy of the C test program, which a test edits and builds.
type project struct {
	*testing.T
	dir, cache, compiler string
}

func newProject(t *testing.T, compiler string) project {
	return project{t, toolchain.Copy(t, "testdata/programs/c"), t.TempDir(), compiler}
}

func (p project) build(flags ...string) {
	p.Helper()
	sources := []string{"main.c", "machine.c", "tree.c", "codec/table.c", "store/table.c"}
	toolchain.Run(p, p.dir, p.compiler, slices.Concat([]string{"-O2", "-g", "-Wl,--emit-relocs,--build-id", "-o", "app"}, flags, sources)...)
}

// profile records a run as app.fdata, and returns its exact counts.
func (p project) profile() *truth.Counts {
	p.Helper()
	trace, err := truth.Record(p.Context(), filepath.Join(p.dir, "app"), measuredRounds)
	if err != nil {
		p.Fatal(err)
	}
	counts, err := trace.Counts(p.Context())
	if err != nil {
		p.Fatal(err)
	}
	raw := filepath.Join(p.TempDir(), "preagg.txt")
	if err := os.WriteFile(raw, trace.Preaggregated(), 0o600); err != nil {
		p.Fatal(err)
	}
	toolchain.Run(p, p.dir, "perf2bolt", "app", "--pa", "-p", raw, "-o", "app.fdata")
	return counts
}

func (p project) read(name string) string {
	p.Helper()
	content, err := os.ReadFile(filepath.Join(p.dir, name))
	if err != nil {
		p.Fatal(err)
	}
	return string(content)
}

func (p project) edit(name, old, replacement string) {
	p.Helper()
	content := p.read(name)
	if !strings.Contains(content, old) {
		p.Fatalf("%s does not hold %q", name, old)
	}
	if err := os.WriteFile(filepath.Join(p.dir, name), []byte(strings.Replace(content, old, replacement, 1)), 0o600); err != nil {
		p.Fatal(err)
	}
}

// lineOf returns the first line of a file that holds some text.
func (p project) lineOf(name, text string) truth.Line {
	before, _, _ := strings.Cut(p.read(name), text)
	return truth.Line{Path: filepath.Join(p.dir, name), Number: 1 + strings.Count(before, "\n")}
}

// hotlens runs a command that prints JSON. Each call is a new process, as after a restart.
func (p project) hotlens(result any, args ...string) {
	p.Helper()
	command := toolchain.Command(p.Context(), p.dir, workshop.Hotlens(p), append(args, "--json")...)
	command.Env = append(os.Environ(), "HOTLENS_CACHE="+p.cache)
	out, err := toolchain.Output(command)
	if err != nil {
		p.Fatal(err)
	}
	if err := json.Unmarshal(out, result); err != nil {
		p.Fatal(err)
	}
}

// expect checks that every line with a current count has the profiled one, and returns the stale lines.
func (p project) expect(step string, profiled *truth.Counts) (stale []truth.Line) {
	p.Helper()
	var report truth.Report
	p.hotlens(&report, "report", "app.fdata")
	shown := 0
	for _, l := range report.Lines {
		line := truth.Line{Path: l.Path, Number: l.Line}
		switch {
		case l.Derived:
			continue
		case l.Stale:
			stale = append(stale, line)
		case l.Count != profiled.Lines[line]:
			p.Errorf("%s: %v shows %d as current, but ran %d times", step, line, l.Count, profiled.Lines[line])
		}
		shown++
	}
	if shown != len(profiled.Lines) {
		p.Errorf("%s: %d lines have counts, want %d", step, shown, len(profiled.Lines))
	}
	return stale
}

// shifted returns counts in which the lines of a file from first on have moved down.
func shifted(counts *truth.Counts, first truth.Line, by int) *truth.Counts {
	moved := &truth.Counts{Lines: map[truth.Line]uint64{}}
	for line, count := range counts.Lines {
		if line.Path == first.Path && line.Number >= first.Number {
			line.Number += by
		}
		moved.Lines[line] = count
	}
	return moved
}

func TestTuningLoop(t *testing.T) {
	t.Parallel()
	for _, compiler := range []string{"clang", "gcc"} {
		t.Run(compiler, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, compiler)
			current := func(step string, profiled *truth.Counts) {
				t.Helper()
				if stale := p.expect(step, profiled); len(stale) > 0 {
					t.Errorf("%s: stale lines %v", step, stale)
				}
			}
			p.build()
			profiled := p.profile()
			current("profiled", profiled)
			baseline := t.TempDir()
			toolchain.Run(t, p.dir, "cp", "-p", "app", "app.fdata", baseline)
			p.hotlens(new(truth.Report), "report", "--binary", filepath.Join(baseline, "app"), filepath.Join(baseline, "app.fdata"))

			profiled = shifted(profiled, p.lineOf("machine.c", "NOINLINE static void step"), 2)
			p.edit("machine.c", "NOINLINE static void step", "// Carries out\n// one operation.\nNOINLINE static void step")
			current("comments added", profiled)
			p.build()
			current("rebuilt with comments", profiled)

			// The control flow stays the same, so only history can tell.
			p.edit("machine.c", "push(m, a * 31);", "push(m, a * 1009);")
			changed, neighbour := p.lineOf("machine.c", "a * 1009"), p.lineOf("machine.c", "switch (op)")
			if stale := p.expect("line changed", profiled); len(stale) > 1 || profiled.Lines[changed] > 0 && !slices.Contains(stale, changed) {
				t.Errorf("line changed: stale lines %v, want %v", stale, changed)
			}
			p.build()
			stale := p.expect("rebuilt with the change", profiled)
			if !slices.Contains(stale, neighbour) || slices.ContainsFunc(stale, func(l truth.Line) bool { return filepath.Base(l.Path) == "tree.c" }) {
				t.Errorf("rebuilt with the change: stale lines %v, want those of step and none of tree.c", stale)
			}

			again := p.profile()
			current("profiled again", again)

			var diff struct {
				Lines []struct {
					truth.ReportLine
					Base *uint64
				}
			}
			p.hotlens(&diff, "diff", "--base", filepath.Join(baseline, "app.fdata"), "--base-binary", filepath.Join(baseline, "app"), "app.fdata")
			compared := 0
			for _, l := range diff.Lines {
				line := truth.Line{Path: l.Path, Number: l.Line}
				if l.Base == nil || l.Derived {
					continue
				}
				if compared++; l.Count != again.Lines[line] || *l.Base != profiled.Lines[line] {
					t.Errorf("compared: %v has %d and base %d, want %d and %d", line, l.Count, *l.Base, again.Lines[line], profiled.Lines[line])
				}
			}
			if compared < len(profiled.Lines)*9/10 {
				t.Errorf("compared: only %d of %d lines have a base", compared, len(profiled.Lines))
			}
		})
	}
}

func TestRepositorySettlesASourceEditedBeforeTheFirstLoad(t *testing.T) {
	t.Parallel()
	for _, compiler := range []string{"clang", "gcc"} { // with checksums and without
		t.Run(compiler, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, compiler)
			git := func(args ...string) {
				toolchain.Run(t, p.dir, "git", append([]string{"-c", "user.name=hotlens", "-c", "user.email=hotlens@example.com"}, args...)...)
			}
			git("init")
			git("add", "machine.c")
			git("commit", "-m", "Add the machine")
			p.build()
			profiled := shifted(p.profile(), p.lineOf("machine.c", "enum {"), 1)
			p.edit("machine.c", "enum {", "// How deep the stack is.\nenum {")
			if stale := p.expect("in the repository", profiled); len(stale) > 0 {
				t.Errorf("stale lines %v", stale)
			}

			p.cache = t.TempDir()
			p.edit("tree.c", "#include", "// A tree.\n#include")
			stale := p.expect("not in the repository", profiled)
			if len(stale) == 0 || slices.ContainsFunc(stale, func(l truth.Line) bool { return filepath.Base(l.Path) != "tree.c" }) {
				t.Errorf("stale lines %v, want those of tree.c", stale)
			}
		})
	}
}

func TestProfiledBinaryIsTakenFromPerfsCache(t *testing.T) {
	p := newProject(t, "clang")
	home := t.TempDir()
	t.Setenv("HOME", home)
	p.build()
	toolchain.Run(t, p.dir, "perf", "record", "-q", "--no-bpf-event", "-e", "cpu-clock:u", "-F", "10000", "-o", "perf.data", "./app", "200000")
	var before, after truth.Report
	p.hotlens(&before, "report", "perf.data")

	p.edit("machine.c", "push(m, a * 31);", "push(m, a * 1009 + at);")
	p.edit("tree.c", "#include", "// A tree.\n#include")
	p.build()
	p.cache = t.TempDir()
	p.hotlens(&after, "report", "perf.data")

	want := map[truth.Line]uint64{}
	for _, l := range before.Lines {
		if filepath.Base(l.Path) == "tree.c" {
			l.Line++
		}
		want[truth.Line{Path: l.Path, Number: l.Line}] = l.Count
	}
	current := map[string]int{}
	for _, l := range after.Lines {
		line := truth.Line{Path: l.Path, Number: l.Line}
		if !l.Stale {
			if current[filepath.Base(l.Path)]++; l.Count != want[line] {
				t.Errorf("%v shows %d as current, but had %d", line, l.Count, want[line])
			}
		}
	}
	if current["tree.c"] == 0 || after.Total != before.Total {
		t.Errorf("current lines by file: %v; the total went from %d to %d", current, before.Total, after.Total)
	}
}
