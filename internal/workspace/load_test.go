package workspace

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/internal/testkit/truth"
	"github.com/hotlens/hotlens/internal/workspace/binaries"
	"github.com/hotlens/hotlens/internal/workspace/config"
)

// A folder is a workspace made of testdata/sieve's files, loaded again and again as by an editor.
type folder struct {
	*testing.T
	Request
	clock time.Time
	last  *Snapshot
}

func newFolder(t *testing.T, files ...string) *folder {
	f := &folder{T: t, Request: Request{Root: t.TempDir(), live: true}, clock: time.Now().Add(-time.Hour)}
	f.put("original", "src/main.c", "src/sieve.c", "src/sieve.h", "src/digits.h")
	f.put("original", files...)
	return f
}

func (f *folder) fixture(path ...string) string {
	return filepath.Join(append([]string{"..", "..", "testdata", "sieve"}, path...)...)
}

func (f *folder) read(build, name string) []byte {
	f.Helper()
	content, err := os.ReadFile(f.fixture(build, name))
	if err != nil {
		f.Fatal(err)
	}
	return content
}

// put copies files of a build into the folder, each newer than the one before.
func (f *folder) put(build string, names ...string) {
	f.Helper()
	for _, name := range names {
		f.write(name, f.read(build, name))
	}
}

func (f *folder) write(name string, content []byte) {
	f.Helper()
	path := filepath.Join(f.Root, name)
	f.clock = f.clock.Add(time.Second)
	err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600), os.Chtimes(path, f.clock, f.clock))
	if err != nil {
		f.Fatal(err)
	}
}

func (f *folder) load() *Snapshot {
	f.last = Load(f.Context(), f.Request, f.last)
	return f.last
}

// shows checks that every current count is that of a run, and returns the stale lines.
func (f *folder) shows(s *Snapshot, run string) (stale []string) {
	f.Helper()
	want, err := truth.ReadCounts(f.fixture("truth", run), f.Root)
	if err != nil || s.Heat == nil {
		f.Fatalf("no counts: %v, %v", err, s.Failure)
	}
	for line, count := range want.Lines {
		var got *heat.Line
		if file := s.File(line.Path); file != nil {
			got = file.Line(line.Number)
		}
		if got != nil && got.Stale {
			stale = append(stale, strings.TrimPrefix(filepath.ToSlash(line.String()), filepath.ToSlash(f.Root)+"/src/"))
		} else if got == nil || got.Count != count {
			f.Errorf("%v: %+v, want %d", line, got, count)
		}
	}
	slices.Sort(stale)
	return stale
}

func (f *folder) showsCurrent(s *Snapshot, run string) {
	f.Helper()
	if stale := f.shows(s, run); len(stale) > 0 {
		f.Errorf("stale lines: %v", stale)
	}
}

func (f *folder) fails(s *Snapshot, code, file string) {
	f.Helper()
	if p := s.Failure; p == nil || p.Code != code || !strings.Contains(p.Message, file) || p.Cure == "" {
		f.Errorf("failure %#v, want %s about %s", p, code, file)
	}
}

func (f *folder) warns(s *Snapshot, code string) {
	f.Helper()
	if !slices.ContainsFunc(s.Warnings, func(w problem.Problem) bool { return w.Code == code && w.Cure != "" }) {
		f.Errorf("warnings %#v, want %s", s.Warnings, code)
	}
}

func TestNewestUsableProfileIsLoaded(t *testing.T) {
	f := newFolder(t, "app", "app.O0", "app.instr", "instr.fdata", "second-instr.fdata")
	f.write("foreign.fdata", []byte("1 other 0 1 program 0 0 5\n"))
	s := f.load()
	f.showsCurrent(s, "second")
	f.warns(s, "profile-skipped")
	if len(s.Offers) != 3 || s.Modules[0].Path != filepath.Join(f.Root, "app") {
		t.Errorf("offers %v, modules %v", s.Offers, s.Modules)
	}
	f.Settings.Profiles = []string{"instr.fdata"}
	f.showsCurrent(f.load(), "first")
}

func TestLastGoodCountsStay(t *testing.T) {
	for name, test := range map[string]struct {
		damage     func(*folder)
		code, file string
	}{
		"empty profile":   {func(f *folder) { f.write("instr.fdata", nil) }, "profile-empty", "instr.fdata"},
		"cut profile":     {func(f *folder) { f.write("instr.fdata", append(f.read("original", "instr.fdata"), "1 main 4 1"...)) }, "profile-invalid", "instr.fdata"},
		"foreign profile": {func(f *folder) { f.write("instr.fdata", []byte("<html>\n")) }, "profile-invalid", "instr.fdata"},
		"cut binary":      {func(f *folder) { f.write("app", f.read("original", "app")[:2000]) }, "binary-unreadable", "app: "},
		"bad settings":    {func(f *folder) { f.write(config.FileName, []byte("profiles = [")) }, "settings-unreadable", config.FileName},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t, "app", "second-instr.fdata", "instr.fdata")
			f.load()
			test.damage(f)
			f.fails(f.load(), test.code, test.file)
			f.showsCurrent(f.load(), "first")
		})
	}
}

