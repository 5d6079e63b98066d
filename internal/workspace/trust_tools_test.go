//go:build tools

package workspace

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/internal/workspace/config"
	"github.com/hotlens/hotlens/internal/workspace/provenance"
	"github.com/hotlens/hotlens/internal/workspace/watch"
)

func builtProject(t *testing.T, compiler string, flags ...string) *project {
	t.Parallel()
	p := newProject(t, compiler, 0, flags...)
	p.build(p.units()...)
	return p
}

// load loads the newest profile, or the named ones. cache may be "".
func (p *project) load(cache string, profiles ...string) *Snapshot {
	return Load(p.Context(), Request{Root: p.root, CacheDir: cache, Settings: config.Settings{Profiles: profiles}}, nil)
}

// insertFunction puts a function that is never called before all others, exactly where the first one was.
func (p *project) insertFunction(name string) {
	lines := p.read(name)
	twin := p.number(strings.NewReplacer("first", "idle", "shared", "spare").Replace(strings.Join(lines[1:7], "\n")))
	for i, line := range twin {
		code, _, _ := strings.Cut(line, " // #")
		twin[i] = code + line[strings.LastIndex(line, " // #"):]
	}
	p.write(name, slices.Insert(lines, 1, twin...))
}

func (p *project) showsAll(s *Snapshot, dir string, truth weights) {
	p.Helper()
	if shown := p.current(s, dir); !maps.Equal(shown, truth) || truth.total() == 0 {
		p.Errorf("%v is current, want %v; %v, %v", shown, truth, s.Checked, s.Failure)
	}
}

func (p *project) showsNoneWrong(s *Snapshot, truth weights, file string, want provenance.Evidence) {
	p.Helper()
	for statement, weight := range p.current(s, p.root) {
		if weight > truth[statement] {
			p.Errorf("statement %s has %d as current, and earned %d", statement, weight, truth[statement])
		}
	}
	if !slices.ContainsFunc(s.Checked, func(c CheckedSource) bool { return c.Path == p.path(file) && c.Evidence == want }) {
		p.Errorf("the sources are %v, want that %s %s", s.Checked, file, want)
	}
}

func TestNewerBinaryDoesNotVouchForItsSource(t *testing.T) {
	for compiler, file := range map[string]string{"gcc": "a.c", "go": "a.go"} {
		t.Run(compiler, func(t *testing.T) {
			p := builtProject(t, compiler)
			truth := p.record()
			p.insertFunction(file)
			p.run("rm", "-rf", ".git")
			p.copyFile(p.path("app"), p.path("app"))
			p.copyFile(p.path(p.profile()), p.path(p.profile()))
			p.showsNoneWrong(p.load(""), truth, file, provenance.TextMoved)
		})
	}
}

func TestGoProgramThatOutlivesItsSource(t *testing.T) {
	p := builtProject(t, "go")
	cache := t.TempDir()
	p.record()
	p.load(cache)
	lines := p.read("a.go") // No declaration moves, so only the binary's age tells.
	p.write("a.go", slices.Insert(lines, len(lines)-4, p.number("\t\tsink = nil\n")...))
	truth := p.record()
	p.showsNoneWrong(p.load(""), truth, "a.go", provenance.WrittenLater)
	p.showsAll(p.load(cache), p.root, truth)
}

func TestTouchedGoProfileOfAnEarlierBuild(t *testing.T) {
	p := builtProject(t, "go")
	truth := p.record()
	lines := p.read("a.go")
	p.write("a.go", slices.Insert(lines, len(lines)-4, p.number("\t\tsink = nil\n")...))
	p.build()
	watch.Mark()
	p.setTime(p.path(p.profile()), time.Now())
	p.showsNoneWrong(p.load(""), truth, "a.go", provenance.RebuiltSince)
}

func TestCopyOfAProfileIsTheSameRun(t *testing.T) {
	for compiler, file := range map[string]string{"gcc": "a.c", "go": "a.go"} {
		t.Run(compiler, func(t *testing.T) {
			p := builtProject(t, compiler)
			truth, cache := p.record(), t.TempDir()
			p.load(cache)
			p.insertFunction(file)
			p.build(p.units()...)
			p.run("mkdir", "kept")
			p.copyFile(p.path(p.profile()), p.path("kept/before"))
			p.showsAll(p.load(cache, "kept/before"), p.root, truth)
			p.setTime(p.path(p.profile()), watch.Mark())
			p.showsAll(p.load(cache, p.profile()), p.root, truth)
		})
	}
}

func TestTouchDoesNotEndDoubt(t *testing.T) {
	p := builtProject(t, "gcc")
	truth, cache := p.record(), t.TempDir()
	p.run("rm", "-rf", ".git")
	p.write("a.c", strings.Split(strings.ReplaceAll(strings.Join(p.read("a.c"), "\n"), "i * 3", "i * 7"), "\n"))
	p.showsNoneWrong(p.load(cache), truth, "a.c", provenance.WrittenLater)
	p.setTime(p.path("app"), watch.Mark())
	p.showsNoneWrong(p.load(cache), truth, "a.c", provenance.WrittenLater)
}

