package workspace

import (
	"bytes"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	pprof "github.com/google/pprof/profile"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/internal/workspace/config"
)

// A run is a made-up profile of a Go program. It has the number of samples of
// each stack, which is spelled "function:line function:line", innermost first.
type run struct {
	samples map[string]int
	sizes   map[string]int // of the objects that each stack allocates; nil for a CPU profile
	elapsed time.Duration
}

const cpuPeriod, heapPeriod = 10 * time.Millisecond, 512 << 10

func (r run) profile(source string) *pprof.Profile {
	p := &pprof.Profile{
		SampleType:    []*pprof.ValueType{{Type: "samples", Unit: "count"}, {Type: "cpu", Unit: "nanoseconds"}},
		DurationNanos: int64(r.elapsed),
	}
	if r.sizes != nil {
		p.SampleType = []*pprof.ValueType{{Type: "alloc_objects", Unit: "count"}, {Type: "alloc_space", Unit: "bytes"}}
		p.PeriodType, p.Period = &pprof.ValueType{Type: "space", Unit: "bytes"}, heapPeriod
	}
	for stack, n := range r.samples {
		sample := &pprof.Sample{Value: []int64{int64(n), int64(n) * int64(cpuPeriod)}}
		if size := float64(r.sizes[stack]); size > 0 { // as the runtime scales its samples
			objects := float64(n) / (1 - math.Exp(-size/heapPeriod))
			sample.Value = []int64{int64(objects), int64(objects * size)}
		}
		for frame := range strings.FieldsSeq(stack) {
			name, number, _ := strings.Cut(frame, ":")
			line, _ := strconv.ParseInt(number, 10, 64)
			id := uint64(len(p.Location) + 1)
			f := &pprof.Function{ID: id, Name: name, Filename: source, StartLine: line - line%10}
			if !strings.HasPrefix(name, "main.") {
				f.Filename = "/absent/library.go"
			}
			location := &pprof.Location{ID: id, Line: []pprof.Line{{Function: f, Line: line}}}
			p.Function, p.Location, sample.Location = append(p.Function, f), append(p.Location, location), append(sample.Location, location)
		}
		p.Sample = append(p.Sample, sample)
	}
	return p
}

// A lab is a folder with a source file, in which runs are compared.
type lab struct {
	*testing.T
	root  string
	clock time.Time
}

func newLab(t *testing.T) *lab {
	l := &lab{t, t.TempDir(), time.Now().Add(-time.Hour)}
	l.write("main.go", []byte(strings.Repeat("work()\n", 100)))
	return l
}

func (l *lab) write(name string, content []byte) {
	path := filepath.Join(l.root, name)
	toolchain.WriteFile(l, path, content)
	l.clock = l.clock.Add(time.Second)
	if err := os.Chtimes(path, l.clock, l.clock); err != nil {
		l.Fatal(err)
	}
}

func (l *lab) save(name string, r run) string {
	var content bytes.Buffer
	if err := r.profile(filepath.Join(l.root, "main.go")).WriteUncompressed(&content); err != nil {
		l.Fatal(err)
	}
	l.write(name, content.Bytes())
	return name
}

func (l *lab) compare(metric string, before, after []run) *Snapshot {
	r := Request{Root: l.root, CountsOnly: true, Settings: config.Settings{Metric: metric}}
	for i, each := range before {
		r.BaseProfiles = append(r.BaseProfiles, l.save(fmt.Sprint("before", i), each))
	}
	for i, each := range after {
		r.Settings.Profiles = append(r.Settings.Profiles, l.save(fmt.Sprint("after", i), each))
	}
	s := Load(l.Context(), r, nil)
	if s.Failure != nil {
		l.Fatal(s.Failure)
	}
	return s
}

// verdicts lists the changes of a heat as diff does.
func verdicts(h *heat.Heat) (list []string) {
	add := func(name any, base *heat.Base) {
		if c := h.Change(base); c.Unsure {
			list = append(list, fmt.Sprint(name, " maybe"))
		} else {
			list = append(list, fmt.Sprint(name, " ", c.Trend))
		}
	}
	for _, l := range h.ChangedLines() {
		add(l.Line, l.Base)
	}
	for _, f := range h.ChangedFunctions() {
		add(f.Name, f.Base)
	}
	return list
}

