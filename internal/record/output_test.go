package record

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	pprof "github.com/google/pprof/profile"
)

// numberedRun returns a recording whose one count is its number.
func numberedRun(k kind, number int64) *Recording {
	if k == exactCounts {
		return &Recording{Counts: fmt.Appendf(nil, "# callgrind format\npositions: instr\nevents: Ir\nfn=main\n0x10 %d\n", number)}
	}
	return &Recording{Profile: &pprof.Profile{SampleType: []*pprof.ValueType{{Type: "cpu"}}, Sample: []*pprof.Sample{{Value: []int64{number}}}}}
}

func TestTimeAndExactCountsDoNotPushEachOtherOut(t *testing.T) {
	dir := t.TempDir()
	for i, step := range []struct {
		kind        kind
		setAside    string
		hasPrevious bool
		files       map[string]int64 // the number of the run in each
	}{
		{exactCounts, "", false, map[string]int64{"a.pprof": 1}},
		{sampledTime, "a.exact.pprof", false, map[string]int64{"a.pprof": 2, "a.exact.pprof": 1}},
		{sampledTime, "", true, map[string]int64{"a.pprof": 3, "a.pprof.old": 2, "a.exact.pprof": 1}},
		{exactCounts, "a.time.pprof", true, map[string]int64{"a.pprof": 4, "a.pprof.old": 1, "a.time.pprof": 3}},
		{sampledTime, "a.exact.pprof", true, map[string]int64{"a.pprof": 5, "a.pprof.old": 3, "a.exact.pprof": 4}},
	} {
		saved, err := Save(filepath.Join(dir, "a.pprof"), numberedRun(step.kind, int64(i+1)))
		if _, aside := filepath.Split(saved.SetAside); err != nil || aside != step.setAside || saved.HasPrevious != step.hasPrevious {
			t.Errorf("run %d: %+v, %v", i+1, saved, err)
		}
		entries, _ := os.ReadDir(dir)
		files := map[string]int64{}
		for _, entry := range entries {
			content, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
			p, err := pprof.ParseData(content)
			if err != nil {
				t.Fatalf("run %d: %s: %v", i+1, entry.Name(), err)
			}
			files[entry.Name()] = p.Sample[0].Value[0]
		}
		if diff := cmp.Diff(step.files, files); diff != "" {
			t.Errorf("run %d (-want +got):\n%s", i+1, diff)
		}
	}
}
