//go:build tools

package workspace

import (
	"debug/elf"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"testing"
	"time"

	pprof "github.com/google/pprof/profile"

	"github.com/hotlens/hotlens/internal/testkit/servertest"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

const nativeService = `static unsigned mix(unsigned x) {
  return x * 2654435761u ^ x >> 7;
}
unsigned serve(unsigned x, int n) {
  for (int i = 0; i < n; i++)
    x = mix(x + i);
  return x;
}
int main(int argc, char **argv) { return serve(argc, argc << 20); }
`

// nativeProfile returns what an agent sends of a program that runs elsewhere: its build ID, and a sample at each
// address of the function serve. It also returns the samples on each line, by llvm-symbolizer.
func nativeProfile(t *testing.T, program, buildID string) (*pprof.Profile, map[int]uint64) {
	file, err := elf.Open(program)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	symbols, err := file.Symbols()
	if err != nil {
		t.Fatal(err)
	}
	serve := symbols[slices.IndexFunc(symbols, func(s elf.Symbol) bool { return s.Name == "serve" })]
	text := file.Progs[slices.IndexFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_LOAD && p.Flags&elf.PF_X != 0 })]

	const loadedAt = 0x55550000000
	m := &pprof.Mapping{ID: 1, File: "/srv/bin/service", BuildID: buildID, Start: loadedAt + text.Vaddr, Limit: loadedAt + text.Vaddr + text.Memsz, Offset: text.Off}
	cpu := &pprof.ValueType{Type: "cpu", Unit: "nanoseconds"}
	p := &pprof.Profile{SampleType: []*pprof.ValueType{cpu}, PeriodType: cpu, Mapping: []*pprof.Mapping{m}}
	args := []string{"--output-style=JSON", "--obj=" + program}
	for offset := range serve.Size {
		l := &pprof.Location{ID: offset + 1, Mapping: m, Address: loadedAt + serve.Value + offset}
		p.Location, p.Sample = append(p.Location, l), append(p.Sample, &pprof.Sample{Location: []*pprof.Location{l}, Value: []int64{1}})
		args = append(args, fmt.Sprintf("%#x", serve.Value+offset))
	}
	var answers []struct{ Symbol []struct{ Line int } }
	if err := json.Unmarshal([]byte(toolchain.Run(t, "", "llvm-symbolizer", args...)), &answers); err != nil {
		t.Fatal(err)
	}
	byLine := map[int]uint64{}
	for _, answer := range answers {
		byLine[answer.Symbol[0].Line]++
	}
	return p, byLine
}

func TestQueriedAddressesAreLookedUpHere(t *testing.T) {
	f := &folder{T: t, Request: Request{Root: t.TempDir()}, clock: time.Now().Add(-time.Hour)}
	f.write("service.c", []byte(nativeService))
	const buildID = "0123456789abcdef0123456789abcdef01234567"
	toolchain.Run(t, f.Root, "gcc", "-O2", "-g", "-Wl,--build-id=0x"+buildID, "service.c", "-o", "service")
	p, want := nativeProfile(t, filepath.Join(f.Root, "service"), buildID)

	// Parca, once it has the debug info, gives each frame the first line of its function.
	symbolized := p.Copy()
	symbolized.Function = []*pprof.Function{{ID: 1, Name: "serve", Filename: "service.c"}}
	for _, l := range symbolized.Location {
		l.Line = []pprof.Line{{Function: symbolized.Function[0], Line: 4}}
	}
	for name, query := range map[string]string{
		"Pyroscope, with JSON in the build ID": servertest.Pyroscope(t, map[string]*pprof.Profile{"HEAD": p}),
		"Parca":                                servertest.Parca(t, p, false),
		"Parca, with its own lines":            servertest.Parca(t, symbolized, true),
	} {
		f.last, f.Settings.Profiles = nil, []string{query}
		s := f.load()
		if s.Heat == nil || s.File(filepath.Join(f.Root, "service.c")) == nil {
			t.Fatalf("%s: no counts: %v, %v", name, s.Failure, s.Warnings)
		}
		got := map[int]uint64{}
		for _, l := range s.File(filepath.Join(f.Root, "service.c")).Lines {
			if l.Weight > 0 && !l.Stale {
				got[l.Line] = l.Weight
			}
		}
		if len(want) < 3 || !maps.Equal(got, want) || s.Modules[0].Status != Verified {
			t.Errorf("%s: lines %v, want %v; modules %v", name, got, want, s.Modules)
		}
	}
}
