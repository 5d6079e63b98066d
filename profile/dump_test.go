package profile_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/profile"
)

func fixture(t testing.TB, name string) string {
	t.Helper()
	return string(toolchain.ReadFile(t, filepath.Join("testdata", name)))
}

func tryRead(t testing.TB, content string) (*profile.Profile, error) {
	return profile.Read(t.Context(), strings.NewReader(content), int64(len(content)))
}

func read(t testing.TB, content string) *profile.Profile {
	t.Helper()
	p, err := tryRead(t, content)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func benchmarkRead(b *testing.B, content string) {
	b.SetBytes(int64(len(content)))
	b.ReportAllocs()
	for b.Loop() {
		read(b, content)
	}
}

// checkDump compares a profile with the lines of want, whatever their indentation.
func checkDump(t *testing.T, p *profile.Profile, want string) {
	t.Helper()
	var lines []string
	for line := range strings.Lines(want) {
		lines = append(lines, strings.TrimSpace(line))
	}
	if diff := cmp.Diff(lines, dump(p)); diff != "" {
		t.Errorf("profile (-want +got):\n%s", diff)
	}
}

// dump spells a profile, a line for each record.
func dump(p *profile.Profile) (lines []string) {
	if p.Translated {
		lines = append(lines, "translated")
	}
	for _, m := range p.Modules {
		line := "module " + spellModule(m.Module)
		for _, mapping := range m.Mappings {
			line += fmt.Sprintf(" %x+%x", mapping.Offset, mapping.Size)
		}
		lines = append(lines, line)
	}
	for _, w := range p.Warnings {
		lines = append(lines, "warning "+w.Code)
	}
	for _, s := range p.Series {
		lines = append(append(lines, spellSeries(s)), dumpRecords(p, s)...)
	}
	return lines
}

func dumpRecords(p *profile.Profile, s *profile.Series) (lines []string) {
	add := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	at := func(ids ...profile.PlaceID) string {
		var words []string
		for _, id := range ids {
			words = append(words, spellPlace(p.Places[id]))
		}
		return strings.Join(words, " ")
	}
	for _, b := range s.Branches {
		add("branch %s %d %d", at(b.From, b.To), b.Count, b.Mispredicted)
	}
	for _, g := range s.Graphs {
		add("function %s %d of %d", at(g.Start), g.Arrivals, g.BlockCount)
		for _, b := range g.Blocks {
			add("block %s at %x insns %d exec %d samples %d", at(b.At), b.Offset, b.Instructions, b.Arrivals, b.Samples)
			lines = append(lines, dumpRecords(p, &profile.Series{Branches: slices.Concat(b.Successors, b.Calls)})...)
		}
		for _, probe := range g.Probes {
			add("%s checksum %x", at(probe.At), probe.Checksum)
		}
	}
	for _, r := range s.Runs {
		add("run %s %d", at(r.First, r.Last), r.Count)
	}
	for _, stretch := range s.Stretches {
		add("stretch %s %v %d", at(stretch.First), stretch.Steps, stretch.Count)
	}
	for _, sample := range s.Samples {
		add("sample %s %d", at(sample.Stack...), sample.Weight)
	}
	for _, a := range s.Accesses {
		add("access %s %q %d", at(a.At), a.Data, a.Count)
	}
	lines = append(lines, dumpContexts(p, s)...)
	return lines
}

func spellSeries(s *profile.Series) string {
	line := fmt.Sprintf("%s %s %s", s.Metric, s.Basis, s.Unit)
	if s.Event != "" {
		line += " on " + s.Event
	}
	if s.SampleCount != 0 {
		line += fmt.Sprintf(" n=%d", s.SampleCount)
	}
	if s.Lost != 0 {
		line += fmt.Sprintf(" lost=%d", s.Lost)
	}
	return line
}

func spellModule(m profile.Module) string {
	if m.BuildID == "" {
		return m.Path
	}
	return m.Path + "<" + m.BuildID + ">"
}

func spellPlace(p profile.Place) string {
	module := spellModule(p.Module)
	switch p.Kind {
	case profile.Outside:
		return "outside"
	case profile.Kernel:
		return "kernel"
	case profile.JIT:
		return "jit"
	case profile.FileOffset:
		return fmt.Sprintf("%s#%x", module, p.Offset)
	case profile.Address:
		return fmt.Sprintf("%s@%x", module, p.Offset)
	case profile.ImageOffset:
		return fmt.Sprintf("%s+%x", module, p.Offset)
	case profile.SymbolOffset:
		return strings.TrimPrefix(fmt.Sprintf("%s:%s+%x", module, p.Symbol, p.Offset), ":")
	case profile.BlockIndex:
		return fmt.Sprintf("%s.%d+%x", p.Symbol, p.Index, p.Offset)
	case profile.SecondaryEntry:
		return fmt.Sprintf("%s!%d", p.Symbol, p.Index)
	case profile.ProbeOfGUID:
		return fmt.Sprintf("probe %x:%d", p.Offset, p.Index)
	case profile.Source:
		return fmt.Sprintf("%s(%s:%d)", p.Symbol, p.Source.File, p.Source.Line)
	}
	return fmt.Sprintf("%s[%d:%d]", p.Symbol, p.Kind, p.Offset)
}
