package autofdo_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/internal/testkit/truth"
	"github.com/hotlens/hotlens/internal/workspace"
	"github.com/hotlens/hotlens/internal/workspace/config"
	"github.com/hotlens/hotlens/profile"
)

// A folder is a copy of testdata.
type folder struct {
	*testing.T
	dir, cache string
}

func newFolder(t *testing.T) folder {
	return folder{T: t, dir: toolchain.Copy(t, "internal/attribute/autofdo/testdata")}
}

func (f folder) read(name string) string {
	return string(toolchain.ReadFile(f, filepath.Join(f.dir, name)))
}

func (f folder) write(name, content string) {
	if err := os.WriteFile(filepath.Join(f.dir, name), []byte(content), 0o600); err != nil {
		f.Fatal(err)
	}
}

// load loads profiles with a binary, or with "" for hotlens to choose one.
func (f folder) load(binary string, profiles ...string) *workspace.Snapshot {
	f.Helper()
	settings := config.Settings{Profiles: profiles, Binaries: strings.Fields(binary)}
	s := workspace.Load(f.Context(), workspace.Request{Root: f.dir, Settings: settings, CacheDir: f.cache}, nil)
	if s.Failure != nil {
		f.Fatal(s.Failure)
	}
	accounted := s.Heat.UnattributedTotal()
	for _, file := range s.Heat.Files {
		for _, l := range file.Lines {
			accounted += l.Weight
		}
	}
	if accounted != s.Heat.Total || accounted == 0 {
		f.Errorf("lines and unattributed weigh %d, but the total is %d", accounted, s.Heat.Total)
	}
	return s
}

func spell(p heat.Position) string { return fmt.Sprintf("%s:%d", filepath.Base(p.Path), p.Line) }

// linesOf returns the counts of those lines with code of their own that are stale, or current.
func linesOf(s *workspace.Snapshot, stale bool) map[string]uint64 {
	counts := map[string]uint64{}
	for _, file := range s.Heat.Files {
		for _, l := range file.Lines {
			if !l.Derived && l.Stale == stale {
				counts[spell(l.Position)] = l.Count
			}
		}
	}
	return counts
}

// ran returns the exact counts of a binary's run, but for some lines.
func (f folder) ran(binary string, except ...string) map[string]uint64 {
	exact, err := truth.ReadCounts(filepath.Join(f.dir, "truth", binary), f.dir)
	if err != nil {
		f.Fatal(err)
	}
	counts := map[string]uint64{}
	for line, count := range exact.Lines {
		if name := spell(heat.Position{Path: line.Path, Line: line.Number}); !slices.Contains(except, name) {
			counts[name] = count
		}
	}
	return counts
}

// near allows for the branch stacks, which have one branch in 31 twice.
func near(a, b uint64) bool { return 10*(max(a, b)-min(a, b)) <= max(a, b) }

