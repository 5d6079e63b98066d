package workspace

import (
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	pprof "github.com/google/pprof/profile"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/testkit/servertest"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

// newJobsFolder returns a folder with the source of the program jobs, and its CPU profile.
func newJobsFolder(t *testing.T) (*folder, *pprof.Profile) {
	f := &folder{T: t, Request: Request{Root: t.TempDir(), live: true}, clock: time.Now().Add(-time.Hour)}
	for _, name := range []string{"go.mod", "main.go"} {
		f.write(name, toolchain.ReadFile(t, f.fixture("..", "stacks", "jobs", name)))
	}
	p, err := pprof.ParseData(toolchain.ReadFile(t, f.fixture("..", "stacks", "jobs", "cpu.pprof")))
	if err != nil {
		t.Fatal(err)
	}
	return f, p
}

// hasLines checks the milliseconds on the lines of main.go. Those of stale lines are negative.
func (f *folder) hasLines(h *heat.Heat, want map[int]int) {
	f.Helper()
	if h == nil {
		f.Fatalf("no counts: %v", f.last.Failure)
	}
	got := map[int]int{}
	for _, line := range h.Files[filepath.Join(f.Root, "main.go")].Lines {
		if ms := int(line.Weight / 1e6); ms > 0 && line.Stale {
			got[line.Line] = -ms
		} else if ms > 0 {
			got[line.Line] = ms
		}
	}
	if !maps.Equal(got, want) {
		f.Errorf("lines %v, want %v; warnings %v", got, want, f.last.Warnings)
	}
}

func TestQueriesGiveTheLinesThatPprofDoes(t *testing.T) {
	f, p := newJobsFolder(t)
	want := map[int]int{15: 120, 16: 230, 21: 60} // as in cpu.lines
	for _, query := range []string{
		servertest.Pyroscope(t, map[string]*pprof.Profile{"": p}), servertest.Parca(t, p, false), servertest.Parca(t, p, true),
	} {
		f.last, f.Settings.Profiles, f.Settings.Baseline = nil, []string{query + `{job="jobs"}&last=1h`}, query+"&ago=1d"
		s := f.load()
		if f.hasLines(s.Heat, want); len(s.Baseline) != 1 {
			t.Errorf("no baseline: %v", s.BaseFailure)
		}
		f.Settings.Profiles = []string{strings.Replace(query, "process_cpu", "memory", 1)}
		f.fails(f.load(), "query-empty", "memory:cpu")
		f.hasLines(f.last.Heat, want)
	}
}

func TestIntervalFetchesAgainAndOutlastsAFailure(t *testing.T) {
	f, p := newJobsFolder(t)
	var merges atomic.Int32
	answer := servertest.PyroscopeHandler(map[string]*pprof.Profile{"": p})
	server := servertest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "MergeProfile") && merges.Add(1) == 2 {
			http.Error(w, "restarting", http.StatusServiceUnavailable)
		} else {
			answer(w, r)
		}
	})
	f.Settings.Profiles = []string{"pyroscope+" + server + "?query=" + servertest.PyroscopeType + "&every=1h"}
	r := newLiveRig(t)
	r.Live = Watch(t.Context(), f.Request, r)
	defer r.Close()
	// expect lets some time pass, and waits for a load after which the server has had some number of queries.
	expect := func(passed time.Duration, wantMerges int32, wantFailure bool) {
		t.Helper()
		for f.last = nil; f.last == nil || f.last.Partial || merges.Load() < wantMerges || r.Loading(); {
			if merges.Load() < wantMerges {
				r.loadIfDue(time.Now().Add(passed))
			}
			f.last = receive(t, r.loaded)
		}
		if f.last = r.Snapshot(); merges.Load() != wantMerges || (f.last.Failure != nil) != wantFailure {
			t.Fatalf("%d queries, want %d; failure: %v", merges.Load(), wantMerges, f.last.Failure)
		}
		f.hasLines(f.last.Heat, map[int]int{15: 120, 16: 230, 21: 60})
	}
	expect(0, 1, false)
	f.Settings.Own = []string{"main.go"}
	r.Configure(f.Settings)
	expect(0, 1, false)
	expect(2*time.Hour, 2, true)
	expect(2*time.Hour, 3, false)
}

func TestRealServer(t *testing.T) {
	query := os.Getenv("HOTLENS_TEST_QUERY")
	if query == "" {
		t.Skip("HOTLENS_TEST_QUERY has no query for a real Pyroscope or Parca")
	}
	r := Request{Root: t.TempDir()}
	r.Settings.Profiles = []string{query}
	if s := Load(t.Context(), r, nil); s.Heat == nil || s.Heat.Total == 0 {
		t.Errorf("no counts: %v", s.Failure)
	}
}
