package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/internal/model/calltree"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/workspace/config"
)

// A sampledStack is a row of stacks.tsv: a sample as perf and llvm-symbolizer read it.
type sampledStack struct {
	thread string
	weight uint64
	frames []string // "function file:line", innermost first
}

const threadsFixture = "../../testdata/stacks/threads"

func sampledStacks(t *testing.T) (stacks []sampledStack) {
	content, err := os.ReadFile(filepath.Join(threadsFixture, "stacks.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	for row := range strings.Lines(string(content)) {
		fields := strings.Split(strings.TrimSpace(row), "\t")
		weight, err := strconv.ParseUint(fields[1], 10, 64)
		if err != nil {
			t.Fatal(err)
		}
		stacks = append(stacks, sampledStack{fields[0], weight, fields[2:]})
	}
	return stacks
}

// loadAndDelete loads a recording of the threads fixture, and then removes every file that the load read.
func loadAndDelete(t *testing.T, recording string) *Snapshot {
	root := filepath.Join(t.TempDir(), "threads")
	if err := os.CopyFS(root, os.DirFS(threadsFixture)); err != nil {
		t.Fatal(err)
	}
	s := Load(t.Context(), Request{Root: root, Settings: config.Settings{Profiles: []string{filepath.Join(root, recording)}}}, nil)
	if s.Failure != nil {
		t.Fatal(s.Failure)
	}
	if err := os.RemoveAll(root); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestHeatOfOneThreadNeedsNoFile(t *testing.T) {
	for _, recording := range []string{"perf.data", "perf.txt"} {
		s := loadAndDelete(t, recording)
		for _, thread := range []string{"app", "walker", "hasher"} {
			want, got := map[string]uint64{}, map[string]uint64{}
			for _, stack := range sampledStacks(t) {
				if stack.thread != thread {
					continue
				}
				want["total"] += stack.weight
				for _, frame := range slices.Compact(slices.Sorted(slices.Values(stack.frames))) {
					want[strings.Fields(frame)[1]] += stack.weight
				}
			}
			h := s.Query(Query{Filter: symbolized.Filter{Thread: thread}}).Heat
			got["total"] = h.Total
			for _, f := range h.Files {
				for _, l := range f.Lines {
					got[fmt.Sprintf("%s:%d", filepath.Base(l.Path), l.Line)] = l.Inclusive
				}
			}
			if diff := cmp.Diff(want, got); diff != "" || h.Total == 0 {
				t.Errorf("%s: inclusive weights in %s (-perf +hotlens):\n%s", recording, thread, diff)
			}
		}
	}
}

func TestCallerTreeNeedsNoFile(t *testing.T) {
	want, got := map[string]uint64{}, map[string]uint64{}
	for _, stack := range sampledStacks(t) {
		start := slices.IndexFunc(stack.frames, func(frame string) bool { return strings.HasPrefix(frame, "scramble ") })
		if start < 0 {
			continue
		}
		path := "scramble"
		for _, caller := range stack.frames[start+1:] {
			want[path+" < "+caller] += stack.weight
			path += " < " + strings.Fields(caller)[0]
		}
	}
	var walk func(path string, n *calltree.Node)
	walk = func(path string, n *calltree.Node) {
		for _, caller := range n.Children {
			for _, call := range caller.Calls {
				got[fmt.Sprintf("%s < %s %s:%d", path, caller.Function.Symbol, filepath.Base(call.Path), call.Line)] = call.Weight
			}
			walk(path+" < "+caller.Function.Symbol, caller)
		}
	}
	p := loadAndDelete(t, "perf.data").Profile
	walk("scramble", calltree.Callers(p, func(f *symbolized.Function) bool { return f.Symbol == "scramble" }).Children[0])
	if diff := cmp.Diff(want, got); diff != "" || len(got) == 0 {
		t.Errorf("the callers of scramble (-perf +hotlens):\n%s", diff)
	}
}

// The fixture's C library is on no machine, and every stack starts in it.
func TestUnresolvedFramesKeepTheirModule(t *testing.T) {
	outermost := calltree.TopDown(loadAndDelete(t, "perf.data").Profile).Children[0]
	want := symbolized.Function{Module: "/tmp/stacks/libc.so.6", Reason: symbolized.BinaryMissing}
	if *outermost.Function != want {
		t.Errorf("the heaviest stacks start in %+v, want %+v", *outermost.Function, want)
	}
}