func TestComparisons(t *testing.T) {
	type stacks = map[string]int
	const benchmark = " testing.(*B).runN:11"
	sizes := stacks{"main.f:11" + benchmark: 4096, "main.f:12" + benchmark: 4096}
	for _, c := range []struct {
		name          string
		cost          heat.Cost
		before, after run
		want          []string
		warning       string
	}{{
		name:   "a library call became cheaper",
		before: run{samples: stacks{"sort.Slice:11 main.f:11": 900, "main.g:21": 500}},
		after:  run{samples: stacks{"sort.Ints:21 main.f:11": 300, "main.g:21": 500}},
		want:   []string{"11 better", "main.f better"},
	}, {
		name: "a call of the user's became cheaper", cost: heat.Inclusive,
		before: run{samples: stacks{"main.g:21 main.f:11": 900, "main.g:21 main.h:31": 500}},
		after:  run{samples: stacks{"main.g:21 main.f:11": 50, "main.g:21 main.h:31": 500}},
		want:   []string{"11 better", "21 better", "main.f better", "main.g better"},
	}, {
		name:   "a call is gone",
		before: run{samples: stacks{"sort.Ints:21 main.f:11": 500, "main.g:21": 500}},
		after:  run{samples: stacks{"main.g:21": 500}},
		want:   []string{"11 better", "main.f better"},
	}, {
		name:   "a loop became a range over a function",
		before: run{samples: stacks{"main.f:12": 900}},
		after:  run{samples: stacks{"main.f-range1:12 maps.Keys.func1:11 main.f:11": 900}},
	}, {
		name: "closures were numbered anew", cost: heat.Self,
		before: run{samples: stacks{"main.f.func1:21 main.f:11": 900, "main.f.func2:31 main.f:12": 100}},
		after:  run{samples: stacks{"main.f.func2:21 main.f:11": 900, "main.main.f.func3:31 main.f:12": 100}},
	}, {
		name:   "a closure became cheaper",
		before: run{samples: stacks{"main.f.func1:21 main.f:11": 900, "main.g:31": 900}},
		after:  run{samples: stacks{"main.f.func1:21 main.f:11": 300, "main.g:31": 900}},
		want:   []string{"21 better", "main.f better"},
	}, {
		name:    "a faster benchmark fills the same time",
		before:  run{samples: stacks{"main.f:11" + benchmark: 950, "main.f:12" + benchmark: 50}},
		after:   run{samples: stacks{"main.f:11" + benchmark: 400, "main.f:12" + benchmark: 600}},
		want:    []string{"11 better", "12 maybe"},
		warning: codeWorkDiffers,
	}, {
		name:    "a faster benchmark allocates more often",
		before:  run{samples: stacks{"main.f:11" + benchmark: 100}, sizes: sizes},
		after:   run{samples: stacks{"main.f:11" + benchmark: 800}, sizes: sizes},
		want:    []string{"11 maybe", "main.f maybe"},
		warning: codeWorkDiffers,
	}, {
		name:   "a benchmark with fixed iterations allocates more on one line",
		before: run{samples: stacks{"main.f:11" + benchmark: 100, "main.f:12" + benchmark: 100}, sizes: sizes},
		after:  run{samples: stacks{"main.f:11" + benchmark: 800, "main.f:12" + benchmark: 100}, sizes: sizes},
		want:   []string{"11 worse", "main.f worse"},
	}, {
		name:   "the same, with a hundred gigabytes on each line",
		before: run{samples: stacks{"main.f:11" + benchmark: 20_000, "main.f:12" + benchmark: 200_000}, sizes: sizes},
		after:  run{samples: stacks{"main.f:11" + benchmark: 200_000, "main.f:12" + benchmark: 200_800}, sizes: sizes},
		want:   []string{"11 worse", "main.f worse"},
	}, {
		name:   "a benchmark with fixed iterations got slower",
		before: run{samples: stacks{"main.f:11" + benchmark: 500}},
		after:  run{samples: stacks{"main.f:11" + benchmark: 1000}},
		want:   []string{"11 worse", "main.f worse"},
	}, {
		name:    "the input is three times as large",
		before:  run{samples: stacks{"main.f:11": 300, "main.f:12": 200, "main.g:21": 100}},
		after:   run{samples: stacks{"main.f:11": 900, "main.f:12": 600, "main.g:21": 300}},
		want:    []string{"11 worse", "12 worse", "21 worse", "main.f worse", "main.g worse"},
		warning: codeWorkDiffers,
	}, {
		name:    "the machine was busy",
		before:  run{samples: stacks{"main.f:11": 3000, "main.f:12": 2000, "main.g:21": 1500}},
		after:   run{samples: stacks{"main.f:11": 4200, "main.f:12": 2800, "main.g:21": 2100}},
		want:    []string{"11 maybe", "12 maybe", "21 maybe", "main.f maybe", "main.g maybe"},
		warning: codeWorkDiffers,
	}, {
		name:   "a busy machine slowed one kind of code alone",
		before: run{samples: stacks{"main.f:11": 575, "main.g:21": 907}},
		after:  run{samples: stacks{"main.f:11": 641, "main.g:21": 1672}},
		want:   []string{"21 maybe", "main.g maybe"},
	}, {
		name:   "the same, and the other lines give no sign of it",
		before: run{samples: stacks{"main.f:11": 3000, "main.f:12": 3000, "main.g:21": 1600}},
		after:  run{samples: stacks{"main.f:11": 3000, "main.f:12": 3000, "main.g:21": 900}},
		want:   []string{"21 maybe", "main.g maybe"},
	}, {
		name:   "allocations do not depend on the machine's speed",
		before: run{samples: stacks{"main.f:11": 1600, "main.g:21": 3000}, sizes: stacks{"main.f:11": 64, "main.g:21": 64}},
		after:  run{samples: stacks{"main.f:11": 900, "main.g:21": 3000}, sizes: stacks{"main.f:11": 64, "main.g:21": 64}},
		want:   []string{"11 better", "main.f better"},
	}, {
		name:    "less CPU and more waiting",
		before:  run{samples: stacks{"main.f:11": 1000}, elapsed: 10 * time.Second},
		after:   run{samples: stacks{"main.f:11": 500}, elapsed: time.Minute},
		want:    []string{"11 better", "main.f better"},
		warning: codeWaitsMore,
	}} {
		t.Run(c.name, func(t *testing.T) {
			s := newLab(t).compare("", []run{c.before}, []run{c.after}).Query(Query{Cost: c.cost})
			if diff := cmp.Diff(c.want, verdicts(s.Heat)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			warning := ""
			for _, w := range s.Warnings {
				if isAboutComparison(w) {
					warning += w.Code
				}
			}
			if warning != c.warning {
				t.Errorf("the warning is %q, want %q", warning, c.warning)
			}
		})
	}
}

func TestTotalOfOneRunHasTheVerdictOfItsLines(t *testing.T) {
	cpu := func(f, g int) []run { return []run{{samples: map[string]int{"main.f:11": f, "main.g:21": g}}} }
	if total := newLab(t).compare("", cpu(400, 600), cpu(20, 600)).Heat.Comparison.Total; total.Trend != heat.Better {
		t.Errorf("with a plain gain on one line: %+v", total)
	}
	if total := newLab(t).compare("", cpu(400, 600), cpu(400, 350)).Heat.Comparison.Total; total.IsReal() || !total.NeedsRuns {
		t.Errorf("with a change that the machine can explain: %+v", total)
	}
}

func TestSidesAreComparedByTheMeanOfARun(t *testing.T) {
	runs := func(samples ...int) (list []run) {
		for _, n := range samples {
			list = append(list, run{samples: map[string]int{"main.f:11": n}})
		}
		return list
	}
	h := newLab(t).compare("samples", runs(990, 1000, 1010), runs(1001)).Heat
	base := h.RankedLines(1)[0].Base
	if want := (heat.Change{Before: 1000, After: 1001, Trend: heat.Same}); h.Change(base) != want || base.Weight != 3000 || h.Comparison.BaseRuns != 3 {
		t.Errorf("got %+v of %d runs, want %+v and a sum of 3000", base, h.Comparison.BaseRuns, want)
	}
	// The means differ by 30% in both.
	if got := verdicts(newLab(t).compare("", runs(990, 1000, 1010), runs(690, 700, 710)).Heat); len(got) != 2 {
		t.Errorf("steady runs give %q", got)
	}
	if got := verdicts(newLab(t).compare("", runs(500, 1000, 1500), runs(300, 700, 1100)).Heat); len(got) != 0 {
		t.Errorf("unsteady runs give %q", got)
	}
}

var comparisons = flag.Int("comparisons", 20, "how many of each kind TestNoiseIsToldFromGains makes")

// The program has a hot line, with 40% of the samples, and 30 others. The gain is a fifth of the hot line.
func TestNoiseIsToldFromGains(t *testing.T) {
	for _, c := range []struct {
		name, metric    string
		samples         float64 // in a run
		machine, spread float64 // how much the speed of a run varies, and that of each line
	}{
		{"steady machine", "cpu", 1000, 0.01, 0.01},
		{"busy machine", "cpu", 4000, 0.08, 0.02},
		{"bytes", "alloc_space", 1000, 0, 0},
		{"objects", "alloc_objects", 1000, 0, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			lab, random := newLab(t), rand.New(rand.NewPCG(1, 2))
			record := func(gain float64) (runs []run) {
				for range 5 {
					r, speed := run{samples: map[string]int{}, sizes: map[string]int{}}, math.Exp(c.machine*random.NormFloat64())
					var stacks []string
					var ends []float64 // of each line's part of the run, in samples
					length := 0.0
					for i := range 31 {
						share, size := 0.4*(1-gain), 16
						if i > 0 {
							share, size = 0.15/float64(i), 16<<(i%12)
						}
						function := (i + 8) / 9
						stacks = append(stacks, fmt.Sprintf("main.f%d:%d", function, 10*(function+1)+(i+8)%9+1))
						length += c.samples * share * speed * math.Exp(c.spread*random.NormFloat64())
						ends, r.sizes[stacks[i]] = append(ends, length), size
					}
					// A clock takes a set number of samples, and a heap profiler a random one.
					taken := poisson(random, length)
					if c.metric == "cpu" {
						taken, r.sizes = int(length), nil
					}
					for range taken {
						i, _ := slices.BinarySearch(ends, length*random.Float64())
						r.samples[stacks[i]]++
					}
					runs = append(runs, r)
				}
				return runs
			}
			alarms, found := 0, 0
			for range *comparisons {
				base := record(0)
				for _, verdict := range verdicts(lab.compare(c.metric, base, record(0)).Heat) {
					if !strings.HasSuffix(verdict, "maybe") {
						alarms++
					}
				}
				if slices.Contains(verdicts(lab.compare(c.metric, base, record(0.2)).Heat), "19 better") {
					found++
				}
			}
			t.Logf("%d false verdicts and %d gains found, in %d comparisons each", alarms, found, *comparisons)
			if 20*alarms > *comparisons || 20*found < 19**comparisons {
				t.Error("want at most one false verdict in twenty, and nineteen gains found")
			}
		})
	}
}

