package profile_test

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	pprof "github.com/google/pprof/profile"

	"github.com/hotlens/hotlens/internal/testkit/perftest"
)

func TestGoProfileAgreesWithPprof(t *testing.T) {
	type weights struct{ Flat, Cumulative uint64 }
	want := map[string]weights{}
	for _, line := range strings.Split(strings.TrimSpace(fixture(t, "cpu.top")), "\n")[1:] {
		words := strings.Fields(line)
		flat, _ := strconv.ParseUint(strings.TrimSuffix(words[0], "ns"), 10, 64)
		cumulative, _ := strconv.ParseUint(strings.TrimSuffix(words[3], "ns"), 10, 64)
		want[fmt.Sprintf("%s(%s)", words[5], words[6])] = weights{flat, cumulative}
	}
	p, got := read(t, fixture(t, "cpu.pprof")), map[string]weights{}
	for _, s := range p.Series[0].Samples {
		for depth, id := range s.Stack {
			w := got[spellPlace(p.Places[id])]
			if w.Cumulative += s.Weight; depth == 0 {
				w.Flat += s.Weight
			}
			got[spellPlace(p.Places[id])] = w
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-pprof +got):\n%s", diff)
	}
	if s := p.Series[0]; s.Metric != "cpu" || s.Unit != "nanoseconds" {
		t.Errorf("the first series is %s", spellSeries(s))
	}
}

func TestPprofLocationsAndValues(t *testing.T) {
	app := &pprof.Mapping{ID: 1, Start: 0x5000, Limit: 0x6000, Offset: 0x1000, File: "/app", BuildID: "ab"}
	named := &pprof.Function{ID: 1, Name: "f"}
	inlined := &pprof.Function{ID: 2, Name: "g()", SystemName: "_Z1gv", Filename: "g.h"}
	at := []*pprof.Location{
		{ID: 1, Mapping: app, Address: 0x5010},
		{ID: 2, Mapping: app, Address: 0x5020, Line: []pprof.Line{{Function: named}}},
		{ID: 3, Mapping: app, Address: 0x5030, Line: []pprof.Line{{Function: inlined, Line: 3}, {Function: inlined, Line: 9}}},
		{ID: 4, Address: perftest.KernelText},
		{ID: 5, Address: 0x401000},
	}
	var content strings.Builder
	err := (&pprof.Profile{
		SampleType:        []*pprof.ValueType{{Type: "objects", Unit: "count"}, {Type: "space", Unit: "bytes"}, {Type: "idle", Unit: "count"}},
		DefaultSampleType: "space",
		Mapping:           []*pprof.Mapping{app}, Function: []*pprof.Function{named, inlined}, Location: at,
		Sample: []*pprof.Sample{
			{Location: at[:3], Value: []int64{1, 100, 0}},
			{Location: at[:3], Value: []int64{1, -30, 0}},
			{Location: at[3:], Value: []int64{4, -5, 0}},
			{Value: []int64{0, 8, 0}},
		},
	}).WriteUncompressed(&content)
	if err != nil {
		t.Fatal(err)
	}
	checkDump(t, read(t, content.String()), `module /app<ab> 1000+1000
		warning negative-values
		space samples bytes
		sample /app<ab>#1010 /app<ab>#1020 _Z1gv(g.h:3) _Z1gv(g.h:9) 70
		sample outside 8
		objects samples count
		sample /app<ab>#1010 /app<ab>#1020 _Z1gv(g.h:3) _Z1gv(g.h:9) 2
		sample kernel @401000 4`)
}

func TestGperftoolsProfile(t *testing.T) {
	content := string(perftest.Words(0, 3, 0, 10_000, 0, 5, 2, 0x555555555010, 0x555555555021, 5, 2, 0x555555555010, 0x555555555031, 0, 1, 0)) +
		"555555555000-555555556000 r-xp 00001000 00:00 1 /app\n"
	checkDump(t, read(t, content), `module /app 1000+1000
		cpu samples nanoseconds n=10
		sample /app#1010 /app#1020 50000000
		sample /app#1010 /app#1030 50000000
		samples samples count n=10
		sample /app#1010 /app#1020 5
		sample /app#1010 /app#1030 5`)
}

// sourcePprof writes a CPU profile. Each sample is its value and its functions, innermost first.
func sourcePprof(t *testing.T, edit func(*pprof.Profile), samples map[string]int64) string {
	p := &pprof.Profile{SampleType: []*pprof.ValueType{{Type: "cpu", Unit: "count"}}}
	locations := map[string]*pprof.Location{}
	for _, stack := range slices.Sorted(maps.Keys(samples)) {
		sample := &pprof.Sample{Value: []int64{samples[stack]}}
		for name := range strings.FieldsSeq(stack) {
			if locations[name] == nil {
				f := &pprof.Function{ID: uint64(len(locations) + 1), Name: name, Filename: "a.c"}
				locations[name] = &pprof.Location{ID: f.ID, Line: []pprof.Line{{Function: f, Line: 1}}}
				p.Function, p.Location = append(p.Function, f), append(p.Location, locations[name])
			}
			sample.Location = append(sample.Location, locations[name])
		}
		p.Sample = append(p.Sample, sample)
	}
	edit(p)
	return encodePprof(t, p)
}

func TestPprofLossesCancelGainsThroughOtherCallers(t *testing.T) {
	content := sourcePprof(t, func(*pprof.Profile) {}, map[string]int64{"shrank a": 1, "shrank b": -3, "grew a": 5, "grew b": -2})
	checkDump(t, read(t, content), "warning negative-values\ncpu samples count\nsample grew(a.c:1) a(a.c:1) 3")
}

func TestPprofDropsTheFramesThatItAsksTo(t *testing.T) {
	content := sourcePprof(t, func(p *pprof.Profile) { p.DropFrames, p.KeepFrames = "m?alloc.*", "allocate" },
		map[string]int64{"sbrk malloc work": 1, "allocate work": 2})
	checkDump(t, read(t, content), "cpu samples count\nsample allocate(a.c:1) work(a.c:1) 2\nsample work(a.c:1) 1")
}
