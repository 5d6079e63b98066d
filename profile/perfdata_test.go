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

func cycles(fields, branchType uint64) *perfFile {
	return &perfFile{events: []perfEvent{{name: "cycles:ppp", fields: usualFields | fields, branchType: branchType}}}
}

// checkContainers expects the same of the records in every container.
func checkContainers(t *testing.T, f *perfFile, want string) {
	t.Helper()
	for name, content := range map[string]string{
		"file": f.file(), "pipe": f.pipe(), "perf -z": f.compressed(t),
		"pipe with messages": f.pipe() + "[ perf record: Woken up 1 times to write data ]\n",
		"gzip":               gzipped(t, f.file()), "zstd": zstded(t, f.pipe()),
	} {
		t.Run(name, func(t *testing.T) { checkDump(t, read(t, content), want) })
	}
}

func TestPerfDataFollowsProcessesThroughTime(t *testing.T) {
	f := cycles(0, 0)
	f.sample(0, 1, 15, 0x1010, 1) // from another CPU's buffer, ahead of its mapping
	f.sample(0, 1, 5, 0x1010, 2)
	f.sample(0, 2, 35, 0x1820, 4) // the child keeps what the parent replaced
	f.sample(0, 1, 35, 0x1820, 8)
	f.sample(0, 1, 35, 0x1f00, 16)
	f.sample(0, 2, 45, 0x1820, 32)
	f.exec(2, 40)
	f.mmap(1, 30, 0x1800, 0x100, 0, "/plugin.so (deleted)")
	f.fork(2, 1, 20)
	f.fork(1, 1, 12) // a thread
	f.mmap(1, 10, 0x1000, 0x1000, 0x3000, "/app")
	f.mmap(1, 10, 0x9000, 0x1000, 0, "/unused.so")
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
	f := cycles(hasChain, 0)
	f.mmap(1, 1, 0x1000, 0x1000, 0, "/app")
	f.mmap(1, 1, 0x2000, 0x1000, 0x2000, "//anon")
	f.sample(0, 1, 2, kernelText, 1, chain(kernelMarker, kernelText, kernelText+9, userMarker, 0x1100, 0x1200))
	f.sample(0, 1, 2, 0x2010, 2, chain(userMarker, 0x2010, 0x2020, 0x2000, 0))
	f.sample(0, 1, 2, 0x1100, 4, chain())
	f.sample(0, 1, 2, kernelText, 8, chain(userMarker, 0x1100, 0x1200)) // --user-callchains
	f.sample(0, 1, 2, kernelText, 16, chain(kernelMarker, kernelText, 1<<64-640, 0x1100))
	checkContainers(t, f, `module /app 0+1000
		cycles samples count n=5
		sample kernel /app#100 /app#1ff 9
		sample jit /app#fff 2
		sample /app#100 4
		sample kernel 16`)
}

func TestPerfDataBranchStacks(t *testing.T) {
	f := cycles(hasRaw|hasBranches, anyBranch|withHWIndex)
	f.mmap(1, 1, 0x1000, 0x1000, 0, "/app")
	f.mmap(1, 1, 0x2000, 0x1000, 0x1000, "/app")
	stack := branchStack(
		0x1030, 0x1010, 1,
		0x1030, 0x1010, 0,
		0x1008, 0x1020, 0,
		0x2010, 0x1040, 0, // the run after it goes backwards
		kernelText, 0x1050, 0, // and this one into another mapping
		0, 0, 0,
		0x1060, 0x1070, 0)
	f.sample(0, 1, 2, 0x1010, 7, words(halves(4, 0)), stack[:8], words(0), stack[8:])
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
	for want, f := range map[string]*perfFile{
		"warning filtered-branches\ncycles samples count n=1\nsample /app#10 1": cycles(hasBranches, onlyCalls),
		"cycles samples count n=1\nsample /app#10 /app#100 /app#200 1":          cycles(hasBranches, callStack),
		"warning no-callers\ncycles samples count n=1\nsample /app#10 1":        cycles(hasUserStack, 0),
	} {
		f.mmap(1, 1, 0x1000, 0x1000, 0, "/app")
		f.sample(0, 1, 2, 0x1010, 1, branchStack(0x1100, 0x1000, 0, 0x1200, 0x10f0, 0))
		checkDump(t, read(t, f.file()), "module /app 0+1000\n"+want)
	}
}