func TestRebuildThatChangesNothingEndsDoubt(t *testing.T) {
	p := builtProject(t, "gcc")
	cache := t.TempDir()
	p.record()
	p.load(cache)
	lines := p.read("a.c")
	for i := range lines {
		lines[i] += " checked"
	}
	p.write("a.c", lines)
	p.build(p.units()...)
	truth := p.record()
	p.showsAll(p.load(cache), p.root, truth)
}

func TestEachUnitHasItsOwnVersionOfAHeader(t *testing.T) {
	p := builtProject(t, "clang")
	p.insertFunction("h.h")
	p.build("a.c")
	truth := p.record()
	p.showsAll(p.load(""), p.root, truth) // The older version is in git.
	p.run("rm", "-rf", ".git")
	p.showsNoneWrong(p.load(""), truth, "h.h", provenance.OtherChecksum)
}

func TestRelativePathCountsFromItsBuild(t *testing.T) {
	for compiler, flag := range map[string]string{"gcc": "-fdebug-prefix-map=ROOT=.", "go": "-gcflags=-trimpath=ROOT=>example.com/m"} {
		t.Run(compiler, func(t *testing.T) {
			p := builtProject(t, compiler, flag)
			truth, worktree := p.record(), p.path("worktrees/feature")
			p.git("worktree", "add", "-q", "--detach", worktree)
			p.run("mv", "app", p.profile(), worktree)
			s := p.load("")
			p.showsAll(s, worktree, truth)
			if shown := p.current(s, p.root); len(shown) > 0 {
				t.Errorf("the main checkout has %v", shown)
			}
		})
	}
}

func TestBinaryReplacedDuringTheRecording(t *testing.T) {
	for name, test := range map[string]struct {
		script string
		want   provenance.Evidence
	}{
		"linked again":  {"./app; gcc -no-pie a.o main.o -o app", provenance.ReplacedMidway},
		"moved over":    {"./app; sleep 0.02; mv next app", provenance.ReplacedMidway},
		"at the end":    {"./app; sleep 0.02; mv next app", provenance.ReplacedMidway},
		"both builds":   {"./app; mv next app; ./app", provenance.Deleted},
		"renamed first": {"./app; mv app earlier; mv next app; ./app", provenance.SameInode},
	} {
		t.Run(name, func(t *testing.T) {
			p := builtProject(t, "gcc")
			p.run("mv", "app", "first")
			p.insertFunction("a.c")
			p.build("a.c")
			p.run("sh", "-c", "mv app next; mv first app")
			p.perf("record", "-q", "-o", "perf.data", "--no-bpf-event", "-N", "-e", "cpu-clock:u", "-c", "100000", "sh", "-c", test.script)
			if name == "at the end" { // within one tick of the clock, as happens on a fast machine
				moved := time.Unix(0, regular.StampOf(p.path("app")).Changed)
				if err := os.Chtimes(p.path("perf.data"), moved, moved); err != nil {
					t.Fatal(err)
				}
			}
			cache := t.TempDir()
			check := func(s *Snapshot) {
				t.Helper()
				if !slices.ContainsFunc(s.Modules, func(m Module) bool { return m.Evidence == test.want }) {
					t.Errorf("the binaries are %v, want one that %s", s.Modules, test.want)
				}
				if withheld := s.Heat.Unattributed[symbolized.Mismatched]; (withheld == 0) != test.want.Holds() {
					t.Errorf("%d is withheld", withheld)
				}
				for _, fn := range s.Heat.Functions {
					if fn.Symbol == "idle" {
						t.Errorf("a function that never ran has %+v", fn)
					}
				}
			}
			check(p.load(cache, "perf.data"))
			p.copyFile(p.path("perf.data"), p.path("copy"))
			check(p.load(cache, "copy"))
		})
	}
}

func TestIdenticalRebuildAfterTheRecordingIsNoAlarm(t *testing.T) {
	p := builtProject(t, "gcc")
	truth := p.record()
	watch.Mark()
	p.build()
	p.showsAll(p.load(""), p.root, truth)
}

func TestLibraryFileDoesNotLandOnANamesake(t *testing.T) {
	p := builtProject(t, "gcc", "-fdebug-prefix-map=ROOT=.")
	p.record()
	other := t.TempDir()
	toolchain.WriteFile(t, filepath.Join(other, "a.c"), strings.Repeat("int unrelated;\n", 3))
	s := Load(t.Context(), Request{Root: other, Settings: config.Settings{Profiles: []string{p.path("perf.data")}}}, nil)
	if file := s.File(filepath.Join(other, "a.c")); file != nil && file.Source.Len() == 3 && s.Failure == nil {
		t.Errorf("another project's a.c has counts: %v", s.Checked)
	}
	if err := os.Remove(p.path("a.c")); err != nil {
		t.Fatal(err)
	}
	s = Load(t.Context(), Request{Root: other, Settings: config.Settings{Profiles: []string{p.path("perf.data")}}}, nil)
	if s.File(filepath.Join(other, "a.c")) != nil || len(s.Missing) == 0 {
		t.Errorf("without the original, the sources are %v, and missing are %v", s.Checked, s.Missing)
	}
}
