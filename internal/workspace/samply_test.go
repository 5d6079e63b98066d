package workspace

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

// lld put the fixture's code in the first page of its file, so samply gives offsets in the file for offsets in memory.
func TestSamplyIsFoundAndAgreesWithPerf(t *testing.T) {
	root := toolchain.Copy(t, "testdata/stacks/threads")
	for _, other := range []string{"perf.data", "perf.txt", "before.data"} {
		if err := os.Remove(filepath.Join(root, other)); err != nil {
			t.Fatal(err)
		}
	}
	toolchain.WriteFile(t, filepath.Join(root, "profile.json.gz"), toolchain.ReadFile(t, "../../profile/testdata/samply/profile.json.gz"))
	toolchain.WriteFile(t, filepath.Join(root, "profile.json"), `{"meta": {"name": "release"}, "threads": 4}`)
	s := Load(t.Context(), Request{Root: root}, nil)
	if s.Failure != nil {
		t.Fatal(s.Failure)
	}
	const period = 2_000_000 // of the recording; samply counts samples
	want := referenceSums(t, filepath.Join(s.Root, "stacks.tsv"))
	for _, sums := range []map[string]uint64{want.Self, want.Inclusive, want.FunctionInclusive, want.Callers} {
		for key := range sums {
			sums[key] /= period
		}
	}
	if diff := cmp.Diff(want, sumsOf(s.Heat)); diff != "" {
		t.Errorf("(-perf +hotlens):\n%s", diff)
	}
}
