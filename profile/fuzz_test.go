package profile_test

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/perftest"
	"github.com/hotlens/hotlens/profile"
)

// checkAnyContent holds for all input: there is a sound profile, or an Error with a cure.
func checkAnyContent(t *testing.T, content string) {
	p, err := tryRead(t, content)
	if e, ok := errors.AsType[*profile.Error](err); err != nil && (!ok || e.Cure == "") {
		t.Fatalf("%q: %#v", content, err)
	}
	if err == nil {
		checkSound(t, p)
	}
	entries := profile.Outline(content)
	if e, ok := profile.EntryAt(content, len(content)/2); ok {
		entries = append(entries, e)
	}
	for _, e := range entries {
		if e.Start < 0 || e.Start > e.End || e.End > len(content) {
			t.Fatalf("%q has the entry %+v", content, e)
		}
	}
}

func checkSound(t *testing.T, p *profile.Profile) {
	dump(p) // looks up every place of every record
	if len(p.Series) == 0 || p.Lines != nil && len(p.Lines) != len(p.Places) {
		t.Fatalf("%d series, %d lines for %d places", len(p.Series), len(p.Lines), len(p.Places))
	}
	for _, s := range p.Series {
		for _, run := range s.Runs {
			if first, last := p.Places[run.First], p.Places[run.Last]; first.Kind != last.Kind || first.Module != last.Module || first.Offset > last.Offset {
				t.Fatalf("a run from %v to %v", first, last)
			}
		}
		for _, sample := range s.Samples {
			if len(sample.Stack) == 0 {
				t.Fatal("a sample has no stack")
			}
		}
	}
}

func TestCutAndCorruptedFiles(t *testing.T) {
	for name := range allFixtures() {
		random := rand.New(rand.NewPCG(1, 2))
		content := plainFixture(t, name)
		for range 100 {
			checkAnyContent(t, content[:random.IntN(len(content))])
			damaged := []byte(content)
			for range 3 {
				damaged[random.IntN(1+random.IntN(len(damaged)))] = byte(random.Uint32())
			}
			checkAnyContent(t, string(damaged))
		}
	}
}

func fuzzFormat(f *testing.F, format profile.Format) {
	for name, its := range allFixtures() {
		if its == format {
			f.Add(plainFixture(f, name))
			f.Add(fixture(f, name))
		}
	}
	f.Fuzz(checkAnyContent)
}

func FuzzFdata(f *testing.F)         { fuzzFormat(f, profile.Fdata) }
func FuzzPreAggregated(f *testing.F) { fuzzFormat(f, profile.PreAggregated) }
func FuzzYAML(f *testing.F)          { fuzzFormat(f, profile.BoltYAML) }
func FuzzPprof(f *testing.F)         { fuzzFormat(f, profile.Pprof) }

func FuzzSampleProfile(f *testing.F) { fuzzFormat(f, profile.SampleProfile) }

func FuzzPerfScript(f *testing.F) {
	f.Add(chainsText)
	f.Add(strings.ReplaceAll(chainsText, "0/", "0(/app+0x10)/"))
	fuzzFormat(f, profile.PerfScript)
}

func FuzzPerfData(f *testing.F) {
	file := cycles(perftest.HasChain|perftest.HasBranches, perftest.AnyBranch)
	file.Mmap(1, 1, 0x1000, 0x1000, 0, "/app")
	file.Sample(0, 1, 2, 0x1010, 1, perftest.Chain(0x1010, 0x1020), perftest.BranchStack(0x1030, 0x1010, 0, 0x1030, 0x1010, 0))
	f.Add(file.Pipe())
	f.Add(file.Compressed(f))
	fuzzFormat(f, profile.PerfData)
}