// poisson counts the events of a random process that has some mean number of them.
func poisson(random *rand.Rand, mean float64) (n int) {
	for at := random.ExpFloat64(); at < mean; at += random.ExpFloat64() {
		n++
	}
	return n
}

func TestBaselineIsFound(t *testing.T) {
	l := newLab(t)
	cpu := func(n int) run { return run{samples: map[string]int{"main.f:11": n}} }
	expect := func(want ...string) {
		t.Helper()
		s := Load(t.Context(), Request{Root: l.root, CacheDir: t.TempDir(), FindBaseline: true}, nil)
		var got []string
		for _, path := range slices.Concat(s.Baseline, s.Profiles) {
			got = append(got, filepath.Base(path))
		}
		if s.Failure != nil {
			got = []string{s.Failure.Code}
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	l.save("first.pprof", cpu(1))
	expect(codeNoBaseline)
	l.save("heap.pprof", run{samples: cpu(2).samples, sizes: map[string]int{"main.f:11": 64}})
	l.save("copy.pprof", cpu(3))
	l.save("second.pprof", cpu(3))
	expect("first.pprof", "second.pprof")
	l.save("cpu.pprof.old", cpu(4))
	l.save("other.pprof", cpu(5))
	l.save("cpu.pprof", cpu(6))
	expect("cpu.pprof.old", "cpu.pprof")
}
