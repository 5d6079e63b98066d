package workspace

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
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
