package profile_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	pprof "github.com/google/pprof/profile"

	"github.com/hotlens/hotlens/profile"
)

// randomPprof has stacks that repeat under several labels, IDs that are far apart, and lists too short to be packed.
func randomPprof(random *rand.Rand) *pprof.Profile {
	p := &pprof.Profile{SampleType: []*pprof.ValueType{{Type: "cpu", Unit: "count"}}}
	for i := range 5 {
		f := &pprof.Function{ID: uint64(i + 1), Name: fmt.Sprint("f", i), Filename: "a.c"}
		l := &pprof.Location{ID: uint64(i+1) << (40 * (i % 2)), Line: []pprof.Line{{Function: f, Line: 1}}}
		p.Function, p.Location = append(p.Function, f), append(p.Location, l)
	}
	for range 2000 {
		s := &pprof.Sample{Value: []int64{1 + random.Int64N(1<<40)}}
		for range 1 + random.IntN(4) {
			s.Location = append(s.Location, p.Location[random.IntN(len(p.Location))])
		}
		s.Label = map[string][]string{"job": []string{"a", "b", "c"}[random.IntN(4):]}
		s.NumLabel = map[string][]int64{"bytes": []int64{-1, 300}[random.IntN(3):]}
		p.Sample = append(p.Sample, s)
	}
	return p
}

func encodePprof(t *testing.T, p *pprof.Profile) string {
	var content strings.Builder
	if err := p.WriteUncompressed(&content); err != nil {
		t.Fatal(err)
	}
	return content.String()
}

func TestPprofSamplesAreThoseThatPprofWrote(t *testing.T) {
	source := randomPprof(rand.New(rand.NewPCG(1, 2)))
	want, got := map[string]uint64{}, map[string]uint64{}
	for _, s := range source.Sample {
		var words []string
		for _, l := range s.Location {
			words = append(words, l.Line[0].Function.Name)
		}
		for _, n := range s.NumLabel["bytes"] {
			words = append(words, fmt.Sprint("bytes=", n))
		}
		for _, job := range s.Label["job"] {
			words = append(words, "job="+job)
		}
		want[strings.Join(words, " ")] += uint64(s.Value[0])
	}
	p := read(t, encodePprof(t, source))
	for _, o := range p.Series[0].Observations {
		var words []string
		for _, id := range p.Series[0].Samples[o.Sample].Stack {
			words = append(words, p.Places[id].Symbol)
		}
		for _, l := range p.Labels[o.Labels] {
			words = append(words, l.Key+"="+l.Value)
		}
		got[strings.Join(words, " ")] = o.Weight // each comes once
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-pprof +got):\n%s", diff)
	}
}

func TestPprofWithDamagedSampleIsRefused(t *testing.T) {
	sound := encodePprof(t, randomPprof(rand.New(rand.NewPCG(1, 2))))
	for reason, sample := range map[string][]byte{
		"location 99":          {1 << 3, 99, 2 << 3, 1},
		"2 values for 1 types": {2 << 3, 1, 2 << 3, 1},
		"ends too early":       {1<<3 | 2, 1, 0x80},
		"names a string":       {2 << 3, 1, 3<<3 | 2, 4, 1 << 3, 99, 2 << 3, 1},
	} {
		content := sound + string(slices.Concat([]byte{2<<3 | 2, byte(len(sample))}, sample))
		if _, err := pprof.ParseData([]byte(content)); err == nil {
			t.Errorf("%s: pprof accepts it", reason)
		}
		if _, err := profile.Read(t.Context(), strings.NewReader(content), int64(len(content))); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("want an error with %q, got %v", reason, err)
		}
	}
}
