package profile_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/internal/testkit/perftest"
	"github.com/hotlens/hotlens/profile"
)

// perfsReading adds up the call chains that perf script printed, by event and stack.
func perfsReading(t *testing.T, text string) map[string]uint64 {
	weights := map[string]uint64{}
	for block := range strings.SplitSeq(text, "\n\n") {
		var key []string
		var period uint64
		for line := range strings.Lines(block) {
			words := strings.Fields(line)
			switch {
			case strings.Contains(line, "PERF_RECORD_"):
			case line[0] != '\t':
				period, _ = strconv.ParseUint(words[3], 10, 64)
				key = strings.FieldsFunc(words[4], func(r rune) bool { return r == ':' || r == '/' })[:1]
			case words[0] == "0":
			case words[len(words)-1] != "([unknown])":
				offset, err := strconv.ParseUint(words[0], 16, 64)
				if err != nil {
					t.Fatal(err)
				}
				if len(key) > 1 {
					offset--
				}
				key = append(key, fmt.Sprintf("%s#%x", strings.Trim(words[len(words)-1], "()"), offset))
			case key[len(key)-1] != "outside":
				key = append(key, "outside")
			}
		}
		if key != nil {
			weights[strings.Join(key, " ")] += period
		}
	}
	return weights
}

func TestRecordingsAgreeWithPerf(t *testing.T) {
	for _, name := range []string{"forks", "compressed", "group", "pipe"} {
		want := perfsReading(t, fixture(t, name+".txt"))
		for _, file := range []string{name + ".data", name + ".txt"} {
			p, got := read(t, fixture(t, file)), map[string]uint64{}
			for _, s := range p.Series {
				for _, sample := range s.Samples {
					key := s.Metric
					for _, id := range sample.Stack {
						place := p.Places[id]
						place.Module.BuildID = ""
						key += " " + spellPlace(place)
					}
					got[key] += sample.Weight
				}
			}
			if diff := cmp.Diff(want, got); diff != "" || len(got) == 0 {
				t.Errorf("%s (-perf +got):\n%s", file, diff)
			}
			if s := p.Series[0]; s.Metric == "cpu-clock" && s.Unit != "nanoseconds" || len(p.Warnings) > 0 {
				t.Errorf("%s: %s, with warnings %v", file, spellSeries(s), p.Warnings)
			}
		}
	}
}

func TestRecordedBuildIDs(t *testing.T) {
	_, rest, _ := strings.Cut(fixture(t, "compressed.txt"), " <")
	want := profile.Module{Path: "/tmp/demo/pie", BuildID: rest[:40]}
	for _, name := range []string{"forks.data", "compressed.data", "compressed.txt"} {
		modules := read(t, fixture(t, name)).Modules
		if !slices.ContainsFunc(modules, func(m profile.ModuleInfo) bool { return m.Module == want }) {
			t.Errorf("%s: %v is not among %v", name, want, modules)
		}
	}
}

func cycles(fields, branchType uint64) *perftest.Recording {
	return &perftest.Recording{Events: []perftest.Event{{Name: "cycles:ppp", Fields: perftest.UsualFields | fields, BranchType: branchType}}}
}

// checkContainers expects the same of the records in every container.
func checkContainers(t *testing.T, f *perftest.Recording, want string) {
	t.Helper()
	for name, content := range map[string]string{
		"file": f.File(), "pipe": f.Pipe(), "perf -z": f.Compressed(t),
		"pipe with messages": f.Pipe() + "[ perf record: Woken up 1 times to write data ]\n",
		"gzip":               gzipped(t, f.File()), "zstd": zstded(t, f.Pipe()),
	} {
		t.Run(name, func(t *testing.T) { checkDump(t, read(t, content), want) })
	}
}

func TestPerfDataFollowsProcessesThroughTime(t *testing.T) {
	f := cycles(0, 0)
	f.Sample(0, 1, 15, 0x1010, 1) // from another CPU's buffer, ahead of its mapping
	f.Sample(0, 1, 5, 0x1010, 2)
	f.Sample(0, 2, 35, 0x1820, 4) // the child keeps what the parent replaced
	f.Sample(0, 1, 35, 0x1820, 8)
	f.Sample(0, 1, 35, 0x1f00, 16)
	f.Sample(0, 2, 45, 0x1820, 32)
	f.Exec(2, 40)
	f.Mmap(1, 30, 0x1800, 0x100, 0, "/plugin.so (deleted)")
	f.Fork(2, 1, 20)
	f.Fork(1, 1, 12) // a thread
	f.Mmap(1, 10, 0x1000, 0x1000, 0x3000, "/app")
	f.Mmap(1, 10, 0x9000, 0x1000, 0, "/unused.so")
	checkContainers(t, f, `module /app 3000+1000
		module /plugin.so 0+100
		cycles samples count n=6
		sample /app#3010 1
		sample outside 34
		sample /app#3820 4
		sample /plugin.so#20 8
		sample /app#3f00 16`)
}

