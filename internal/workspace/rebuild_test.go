package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func (f *folder) remove(name string) {
	f.Helper()
	if err := os.Remove(filepath.Join(f.Root, name)); err != nil {
		f.Fatal(err)
	}
}

// showsStepStale checks the counts of the first run against the build in which step changed.
func (f *folder) showsStepStale(s *Snapshot) {
	f.Helper()
	f.warns(s, "binary-rebuilt")
	if stale := f.shows(s, "first"); !slices.Contains(stale, "sieve.c:7") || slices.Contains(stale, "sieve.c:12") {
		f.Errorf("stale lines %v, want those of step alone", stale)
	}
}

func TestRenamedProfileKeepsItsHistory(t *testing.T) {
	f := newFolder(t, "app", "branch.fdata")
	f.load()
	f.remove("branch.fdata")
	f.write("before.fdata", f.read("original", "branch.fdata"))
	f.put("changed", "src/sieve.c", "app")
	s := f.load()
	f.showsStepStale(s)
	if got := s.Heat.Functions[0].Record.Path; filepath.Base(got) != "before.fdata" {
		t.Errorf("the hottest function's record is in %s", got)
	}
}

func TestCleanBuildWithoutBolt(t *testing.T) {
	f := newFolder(t, "app", "app.bolt", "bat.fdata")
	f.load()
	f.remove("app.bolt")
	f.put("changed", "src/sieve.c", "app")
	f.showsStepStale(f.load())
}

func TestLaterBuildBesideTheProfiledOne(t *testing.T) {
	f := newFolder(t, "app")
	f.write("app.fdata", []byte("no_lbr\n1 step/sieve.c/1 0 5\n")) // fits either build
	f.load()
	f.put("changed", "src/sieve.c")
	f.write("release/app", f.read("changed", "app"))
	f.Settings.Binaries = []string{"release/app"}
	if s := f.load(); !s.Heat.Functions[0].Stale {
		t.Errorf("%+v is shown as current", s.Heat.Functions[0])
	}
}

func TestEditRightAfterARebuild(t *testing.T) {
	f := newFolder(t, "app", "branch.fdata")
	f.load()
	f.put("changed", "app")
	f.put("commented", "src/sieve.c") // not what was compiled
	file := f.load().File(filepath.Join(f.Root, "src", "sieve.c"))
	got := file.Source.String()
	if want := string(f.read("original", "src/sieve.c")); got != want {
		t.Errorf("the counts are in the lines of\n%s\nwant those that were profiled", got)
	}
	f.showsStepStale(f.last)
}

func TestBoltOutputInThePlaceOfItsInput(t *testing.T) {
	for _, output := range []string{"app.bolt", "app.instr"} {
		f := newFolder(t, "app", "branch.fdata")
		f.load()
		f.write("app.prebolt", f.read("original", "app"))
		f.write("app", f.read("original", output))
		s := f.load()
		if f.showsCurrent(s, "first"); len(s.Warnings) > 0 {
			t.Errorf("%s: warnings %v", output, s.Warnings)
		}
	}
}
