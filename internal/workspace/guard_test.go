package workspace

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

func TestPanicCostsOnlyItsModule(t *testing.T) {
	f := newFolder(t, "app", "app.O0")
	var profile strings.Builder
	for name, samples := range map[string]int{"app": 7, "app.O0": 5} {
		b, err := indexer.Open(f.path(name), indexer.Options{})
		if err != nil {
			t.Fatal(err)
		}
		defer b.Close()
		fmt.Fprintf(&profile, "S %s:%x %d\n", b.Info().BuildID, b.Symbols().Named("main")[0].Address, samples)
	}
	f.write("profile", []byte(profile.String()))

	l, _, configErr := newLoader(t.Context(), f.Request, nil)
	files, _, readErr := l.readProfiles(localFiles([]string{f.path("profile")}), nil)
	profiles, _, metricErr := chooseMetric(files, "", false)
	set, setErr := l.newBinarySet(nil)
	broken, openErr := set.Open(indexer.Info{Path: f.path("app.O0"), HasDWARF: true})
	if err := errors.Join(configErr, readErr, metricErr, setErr, openErr); err != nil {
		t.Fatal(err)
	}
	broken.Binary, broken.Pinned = nil, true // half made, so that using it panics
	s, err := l.snapshotOf(profiles, set)
	if err != nil {
		t.Fatal(err)
	}
	f.warns(s, problem.CodeInternal)
	if s.Heat.Total != 12 || s.Heat.UnattributedTotal() != 5 || s.Heat.Unattributed[symbolized.BinaryMissing] != 5 {
		t.Errorf("of %d, unattributed are %v", s.Heat.Total, s.Heat.Unattributed)
	}
}

func TestPanicFailsTheLoadAndKeepsTheCounts(t *testing.T) {
	f := newFolder(t, "app", "branch.fdata")
	f.load()
	f.Progress = func(Progress) { panic("oops") }
	s := f.load()
	f.fails(s, problem.CodeInternal, f.Root)
	f.showsCurrent(s, "first")
}