func check[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmp.Comparer(near)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func warningsOf(s *workspace.Snapshot) (codes []string) {
	for _, w := range s.Warnings {
		codes = append(codes, w.Code)
	}
	return codes
}

func TestProfileFindsItsBinaryAndHasTheTrueCounts(t *testing.T) {
	f := newFolder(t)
	// The line form fits a build with probes and one without alike.
	const lineBuilds = "lines-changed namesakes probes-O0 lines"
	for _, test := range []struct {
		profile, candidates string
		status              workspace.Status
	}{
		{"lines.txt", lineBuilds, workspace.Assumed}, {"lines.md5", lineBuilds, workspace.Assumed}, {"lines-changed.txt", lineBuilds, workspace.Assumed},
		{"probes.txt", "", workspace.Verified}, {"probes.md5", "", workspace.Verified}, {"probes-O0.txt", "", workspace.Verified},
	} {
		binary, _, _ := strings.Cut(test.profile, ".")
		s := f.load(test.candidates, test.profile)
		check(t, test.profile, linesOf(s, false), f.ran(binary))
		check(t, test.profile+": binary", s.Modules[0].Path, filepath.Join(f.dir, binary))
		check(t, test.profile+": status", s.Modules[0].Status, test.status)
	}
}

func TestProfilesAddUp(t *testing.T) {
	f := newFolder(t)
	want := f.ran("lines")
	for line := range want {
		want[line] *= 2
	}
	check(t, "lines", linesOf(f.load("lines", "lines.txt", "lines.md5"), false), want)
}

func TestEntriesAndCalls(t *testing.T) {
	f := newFolder(t)
	for _, binary := range []string{"lines", "probes"} {
		s := f.load(binary, binary+".md5")
		entries, calls := map[string]uint64{}, map[string]uint64{}
		for _, function := range s.Heat.Functions {
			entries[function.ShortName()+" "+spell(function.Position)] = function.Entries
		}
		for _, l := range s.File(filepath.Join(f.dir, "main.c")).Lines {
			for _, call := range l.Calls {
				calls[fmt.Sprint(l.Line, " ", symname.Short(call.Symbol), " ", spell(call.At))] = call.Count
			}
		}
		check(t, binary+": entries", entries, map[string]uint64{
			"main main.c:17": 1, "classify main.c:11": 300, "step main.c:3": 75, "twice main.c:7": 150, "square main.c:8": 75,
			"scramble other.c:9": 30, "step other.c:5": 30,
		})
		// All the code of the inlined digit_sum is a loop, whose 792 rounds must not pass for calls.
		check(t, binary+": calls", calls, map[string]uint64{
			"13 step main.c:3": 75, "14 twice main.c:7": 150, "14 square main.c:8": 75,
			"20 classify main.c:11": 300, "23 scramble other.c:9": 30,
		})
	}
}

func TestNamesakesAreNotGuessed(t *testing.T) {
	f := newFolder(t)
	for _, binary := range []string{"namesakes", "probes-namesakes"} {
		s := f.load(binary, binary+".txt")
		check(t, binary, linesOf(s, false), f.ran(binary, "main.c:4", "other.c:6"))
		if s.Heat.Unattributed[symbolized.Ambiguous] == 0 {
			t.Errorf("%s: nothing is called ambiguous", binary)
		}
	}
}

func TestChangedFunctionIsStale(t *testing.T) {
	f := newFolder(t)
	scramble := []string{"other.c:9", "other.c:11", "other.c:12", "other.c:14", "other.c:15"}
	for binary, profiled := range map[string]string{"probes-changed": "probes", "lines": "lines-changed"} {
		s := f.load(binary, profiled+".txt")
		check(t, binary, linesOf(s, false), f.ran(profiled, scramble...))
		check(t, binary+": status", s.Modules[0].Status, workspace.Assumed)
		check(t, binary+": warnings", warningsOf(s), []string{"profile-mismatch"})
		if len(linesOf(s, true)) == 0 {
			t.Errorf("%s: no line is stale", binary)
		}
	}
}

// Alone, the profile would fit the new build: all of its lines are still there.
func TestRebuildIsJudgedByTheMachineCode(t *testing.T) {
	f := newFolder(t)
	f.cache = t.TempDir()
	f.load("lines", "lines.txt")
	f.write("lines", f.read("lines-changed"))
	s := f.load("lines", "lines.txt")
	check(t, "current", linesOf(s, false), f.ran("lines", "other.c:9", "other.c:14", "other.c:15"))
	check(t, "stale", linesOf(s, true), map[string]uint64{"other.c:9": 30, "other.c:14": 30, "other.c:15": 30})
}

func TestFunctionsThatWereInlinedOtherwiseAreStale(t *testing.T) {
	f := newFolder(t)
	for binary, profiled := range map[string]string{"probes": "probes-O0.txt", "probes-O0": "probes.txt"} {
		s := f.load(binary, profiled)
		stale, ran := linesOf(s, true), f.ran(binary)
		check(t, binary+": digit_sum", stale["shared.h:9"], ran["shared.h:9"])
		check(t, binary+": main", stale["main.c:17"], ran["main.c:17"])
		check(t, binary+": classify", linesOf(s, false)["main.c:13"], ran["main.c:13"])
	}
}

func TestContextsAddUp(t *testing.T) {
	f := newFolder(t)
	inlined := f.read("lines.txt")
	inlined = inlined[strings.Index(inlined, "_ZL9digit_sum"):]
	inlined, _, _ = strings.Cut(inlined, ":")
	f.write("contexts.txt", strings.ReplaceAll(`[main]:9:1
 2: 10
 4: 10 SUM:10
[main:4 @ SUM]:20:10
 3: 20
[SUM]:7:0
 3: 7
[main:3 @ classify]:4:4
 1: 4
[scramble:1 @ classify]:2:2
 1: 2
`, "SUM", inlined))
	s := f.load("lines", "contexts.txt")
	check(t, "lines", linesOf(s, false), map[string]uint64{"main.c:19": 10, "shared.h:9": 27, "main.c:12": 6})
}

func TestUnknownFunctionStaysInTheTotal(t *testing.T) {
	f := newFolder(t)
	f.write("more.txt", f.read("lines.txt")+"elsewhere:900:1\n 1: 500\n 2: nested:400\n  1: 400\n")
	check(t, "unattributed", f.load("lines", "more.txt").Heat.Unattributed[symbolized.NoSymbol], 900)
}

func TestProbeProfileNeedsProbes(t *testing.T) {
	f := newFolder(t)
	settings := config.Settings{Profiles: []string{"probes.txt"}, Binaries: []string{"lines"}}
	s := workspace.Load(t.Context(), workspace.Request{Root: f.dir, Settings: settings}, nil)
	if s.Failure == nil || !strings.Contains(s.Failure.Cure, "-fpseudo-probe-for-profiling") {
		t.Errorf("the failure is %v", s.Failure)
	}
}

func TestEveryEntryLeadsToSource(t *testing.T) {
	f := newFolder(t)
	for binary, want := range map[string]map[string]string{
		"lines": {
			"main:": "main.c:17", "3: 305": "main.c:20", "scramble:31": "other.c:9", "4: _ZL9": "main.c:21",
			"_ZL9digit_sum": "shared.h:6", "4: 792": "shared.h:10", "65519": "main.c:17", "_ZL6square": "main.c:8",
		},
		"probes": {"main:": "main.c:17", "5: 305": "main.c:20", "7: 30": "main.c:23", "6: _ZL9": "main.c:21", "2: 792": "shared.h:10", "4: 225": "main.c:14"},
	} {
		s, text := f.load(binary, binary+".txt"), f.read(binary+".txt")
		sourceAt := func(offset int) string {
			entry, _ := profile.EntryAt(text, offset)
			position, ok := s.Place(entry.Place)
			if !ok {
				t.Fatalf("%s: %q leads nowhere", binary, text[entry.Start:entry.End])
			}
			return spell(position)
		}
		for offset := range text {
			sourceAt(offset)
		}
		got := map[string]string{}
		for cursor := range maps.Keys(want) {
			got[cursor] = sourceAt(strings.Index(text, cursor))
		}
		check(t, binary, got, want)
	}
}

// Whatever a profile says, it is laid on a binary or refused.
func FuzzLay(f *testing.F) {
	for _, name := range []string{"lines.txt", "probes.txt", "probes-O0.txt", "namesakes.txt", "probes-namesakes.txt"} {
		content := toolchain.ReadFile(f, filepath.Join("testdata", name))
		f.Add(string(content))
		f.Add(string(content) + " !Attributes: 2\n")
	}
	root, err := filepath.Abs("testdata")
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, content string) {
		scratch := folder{T: t, dir: t.TempDir()}
		scratch.write("profile", content)
		settings := config.Settings{Profiles: []string{filepath.Join(scratch.dir, "profile")}}
		s := workspace.Load(t.Context(), workspace.Request{Root: root, Settings: settings}, nil)
		if s.Failure == nil && s.Heat.UnattributedTotal() > s.Heat.Total {
			t.Errorf("%d are unattributed, of %d", s.Heat.UnattributedTotal(), s.Heat.Total)
		}
	})
}
