package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/internal/model/calltree"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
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
func loadAndDelete(t *testing.T, recording string, libraries ...string) *Snapshot {
	root := filepath.Join(t.TempDir(), "threads")
	if err := os.CopyFS(root, os.DirFS(threadsFixture)); err != nil {
		t.Fatal(err)
	}
	s := Load(t.Context(), Request{Root: root, Settings: config.Settings{Profiles: []string{filepath.Join(root, recording)}, Libraries: libraries}}, nil)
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

func TestOwnCostStopsAtTheUsersInnermostFrame(t *testing.T) {
	// With mix.h a library, all that is inlined from it is charged to the lines of app.c.
	s := loadAndDelete(t, "perf.data", "mix.h")
	for _, filter := range []symbolized.Filter{{}, {Thread: "hasher"}, {Focus: "descend"}, {Focus: "app.c:28"}, {Process: "app", Focus: "rotate"}} {
		want, got := map[string]uint64{}, map[string]uint64{}
		for _, stack := range sampledStacks(t) {
			focused := slices.ContainsFunc(stack.frames, func(frame string) bool { return slices.Contains(strings.Fields(frame), filter.Focus) })
			if filter.Thread != "" && stack.thread != filter.Thread || filter.Focus != "" && !focused {
				continue
			}
			want["total"] += stack.weight
			i := slices.IndexFunc(stack.frames, func(frame string) bool { return strings.Contains(frame, "app.c:") })
			if i < 0 {
				continue
			}
			function, line, _ := strings.Cut(stack.frames[i], " ")
			want[function] += stack.weight
			if strings.HasSuffix(line, ":0") {
				continue
			}
			want[line] += stack.weight
			if i > 0 {
				want[line+" in "+strings.Fields(stack.frames[i-1])[0]] += stack.weight
			}
		}
		h := s.Query(Query{Filter: filter}).Heat
		got["total"] = h.NotOwn
		for _, l := range h.RankedLines(0) {
			line := fmt.Sprintf("%s:%d", filepath.Base(l.Path), l.Line)
			got[line], got["total"] = l.Own, got["total"]+l.Own
			for _, part := range l.OwnIn {
				got[line+" in "+part.Symbol] = part.Weight
			}
		}
		for _, f := range h.RankedFunctions() {
			got[f.Symbol] += f.Own
		}
		if diff := cmp.Diff(want, got); diff != "" || h.Total == 0 {
			t.Errorf("own costs under %q (-perf +hotlens):\n%s", filter, diff)
		}
	}
}

func TestTimeFilterAgreesWithPerfScript(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(threadsFixture, "perf.txt"))
	if err != nil {
		t.Fatal(err)
	}
	filter := symbolized.Filter{From: 11 * time.Millisecond, To: 57 * time.Millisecond}
	var first time.Duration
	var want uint64
	for _, match := range regexp.MustCompile(`(\d+\.\d+): +(\d+) cpu-clock`).FindAllStringSubmatch(string(text), -1) {
		at, _ := time.ParseDuration(match[1] + "s")
		period, _ := strconv.ParseUint(match[2], 10, 64)
		if first == 0 {
			first = at
		}
		if at-first >= filter.From && at-first < filter.To {
			want += period
		}
	}
	for _, recording := range []string{"perf.data", "perf.txt"} {
		h := loadAndDelete(t, recording).Query(Query{Filter: filter}).Heat
		if h.Total != want || want == 0 || h.Elapsed != filter.To-filter.From {
			t.Errorf("%s: a total of %d in %v, want %d", recording, h.Total, h.Elapsed, want)
		}
	}
}

func TestFilterThatMatchesNothingSaysWhatWould(t *testing.T) {
	s := loadAndDelete(t, "perf.data")
	none := s.Query(Query{Filter: symbolized.Filter{Thread: "waker"}})
	if none.Heat.Total != 0 || none.NoMatch == nil || !strings.Contains(none.NoMatch.Cure, "walker") {
		t.Errorf("a total of %d, and %+v", none.Heat.Total, none.NoMatch)
	}
	if all := none.Query(Query{}); all.Heat.Total != s.Heat.Total || all.NoMatch != nil || len(all.Warnings) != len(s.Warnings) {
		t.Errorf("without the filter again: a total of %d, and %v", all.Heat.Total, all.Warnings)
	}
}

func TestFilterOfSeveralLabelsBlamesTheOneThatMatchesNothing(t *testing.T) {
	labels := []symbolized.Label{{Key: symbolized.LabelThread, Value: "walker"}, {Key: symbolized.LabelPID, Value: "none"}}
	none := loadAndDelete(t, "perf.data").Query(Query{Filter: symbolized.Filter{Labels: labels}})
	if none.NoMatch == nil || !strings.Contains(none.NoMatch.Cure, "values of pid") {
		t.Errorf("got %+v, want the values of pid", none.NoMatch)
	}
}

func TestFunctionsAreRankedByTheirNamesWithoutTheBinary(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(threadsFixture, "perf.txt"))
	if err != nil {
		t.Fatal(err)
	}
	root := t.TempDir()
	toolchain.WriteFile(t, filepath.Join(root, "perf.txt"), string(text))
	var want uint64
	for _, stack := range sampledStacks(t) {
		if slices.ContainsFunc(stack.frames, func(frame string) bool { return strings.HasPrefix(frame, "scramble ") }) {
			want += stack.weight
		}
	}
	h := Load(t.Context(), Request{Root: root, Settings: config.Settings{Profiles: []string{"perf.txt"}}}, nil).Heat
	if f := h.Functions[0]; f.Name != "scramble" || f.Weight != want || h.Unattributed[symbolized.BinaryMissing] != h.Total {
		t.Errorf("%s leads with %d, want scramble with %d; unattributed: %v", f.Name, f.Weight, want, h.Unattributed)
	}
}