func TestRebuilds(t *testing.T) {
	for _, restart := range []bool{false, true} {
		f := newFolder(t, "app", "branch.fdata")
		if restart {
			f.CacheDir = t.TempDir()
		}
		rebuild := func(build string) *Snapshot {
			if f.put(build, "src/sieve.c", "app"); restart {
				f.last = nil
			}
			return f.load()
		}
		f.load()
		f.load() // history must outlive a load that did not need it
		f.showsCurrent(rebuild("commented"), "commented")

		s := rebuild("changed")
		f.warns(s, "binary-rebuilt")
		if stale := f.shows(s, "first"); !slices.Contains(stale, "sieve.c:7") || slices.Contains(stale, "sieve.c:12") {
			t.Errorf("stale lines %v, want those of step alone", stale)
		}
		f.put("original", "branch.fdata") // only touched
		if stale := f.shows(f.load(), "first"); !slices.Contains(stale, "sieve.c:7") {
			t.Errorf("after a touch the stale lines are %v", stale)
		}
		f.showsCurrent(rebuild("original"), "first")

		rebuild("changed")
		f.put("changed", "branch.fdata")
		f.showsCurrent(f.load(), "changed")
	}
}

func TestCacheChangesNoResult(t *testing.T) {
	f := newFolder(t, "app", "app.bolt", "nolbr.fdata", "instr.fdata", "app.bolt.preagg")
	cache := t.TempDir()
	// The samples come first, so that later profiles find some of their answers and not all.
	for _, profile := range []string{"nolbr.fdata", "instr.fdata", "app.bolt.preagg", "instr.fdata"} {
		f.Settings.Profiles = []string{profile}
		var results []string
		for _, f.CacheDir = range []string{"", cache, cache} {
			s := Load(t.Context(), f.Request, nil)
			result, err := json.Marshal([]any{s.Heat, s.Modules, s.Warnings})
			if err != nil || s.Heat == nil {
				t.Fatal(err, s.Failure)
			}
			results = append(results, string(result))
		}
		if len(slices.Compact(results)) != 1 {
			t.Errorf("%s: the results differ:\n%s", profile, strings.Join(results, "\n"))
		}
	}
}

func TestProfilesThatCannotBeSummed(t *testing.T) {
	for _, other := range []string{"instr.fdata", "nolbr.fdata", "O0.fdata"} {
		f := newFolder(t, "app", "app.O0", "branch.fdata", other)
		f.Settings.Profiles = []string{"branch.fdata", other}
		s := f.load()
		f.showsCurrent(s, "first")
		f.warns(s, "profile-not-merged")
	}
}

func TestOptimizedBinaryWithoutItsInput(t *testing.T) {
	f := newFolder(t, "app.bolt", "app.O0", "app.bolt.preagg")
	s := f.load()
	f.warns(s, binaries.CodeBoltInputMissing)
	if s.placesLines() || len(s.Heat.Functions) == 0 {
		t.Errorf("want counts for functions alone, got %+v", s.Heat)
	}
	f.put("original", "app")
	s = f.load()
	f.showsCurrent(s, "first")
	if line := s.File(filepath.Join(f.Root, "src", "main.c")).Line(15); !line.Cold || line.ColdWeight == 0 {
		t.Errorf("main.c:15 ran in a cold fragment, but is %+v", line)
	}
}

func TestPreviousProfileAsBaseline(t *testing.T) {
	f := newFolder(t, "app", "instr.fdata")
	f.Settings.Baseline = config.PreviousProfile
	first := f.load()
	f.write("instr.fdata", f.read("original", "second-instr.fdata"))
	f.load()
	s := f.load()
	f.showsCurrent(s, "second")
	if first.Heat.BaseTotal != 0 || s.Heat.BaseTotal != first.Heat.Total {
		t.Errorf("base totals %d and %d, want 0 and %d", first.Heat.BaseTotal, s.Heat.BaseTotal, first.Heat.Total)
	}
}

func TestStoriesAddUp(t *testing.T) {
	for _, profile := range []string{"instr.fdata", "branch.fdata", "app.preagg", "bat.fdata", "app.bolt.preagg"} {
		f := newFolder(t, "app", "app.bolt", profile)
		want, err := truth.ReadCounts(f.fixture("truth", "first"), f.Root)
		if err != nil {
			t.Fatal(err)
		}
		sieve := filepath.Join(f.Root, "src", "sieve.c")
		tests, steps := want.Lines[truth.Line{Path: sieve, Number: 12}], want.Lines[truth.Line{Path: sieve, Number: 13}]
		file := f.load().File(sieve)

		ways := file.Line(12).Branches[0].Ways // if (!composite[n])
		toCall := slices.IndexFunc(ways, func(w heat.Way) bool { return w.To.Line == 13 })
		if len(ways) != 2 || toCall < 0 || ways[toCall].Count != steps || ways[1-toCall].Count != tests-steps {
			t.Errorf("%s: the branch went %+v, want %d of %d to line 13", profile, ways, steps, tests)
		}
		call := heat.Call{Symbol: "step", At: heat.Position{Path: sieve, Line: 5}, Count: steps}
		if got := file.Line(13).Calls; !slices.Equal(got, []heat.Call{call}) {
			t.Errorf("%s: calls %+v, want %+v", profile, got, call)
		}
		caller := heat.Call{Symbol: "sieve", At: heat.Position{Path: sieve, Line: 13}, Count: steps}
		if got := file.Functions[0].Callers; !slices.Equal(got, []heat.Call{caller}) {
			t.Errorf("%s: callers %+v, want %+v", profile, got, caller)
		}
	}
}