func TestPerfDataEvents(t *testing.T) {
	for _, id := range []uint64{hasID | hasCPU, hasIdentifier} {
		fields := usualFields | hasAddr | id
		f := &perfFile{attrSize: 136, events: []perfEvent{
			{name: "cpu_core/cycles/P", fields: fields},
			{name: "cpu_atom/cycles/P", fields: fields},
			{name: "branches:u", fields: fields},
			{name: "branches:k", fields: fields},
			{name: "task-clock", kind: 1, config: 1, period: 1000, fields: fields &^ hasPeriod},
			{name: "task-clock", kind: 1, config: 1, fields: fields},
			{name: "dummy:HG", kind: 1, config: 9, fields: fields &^ hasPeriod},
		}}
		for i := range 6 {
			f.sample(i, 1, 3, 0x1010, 10<<i)
		}
		f.mmap(1, 2, 0x1000, 0x1000, 0, "/app")
		f.add(2, 0, words(3, 2), f.stamp(1, 4))
		f.add(13, 0, words(1), f.stamp(1, 4))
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
	f.attrSize, f.untimed = 72, true
	id := append([]byte{0xab, 0xcd}, make([]byte, 22)...)
	f.buildIDs = record(0, userMode, id[4:8], id, padded("/app"))
	f.add(1, userMode, words(halves(1, 1), 0x1000, 0x1000, 0), padded("/app"))
	f.add(66, 0, words(16))
	f.records = append(f.records, "tracing data...."...)
	f.sample(0, 1, 0, 0x1010, 3)
	module := "/app<abcd" + strings.Repeat("0", 36) + ">"
	checkDump(t, read(t, f.file()), "module "+module+" 0+1000\ncycles samples count n=1\nsample "+module+"#10 3")
}

func TestPerfDataThatEndsEarly(t *testing.T) {
	f := cycles(0, 0)
	f.sample(0, 1, 1, kernelText, 3)
	f.sample(0, 1, 1, kernelText, 4)
	for code, content := range map[string]string{"unfinished": f.encode(false), "cut": f.pipe()} {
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
		f.mmap(1, 2*time, 0x100+start, size, start, path)
		for i := range size {
			owners[start+i] = fmt.Sprintf("%s#%x", path, start+i)
		}
		if at := random.Uint64N(64); owners[at] != "" {
			f.sample(0, 1, 2*time+1, 0x100+at, 1)
			want[owners[at]]++
		}
	}
	p, got := read(t, f.file()), map[string]uint64{}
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
			f := cycles(field, anyBranch)
			f.mmap(1, 0, 0x400000, 1<<20, 0, "/app")
			for len(f.records) < 4<<20 {
				ip := 0x400000 + 24*random.Uint64N(5000)
				f.sample(0, 1, 1, ip, 1000, encode(ip))
			}
			f.records = slices.Repeat(f.records, 16)
			benchmarkRead(b, f.file())
		})
	}
	run("flat", 0, func(uint64) []byte { return nil })
	run("chains", hasChain, func(ip uint64) []byte {
		addresses := []uint64{userMarker}
		for depth := range 16 {
			addresses = append(addresses, 0x400000+(ip-0x400000)>>depth)
		}
		return chain(addresses...)
	})
	run("branches", hasBranches, func(ip uint64) []byte {
		var entries []uint64
		for age := range uint64(32) {
			entries = append(entries, ip+24*(32-age), ip+24*(32-age)+8, 0)
		}
		return branchStack(entries...)
	})
}