func TestPerfDataCallChains(t *testing.T) {
	f := cycles(perftest.HasChain, 0)
	f.Mmap(1, 1, 0x1000, 0x1000, 0, "/app")
	f.Mmap(1, 1, 0x2000, 0x1000, 0x2000, "//anon")
	f.Sample(0, 1, 2, perftest.KernelText, 1, perftest.Chain(perftest.KernelMarker, perftest.KernelText, perftest.KernelText+9, perftest.UserMarker, 0x1100, 0x1200))
	f.Sample(0, 1, 2, 0x2010, 2, perftest.Chain(perftest.UserMarker, 0x2010, 0x2020, 0x2000, 0))
	f.Sample(0, 1, 2, 0x1100, 4, perftest.Chain())
	f.Sample(0, 1, 2, perftest.KernelText, 8, perftest.Chain(perftest.UserMarker, 0x1100, 0x1200)) // --user-callchains
	f.Sample(0, 1, 2, perftest.KernelText, 16, perftest.Chain(perftest.KernelMarker, perftest.KernelText, 1<<64-640, 0x1100))
	checkContainers(t, f, `module /app 0+1000
		cycles samples count n=5
		sample kernel /app#100 /app#1ff 9
		sample jit /app#fff 2
		sample /app#100 4
		sample kernel 16`)
}

func TestPerfDataBranchStacks(t *testing.T) {
	f := cycles(perftest.HasRaw|perftest.HasBranches, perftest.AnyBranch|perftest.WithHWIndex)
	f.Mmap(1, 1, 0x1000, 0x1000, 0, "/app")
	f.Mmap(1, 1, 0x2000, 0x1000, 0x1000, "/app")
	stack := perftest.BranchStack(
		0x1030, 0x1010, 1,
		0x1030, 0x1010, 0,
		0x1008, 0x1020, 0,
		0x2010, 0x1040, 0, // the run after it goes backwards
		perftest.KernelText, 0x1050, 0, // and this one into another mapping
		0, 0, 0,
		0x1060, 0x1070, 0)
	f.Sample(0, 1, 2, 0x1010, 7, perftest.Words(perftest.Halves(4, 0)), stack[:8], perftest.Words(0), stack[8:])
	checkContainers(t, f, `module /app 0+1000 1000+1000
		executions branches count on cycles n=1
		branch /app#30 /app#10 2 1
		branch /app#8 /app#20 1 0
		branch /app#1010 /app#40 1 0
		branch kernel /app#50 1 0
		branch /app#60 /app#70 1 0
		run /app#10 /app#30 1
		run /app#20 /app#30 1
		cycles samples count n=1
		sample /app#10 7`)
}

func TestPerfDataOtherBranchStacks(t *testing.T) {
	for want, f := range map[string]*perftest.Recording{
		"warning filtered-branches\ncycles samples count n=1\nsample /app#10 1": cycles(perftest.HasBranches, perftest.OnlyCalls),
		"cycles samples count n=1\nsample /app#10 /app#100 /app#200 1":          cycles(perftest.HasBranches, perftest.CallStack),
		"warning no-callers\ncycles samples count n=1\nsample /app#10 1":        cycles(perftest.HasUserStack, 0),
	} {
		f.Mmap(1, 1, 0x1000, 0x1000, 0, "/app")
		f.Sample(0, 1, 2, 0x1010, 1, perftest.BranchStack(0x1100, 0x1000, 0, 0x1200, 0x10f0, 0))
		checkDump(t, read(t, f.File()), "module /app 0+1000\n"+want)
	}
}

func TestPerfDataEvents(t *testing.T) {
	for _, id := range []uint64{perftest.HasID | perftest.HasCPU, perftest.HasIdentifier} {
		fields := perftest.UsualFields | perftest.HasAddr | id
		f := &perftest.Recording{AttrSize: 136, Events: []perftest.Event{
			{Name: "cpu_core/cycles/P", Fields: fields},
			{Name: "cpu_atom/cycles/P", Fields: fields},
			{Name: "branches:u", Fields: fields},
			{Name: "branches:k", Fields: fields},
			{Name: "task-clock", Kind: 1, Config: 1, Period: 1000, Fields: fields &^ perftest.HasPeriod},
			{Name: "task-clock", Kind: 1, Config: 1, Fields: fields},
			{Name: "dummy:HG", Kind: 1, Config: 9, Fields: fields &^ perftest.HasPeriod},
		}}
		for i := range 6 {
			f.Sample(i, 1, 3, 0x1010, 10<<i)
		}
		f.Mmap(1, 2, 0x1000, 0x1000, 0, "/app")
		f.Add(2, 0, perftest.Words(3, 2), f.Stamp(1, 4))
		f.Add(13, 0, perftest.Words(1), f.Stamp(1, 4))
		checkContainers(t, f, `module /app 0+1000
			warning lost-samples
			cycles samples count n=2 lost=15
			sample /app#10 30
			branches:u samples count n=1 lost=80
			sample /app#10 40
			branches:k samples count n=1
			sample /app#10 80
			task-clock samples nanoseconds n=1
			sample /app#10 1000
			task-clock#2 samples nanoseconds n=1
			sample /app#10 320`)
	}
}

