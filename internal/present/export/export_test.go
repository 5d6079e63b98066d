package export

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	pprof "github.com/google/pprof/profile"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/linemap"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/internal/workspace"
	"github.com/hotlens/hotlens/internal/workspace/config"
)

func load(t *testing.T, folder, profile string, libraries ...string) *workspace.Snapshot {
	t.Helper()
	settings := config.Settings{Profiles: []string{profile}, Libraries: libraries}
	s := workspace.Load(t.Context(), workspace.Request{Root: toolchain.Copy(t, folder), Settings: settings}, nil)
	if s.Failure != nil {
		t.Fatal(s.Failure)
	}
	return s
}

func written(t *testing.T, write func(io.Writer, *workspace.Snapshot) error, s *workspace.Snapshot) string {
	t.Helper()
	var out bytes.Buffer
	if err := write(&out, s); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func parsed(t *testing.T, s *workspace.Snapshot) *pprof.Profile {
	t.Helper()
	p, err := pprof.ParseData([]byte(written(t, Pprof, s)))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func number(t *testing.T, text string) uint64 {
	t.Helper()
	n, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func foldedWeights(t *testing.T, s *workspace.Snapshot) map[string]uint64 {
	t.Helper()
	weights := map[string]uint64{}
	for row := range strings.Lines(written(t, Folded, s)) {
		space := strings.LastIndexByte(row, ' ')
		weights[row[:space]] = number(t, strings.TrimSpace(row[space:]))
	}
	return weights
}

// A perfSample is a row of stacks.tsv, which perf script and llvm-symbolizer wrote. It has only the frames in the program.
type perfSample struct {
	thread           string
	weight           uint64
	functions, lines []string // outermost first
}

func perfSamples(t *testing.T, s *workspace.Snapshot) (samples []perfSample) {
	for row := range strings.Lines(string(toolchain.ReadFile(t, filepath.Join(s.Root, "stacks.tsv")))) {
		fields := strings.Split(strings.TrimSpace(row), "\t")
		sample := perfSample{thread: fields[0], weight: number(t, fields[1])}
		for _, frame := range slices.Backward(fields[2:]) {
			function, line, _ := strings.Cut(frame, " ")
			sample.functions, sample.lines = append(sample.functions, function), append(sample.lines, line)
		}
		samples = append(samples, sample)
	}
	return samples
}

// inProgram drops the C library's frames, which start each stack.
func inProgram(path string) string {
	if start := regexp.MustCompile(`\b(main|walker|hasher)(;|$)`).FindStringIndex(path); start != nil {
		return path[start[0]:]
	}
	return ""
}

func TestFoldedAgreesWithPerf(t *testing.T) {
	s := load(t, "testdata/stacks/threads", "perf.data")
	for _, thread := range []string{"", "hasher"} {
		want, got := map[string]uint64{}, map[string]uint64{}
		for _, sample := range perfSamples(t, s) {
			if thread == "" || sample.thread == thread {
				want[strings.Join(sample.functions, ";")] += sample.weight
			}
		}
		for path, weight := range foldedWeights(t, s.Query(workspace.Query{Filter: symbolized.Filter{Thread: thread}})) {
			got[inProgram(path)] += weight
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("thread %q (-perf +hotlens):\n%s", thread, diff)
		}
	}
}

func TestPprofHasPerfsLinesThreadsAndCounts(t *testing.T) {
	s := load(t, "testdata/stacks/threads", "perf.data")
	want, got := map[string][2]int64{}, map[string][2]int64{}
	for _, sample := range perfSamples(t, s) {
		key := fmt.Sprint(sample.thread, sample.functions, sample.lines)
		want[key] = [2]int64{want[key][0] + 1, want[key][1] + int64(sample.weight)}
	}
	for _, sample := range parsed(t, s).Sample {
		var functions, lines []string
		for _, location := range slices.Backward(sample.Location) {
			for _, l := range slices.Backward(location.Line) {
				if l.Line != 0 {
					functions = append(functions, l.Function.Name)
					lines = append(lines, fmt.Sprintf("%s:%d", filepath.Base(l.Function.Filename), l.Line))
				}
			}
		}
		key := fmt.Sprint(sample.Label["thread"][0], functions, lines)
		got[key] = [2]int64{got[key][0] + sample.Value[0], got[key][1] + sample.Value[1]}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-perf +hotlens):\n%s", diff)
	}
}

func TestEachFrameLeadsToTheUsersHeaviestLine(t *testing.T) {
	s := load(t, "testdata/stacks/threads", "perf.data", "mix.h")
	byLine := map[string]map[string]uint64{}
	for _, sample := range perfSamples(t, s) {
		var own string
		for i, line := range sample.lines {
			if strings.HasPrefix(line, "app.c") {
				own = line
			}
			path := strings.Join(sample.functions[:i+1], ";")
			if byLine[path] == nil {
				byLine[path] = map[string]uint64{}
			}
			byLine[path][own] += sample.weight
		}
	}

	g := NewFlameGraph(t.Context(), s)
	var names []string
	for i, depth := range g.Frames.Depth {
		f := g.Functions[g.Frames.Function[i]]
		names = append(names[:depth], f.Name)
		path := inProgram(strings.Join(names, ";"))
		if path == "" {
			if g.Frames.Line[i] != -1 {
				t.Errorf("%v leads to a line", names)
			}
			continue
		}
		var total uint64
		for _, weight := range byLine[path] {
			total += weight
		}
		heaviest, label := slices.Max(slices.Collect(maps.Values(byLine[path]))), g.Lines[g.Frames.Line[i]].Label
		if g.Frames.Weight[i] != total || g.Frames.LineWeight[i] != heaviest || byLine[path][label] != heaviest {
			t.Errorf("%s weighs %d, with %d on %s; perf has %v", path, g.Frames.Weight[i], g.Frames.LineWeight[i], label, byLine[path])
		}
		if library := f.Name == "mix" || f.Name == "rotate"; f.Own == library || (g.Frames.Flags[i] == flagInlined) != (library || f.Name == "checksum") {
			t.Errorf("%s: own is %v, and the flags are %d", path, f.Own, g.Frames.Flags[i])
		}
		delete(byLine, path)
	}
	if len(byLine) > 0 || g.Truncated {
		t.Errorf("the graph lacks %v", byLine)
	}
	if cut := newFlameGraph(t.Context(), s, 3); !cut.Truncated || len(cut.Frames.Depth) != 4 || !strings.Contains(strings.Join(cut.Notes, ""), "3 heaviest") {
		t.Errorf("a graph that was cut does not say so: %+v", cut)
	}
}

func TestNothingVanishes(t *testing.T) {
	for _, profile := range []string{"instr.fdata", "bat.yaml", "nolbr.fdata"} {
		s := load(t, "testdata/sieve/original", profile)
		s.Profile.Symbols[0].Unplaced += 5
		s.Profile.AddUnattributed(symbolized.Lost, 7)
		var inFolded, inPprof, inGraph uint64
		folded := foldedWeights(t, s)
		for _, weight := range folded {
			inFolded += weight
		}
		for _, sample := range parsed(t, s).Sample {
			inPprof += uint64(sample.Value[len(sample.Value)-1])
		}
		for _, self := range NewFlameGraph(t.Context(), s).Frames.Self[1:] {
			inGraph += self
		}
		if want := s.Heat.Total + 12; inFolded != want || inPprof != want || inGraph != want || folded["[lost]"] != 7 {
			t.Errorf("%s: the totals are %d, %d and %d, want %d; lost: %d", profile, inFolded, inPprof, inGraph, want, folded["[lost]"])
		}
	}
}

func TestLinesFollowTheHeatThroughAnEdit(t *testing.T) {
	s := load(t, "testdata/stacks/threads", "perf.data")
	s.Heat = s.Heat.Follow(func(f *heat.File) *linemap.Text {
		return linemap.New("// new\n" + strings.Replace(f.Source.String(), "descend(2, 1)", "descend(3, 1)", 1))
	})
	for _, sample := range parsed(t, s).Sample {
		thread := sample.Label["thread"][0]
		want := map[string]int64{"app": 53, "walker": 37, "hasher": 43}[thread]
		isStart := func(l *pprof.Location) bool { return l.Line[len(l.Line)-1].Line == want }
		if !slices.ContainsFunc(sample.Location, isStart) || sample.HasLabel("stale", "true") != (thread == "walker") {
			t.Fatalf("a sample with the labels %v does not start on line %d", sample.Label, want)
		}
	}
}

// The edited line has no instruction of its own: all its cost is in mix.h.
func TestNotesCountWhatAStaleLineSpendsInLibraries(t *testing.T) {
	s := load(t, "testdata/stacks/threads", "perf.data", "mix.h")
	s.Heat = s.Heat.WithCost(heat.Own).Follow(func(f *heat.File) *linemap.Text {
		return linemap.New(strings.Replace(f.Source.String(), "mix(x + i)", "mix(x - i)", 1))
	})
	const want = "85.3% was counted in another version" // the share of stacks.tsv that is on app.c:15
	if got := strings.Join(notes(s), " "); !strings.Contains(got, want) {
		t.Errorf("want %q in %q", want, got)
	}
}

func TestTitleNamesAURLWithoutItsParameters(t *testing.T) {
	s := load(t, "testdata/stacks/threads", "perf.data")
	for address, want := range map[string]string{
		"https://example.com/runs/cpu.pprof?signature=secret":                    "cpu.pprof · ",
		`pyroscope+http://localhost/?query=cpu{service_name="team/app"}&last=1h`: "team/app last=1h · ",
	} {
		if s.Profiles = []string{address}; !strings.HasPrefix(title(s), want) {
			t.Errorf("the title of %s is %q, want it to start with %q", address, title(s), want)
		}
	}
}

func TestNamesStayText(t *testing.T) {
	const name = "a;b </script><!--\n\x1b[2J"
	s := load(t, "testdata/stacks/threads", "perf.data")
	s.Profile.AddStack(symbolized.Stack{Weight: 3, Frames: []symbolized.Ref{s.Profile.AddUnresolved(symbolized.Unresolved{Symbol: name})}})
	if got := foldedWeights(t, s)[`a:b </script><!--\n\x1b[2J`]; got != 3 {
		t.Errorf("folded: the name has a weight of %d", got)
	}

	_, data, _ := strings.Cut(written(t, HTML, s), `type="application/json">`)
	data, _, _ = strings.Cut(data, "<")
	var page struct{ Graph FlameGraph }
	err := json.Unmarshal([]byte(data), &page)
	if err != nil || !slices.ContainsFunc(page.Graph.Functions, func(f function) bool { return f.FullName == `a;b </script><!--\n\x1b[2J` }) {
		t.Errorf("HTML: %v, %+v", err, page.Graph.Functions)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestWriteErrorsAreReturned(t *testing.T) {
	s := load(t, "testdata/stacks/threads", "perf.data")
	for i, write := range []func(io.Writer, *workspace.Snapshot) error{Folded, Pprof, HTML} {
		if err := write(fullDisk{}, s); !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("format %d: got %v", i, err)
		}
	}
}
