package workspace

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/internal/workspace/config"
)

const smallStacks = "internal/workspace/stacks/testdata/small"

func loadSmall(t *testing.T, root, cache, recording string) *Snapshot {
	t.Helper()
	s := Load(t.Context(), Request{Root: root, CacheDir: cache, Settings: config.Settings{Profiles: []string{recording}}}, nil)
	if s.Failure != nil {
		t.Fatal(s.Failure)
	}
	return s
}

// twice calls leaf on lines 24 and 26, and a chain of frame pointers does not tell on which.
func TestASkippedFunctionGetsItsCostButNoneOfItsLinesDoes(t *testing.T) {
	sums := sumsOf(loadSmall(t, toolchain.Copy(t, smallStacks), "", "chains-6.1.data").Heat)
	const mainCallsOnce, mainCallsTwice, onceCallsLeaf = "app.c:61", "app.c:62", "app.c:19"
	if got, want := sums.FunctionInclusive["twice"], sums.Inclusive[mainCallsTwice]; got != want || want == 0 {
		t.Errorf("twice has %d, and its call %d", got, want)
	}
	if got, want := sums.Inclusive[onceCallsLeaf], sums.Inclusive[mainCallsOnce]; got != want || want == 0 {
		t.Errorf("once's call of leaf has %d, and the call of once %d", got, want)
	}
	for _, line := range []string{"app.c:23", "app.c:24", "app.c:26"} {
		if sums.Inclusive[line] != 0 {
			t.Errorf("%s has %d", line, sums.Inclusive[line])
		}
	}
}

func TestStacksImproveWhenTheBinaryIsFoundAndOutliveIt(t *testing.T) {
	root, cache, aside := toolchain.Copy(t, smallStacks), t.TempDir(), filepath.Join(t.TempDir(), "app")
	move := func(from, to string) {
		if err := os.Rename(from, to); err != nil {
			t.Fatal(err)
		}
	}
	complete := func() uint64 {
		s := Load(t.Context(), Request{Root: root, CacheDir: cache, Settings: config.Settings{Profiles: []string{"dwarf-6.1.data"}}}, nil)
		if s.Heat == nil {
			return 0
		}
		return s.Heat.Stacks.Complete
	}
	move(filepath.Join(root, "app"), aside)
	without := complete()
	move(aside, filepath.Join(root, "app"))
	with := complete()
	move(filepath.Join(root, "other-build"), filepath.Join(root, "app"))
	if rebuilt := complete(); without != 0 || with == 0 || rebuilt != with {
		t.Errorf("complete stacks weigh %d without the binary, %d with it, and %d after a rebuild", without, with, rebuilt)
	}
}

func TestARecordGivesWayToStacksWithMoreBinaries(t *testing.T) {
	record := buildRecord{StackBinaries: []string{"app"}}
	for _, c := range []struct {
		now  []string
		want bool
	}{{[]string{"app", "libc"}, true}, {[]string{"app"}, false}, {[]string{"ld", "libc"}, false}, {nil, false}} {
		if got := record.hasWorseStacks(c.now); got != c.want {
			t.Errorf("with %v at hand: %v", c.now, got)
		}
	}
}