func TestPerfDataOfOldVersions(t *testing.T) {
	f := cycles(0, 0)
	f.AttrSize, f.Untimed = 72, true
	id := append([]byte{0xab, 0xcd}, make([]byte, 22)...)
	f.BuildIDs = perftest.Record(0, perftest.UserMode, id[4:8], id, perftest.Padded("/app"))
	f.Add(1, perftest.UserMode, perftest.Words(perftest.Halves(1, 1), 0x1000, 0x1000, 0), perftest.Padded("/app"))
	f.Add(66, 0, perftest.Words(16))
	f.Records = append(f.Records, "tracing data...."...)
	f.Sample(0, 1, 0, 0x1010, 3)
	module := "/app<abcd" + strings.Repeat("0", 36) + ">"
	checkDump(t, read(t, f.File()), "module "+module+" 0+1000\ncycles samples count n=1\nsample "+module+"#10 3")
}

func TestPerfDataThatEndsEarly(t *testing.T) {
	f := cycles(0, 0)
	f.Sample(0, 1, 1, perftest.KernelText, 3)
	f.Sample(0, 1, 1, perftest.KernelText, 4)
	for code, content := range map[string]string{"unfinished": f.Encode(false), "cut": f.Pipe()} {
		checkDump(t, read(t, content[:len(content)-5]), "warning "+code+"\ncycles samples count n=1\nsample kernel 3")
	}
}

func TestEveryCutOfPerfDataIsNamed(t *testing.T) {
	for _, name := range []string{"forks.data", "compressed.data"} {
		content := fixture(t, name)
		for size := 8; size < len(content); size += 13 {
			_, err := tryRead(t, content[:size])
			e, ok := errors.AsType[*profile.Error](err)
			if !ok || e.Format != profile.PerfData || e.Offset != int64(size) || !strings.Contains(e.Reason, "cut short") {
				t.Fatalf("%s cut at %d: %v", name, size, err)
			}
		}
	}
}

func TestPerfDataAgainstASearchOfAllMappings(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	f, want := cycles(0, 0), map[string]uint64{}
	var owners [64]string
	for time := range uint64(2000) {
		start := random.Uint64N(48)
		size, path := random.Uint64N(16), fmt.Sprint("/lib", time)
		f.Mmap(1, 2*time, 0x100+start, size, start, path)
		for i := range size {
			owners[start+i] = fmt.Sprintf("%s#%x", path, start+i)
		}
		if at := random.Uint64N(64); owners[at] != "" {
			f.Sample(0, 1, 2*time+1, 0x100+at, 1)
			want[owners[at]]++
		}
	}
	p, got := read(t, f.File()), map[string]uint64{}
	for _, s := range p.Series[0].Samples {
		got[spellPlace(p.Places[s.Stack[0]])] += s.Weight
	}
	if !maps.Equal(want, got) {
		t.Error(cmp.Diff(want, got))
	}
}

// BenchmarkPerfData reads 64 MB of samples, spread evenly over 5,000 addresses.
func BenchmarkPerfData(b *testing.B) {
	run := func(name string, field uint64, encode func(ip uint64) []byte) {
		b.Run(name, func(b *testing.B) {
			random := rand.New(rand.NewPCG(1, 2))
			f := cycles(field, perftest.AnyBranch)
			f.Mmap(1, 0, 0x400000, 1<<20, 0, "/app")
			for len(f.Records) < 4<<20 {
				ip := 0x400000 + 24*random.Uint64N(5000)
				f.Sample(0, 1, 1, ip, 1000, encode(ip))
			}
			f.Records = slices.Repeat(f.Records, 16)
			benchmarkRead(b, f.File())
		})
	}
	run("flat", 0, func(uint64) []byte { return nil })
	run("chains", perftest.HasChain, func(ip uint64) []byte {
		addresses := []uint64{perftest.UserMarker}
		for depth := range 16 {
			addresses = append(addresses, 0x400000+(ip-0x400000)>>depth)
		}
		return perftest.Chain(addresses...)
	})
	run("branches", perftest.HasBranches, func(ip uint64) []byte {
		var entries []uint64
		for age := range uint64(32) {
			entries = append(entries, ip+24*(32-age), ip+24*(32-age)+8, 0)
		}
		return perftest.BranchStack(entries...)
	})
}
