package indexer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

func probesOf(t *testing.T, path string) (*Binary, *Probes) {
	t.Helper()
	b := mustOpen(t, path)
	p, err := b.Probes(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return b, p
}

// spellProbes words probes as llvm-profgen does, each after its address.
func spellProbes(p *Probes, probes []Probe) []string {
	var lines []string
	for _, each := range probes {
		line := fmt.Sprintf("%x: FUNC: %s Index: %d", each.Address, p.Descriptor(each.Scope.GUID).Name, each.Index)
		if each.Discriminator != 0 {
			line += fmt.Sprint(" Discriminator: ", each.Discriminator)
		}
		line += " Type: " + map[ProbeType]string{BlockProbe: "Block", IndirectCallProbe: "IndirectCall", DirectCallProbe: "DirectCall"}[each.Type]
		chain := ""
		for s := each.Scope; s.Parent != nil; s = s.Parent {
			chain = fmt.Sprintf(" @ %s:%d%s", p.Descriptor(s.Parent.GUID).Name, s.CallSite, chain)
		}
		if chain != "" {
			line += " Inlined:" + chain
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return lines
}

// checkProbes compares probes and descriptors with llvm-profgen's dump.
func checkProbes(t *testing.T, p *Probes, dump string) {
	t.Helper()
	var want, pending []string
	var descriptor Descriptor
	for line := range strings.Lines(dump) {
		switch words := strings.Fields(line); {
		case len(words) < 2:
		case words[0] == "GUID:":
			descriptor.GUID, _ = strconv.ParseUint(words[1], 10, 64)
			descriptor.Name = words[3]
		case words[0] == "Hash:":
			descriptor.Checksum, _ = strconv.ParseUint(words[1], 10, 64)
			if got := p.Descriptor(GUID(descriptor.Name)); got == nil || *got != descriptor {
				t.Errorf("got %+v, want %+v", got, descriptor)
			}
		case words[0] == "[Probe]:":
			pending = append(pending, strings.Join(words[1:], " "))
		default:
			for _, probe := range pending {
				want = append(want, words[0]+" "+probe)
			}
			pending = nil
		}
	}
	if len(want) < 20 || descriptor.Name == "" {
		t.Fatalf("the dump has only %d probes, or no descriptor", len(want))
	}
	slices.Sort(want)
	if diff := cmp.Diff(want, spellProbes(p, p.All())); diff != "" {
		t.Error(diff)
	}
}

func probeDump(t *testing.T, name string) string {
	t.Helper()
	return string(toolchain.ReadFile(t, "testdata/probes/"+name+".txt"))
}

func TestProbesAgreeWithProfgen(t *testing.T) {
	for _, name := range []string{"plain", "thinlto", "bolted"} {
		t.Run(name, func(t *testing.T) {
			b, p := probesOf(t, "testdata/probes/"+name)
			checkProbes(t, p, probeDump(t, name))

			// Each probe is in one symbol, whose name is its descriptor's but for a suffix.
			found := 0
			for _, s := range b.Symbols().All() {
				if len(p.In(s)) == 0 {
					continue
				}
				found += len(p.In(s))
				want, _, _ := strings.Cut(s.Name, ".llvm.")
				want, _, _ = strings.Cut(want, ".cold.")
				if got := p.DescriptorOf(s); got == nil || got.Name != want {
					t.Errorf("%s has the descriptor %+v", s.Name, got)
				}
			}
			if found != len(p.All()) {
				t.Errorf("the symbols hold %d of %d probes", found, len(p.All()))
			}
		})
	}
}

func TestProbesOfRenamedSymbolAreFoundThroughDebugInfo(t *testing.T) {
	b, p := probesOf(t, "testdata/probes/renamed")
	checkProbes(t, p, probeDump(t, "plain"))
	if d := p.DescriptorOf(*b.Symbols().Named("renamed")[0]); d == nil || d.Name != "entry" {
		t.Errorf("got the descriptor %+v, want that of entry", d)
	}
}

func TestProbesOfNamesakesAreLeftOut(t *testing.T) {
	b, p := probesOf(t, "testdata/probes/namesakes")
	steps := b.Symbols().Named("step")
	if len(steps) != 2 || !p.Descriptor(GUID("step")).Ambiguous {
		t.Fatalf("%d functions are named step, with the descriptor %+v", len(steps), p.Descriptor(GUID("step")))
	}
	for _, s := range steps {
		if len(p.In(*s)) > 0 || p.DescriptorOf(*s) != nil {
			t.Errorf("the step of %s has the probes %v", s.File, spellProbes(p, p.In(*s)))
		}
	}
	if d := p.DescriptorOf(*b.Symbols().Named("entry")[0]); d == nil || d.Ambiguous {
		t.Errorf("entry has the descriptor %+v", d)
	}
}

func TestBinaryWithoutProbes(t *testing.T) {
	b, p := probesOf(t, "testdata/fingerprint/gcc-fixed")
	if s := b.Symbols().All()[0]; len(p.All()) > 0 || p.DescriptorOf(s) != nil || p.Descriptor(GUID(s.Name)) != nil {
		t.Errorf("got %+v", p)
	}
}