func TestCountsThatOutliveTheirProfileGoStaleAtARebuild(t *testing.T) {
	f := newFolder(t, "app", "branch.fdata")
	f.load()
	f.write("branch.fdata", nil)
	f.put("original", "app")
	f.showsCurrent(f.load(), "first")
	f.put("changed", "src/sieve.c", "app")
	if stale := f.shows(f.load(), "first"); !slices.Contains(stale, "sieve.c:7") {
		t.Errorf("stale lines %v", stale)
	}
}

func TestRebuildInAnotherFolder(t *testing.T) {
	f := newFolder(t, "app", "branch.fdata")
	f.load()
	f.remove("app")
	f.put("changed", "src/sieve.c")
	f.write("release/app", f.read("changed", "app"))
	f.showsStepStale(f.load())
}

func TestPerProcessProfilesOfAnEarlierBuildAreLeftOut(t *testing.T) {
	f := newFolder(t, "app")
	f.write("app.100.fdata", f.read("original", "branch.fdata"))
	f.load()
	f.put("changed", "src/sieve.c", "app")
	f.load()
	f.write("app.200.fdata", f.read("changed", "branch.fdata"))
	s := f.load()
	f.showsCurrent(s, "changed")
	f.warns(s, "profile-not-merged")
}

func TestReplacedProfileDoesNotStandIn(t *testing.T) {
	f := newFolder(t, "app")
	f.write("perf.data.old", f.read("original", "instr.fdata"))
	f.write("perf.data", []byte("app 7 1.000001: 5 cycles: 401000 main+0x0 (/gone/program)\n"))
	s := f.load()
	f.warns(s, binaries.CodeMissing)
	if s.placesLines() {
		t.Errorf("%s is shown", s.Profiles)
	}
}

func TestFolderIsNoProfile(t *testing.T) {
	f := newFolder(t)
	f.write("perf.data/data.0", nil)
	f.Settings.Profiles = []string{"perf.data"}
	if s := f.load(); s.Failure == nil || !strings.Contains(s.Failure.Cure, "--threads") {
		t.Errorf("the failure is %+v", s.Failure)
	}
}

func TestPerfsNameForAStub(t *testing.T) {
	f := newFolder(t, "app")
	f.write("perf.txt", []byte("app 7 1.000001: 5 cycles: 555500001000 printf@plt+0x0 (/gone/app)\n"))
	if s := f.load(); s.Heat == nil || s.Heat.Unattributed[symbolized.Stub] != 5 {
		t.Errorf("got %+v, with %v", s.Heat, s.Warnings)
	}
}

func TestBranchLeadsBeyondItsOwnLine(t *testing.T) {
	root := toolchain.Copy(t, "examples/visitors")
	s := Load(t.Context(), Request{Root: root}, nil)
	// A match leaves the loop by a jump that is on the line of the comparison too.
	const comparison, loop, end = 17, 16, 31
	ways := s.File(filepath.Join(root, "table.c")).Line(comparison).Branches[0].Ways
	if ways[0].To.Line != loop || ways[1].To.Line != end {
		t.Errorf("the branch went %+v, want to lines %d and %d", ways, loop, end)
	}
}

func TestEvictedProfilesAddUpTheSame(t *testing.T) {
	f := newFolder(t, "app", "instr.fdata", "second-instr.fdata")
	f.Settings.Profiles = []string{"instr.fdata", "second-instr.fdata"}
	whole := Load(t.Context(), f.Request, nil)
	f.placesAtOnce = 1
	evicted := Load(t.Context(), f.Request, nil)
	if len(whole.Indexed) != 2 || !slices.Equal(evicted.Indexed, whole.Indexed[:1]) {
		t.Errorf("the entries of %v are known, and before eviction those of %v", evicted.Indexed, whole.Indexed)
	}
	want, err := truth.ReadCounts(f.fixture("truth", "first"), f.Root)
	second, secondErr := truth.ReadCounts(f.fixture("truth", "second"), f.Root)
	if err := errors.Join(err, secondErr); err != nil {
		t.Fatal(err)
	}
	for line, count := range want.Lines {
		if got := evicted.File(line.Path).Line(line.Number); got == nil || got.Count != count+second.Lines[line] {
			t.Errorf("%v: %+v, want %d", line, got, count+second.Lines[line])
		}
	}
}
