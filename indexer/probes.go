package indexer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/hotlens/hotlens/indexer/internal/probe"
)

// Probes are the pseudo-probes of a binary built with -fpseudo-probe-for-profiling.
// They outlive it, and are safe for concurrent use as long as nobody changes what
// the methods return. In a BOLT output, their addresses are the output's.
type Probes struct {
	all         []Probe // by address
	descriptors map[uint64]*Descriptor
}

// A Probe marks a block or a call of the source. It has no code: its address is that
// of the next instruction. Optimization can copy it, even to the same address.
type Probe struct {
	Address       Address
	Scope         *ProbeScope
	Index         uint32 // within its function; 1 is the entry block
	Discriminator uint32 // tells copies apart, with flow-sensitive discriminators
	Type          ProbeType
}

// A ProbeType is what a probe marks.
type ProbeType uint8

// The types of probe, numbered as LLVM does.
const (
	BlockProbe ProbeType = iota
	IndirectCallProbe
	DirectCallProbe
)

// A ProbeScope is a function's body, on its own or inlined. Distinct scopes can have
// the same chain of GUIDs and call sites, as in the parts of a coroutine.
type ProbeScope struct {
	GUID     uint64
	Parent   *ProbeScope // what it was inlined into; nil for the outermost
	CallSite uint32      // the index of the call's probe in Parent; 0 if it had none
}

// A Descriptor is a function as the compiler saw it when it placed the probes.
// Profiles know the function by this name, whatever its symbol is called.
type Descriptor struct {
	Name      string
	GUID      uint64
	Checksum  uint64 // of its control flow
	Ambiguous bool   // several functions have this name, so a profile mixes them
}

// GUID returns the number by which probes and LLVM's profiles know a function's name.
func GUID(name string) uint64 { return probe.GUID(name) }

// All returns the probes in address order.
func (p *Probes) All() []Probe { return p.all }

// In returns the probes within a symbol, in address order.
func (p *Probes) In(s Symbol) []Probe {
	rest := p.all[sort.Search(len(p.all), func(i int) bool { return p.all[i].Address >= s.Address }):]
	return slices.Clip(rest[:sort.Search(len(rest), func(i int) bool { return uint64(rest[i].Address-s.Address) >= s.Size })])
}

// Descriptor returns the function with that GUID, or nil. It may have no probes
// left, if it was discarded or could not be tied to a symbol.
func (p *Probes) Descriptor(guid uint64) *Descriptor { return p.descriptors[guid] }

// DescriptorOf returns the function that a symbol's code was compiled from, or nil
// if its probes do not tell.
func (p *Probes) DescriptorOf(s Symbol) *Descriptor {
	var outermost []*Descriptor
	for _, each := range p.In(s) {
		scope := each.Scope
		for scope.Parent != nil {
			scope = scope.Parent
		}
		if d := p.descriptors[scope.GUID]; d != nil && !slices.Contains(outermost, d) {
			outermost = append(outermost, d)
		}
	}
	// What is inlined into the parts of a coroutine also appears as outermost.
	if len(outermost) > 1 {
		outermost = slices.DeleteFunc(outermost, func(d *Descriptor) bool { return !strings.HasPrefix(s.Name+".", d.Name+".") })
	}
	if len(outermost) == 0 {
		return nil
	}
	return slices.MaxFunc(outermost, func(a, b *Descriptor) int { return cmp.Compare(len(a.Name), len(b.Name)) })
}

// Probes reads the binary's pseudo-probes. There are none unless Info().HasProbes.
//
// It leaves out those that it cannot place for certain: of functions that the linker
// discarded, of functions that share a name, and of functions that the compiler split.
func (b *Binary) Probes(ctx context.Context) (*Probes, error) {
	descriptors, err := decodeSection(b, probe.DescriptorSection, probe.Descriptors)
	if err != nil {
		return nil, err
	}
	tree, err := decodeSection(b, probe.ProbeSection, probe.Decode)
	if err != nil {
		return nil, err
	}
	p := &Probes{descriptors: make(map[uint64]*Descriptor, len(descriptors))}
	if len(descriptors) == 0 && len(tree.Runs) == 0 {
		return p, nil
	}
	anchors := anchorsOf(b.symbols)
	if err := b.anchorRenamed(ctx, anchors, tree); err != nil {
		return nil, err
	}
	for _, d := range descriptors {
		if known := p.descriptors[d.GUID]; known != nil {
			known.Ambiguous = known.Ambiguous || known.Checksum != d.Checksum
		} else {
			p.descriptors[d.GUID] = &Descriptor{Name: d.Name, GUID: d.GUID, Checksum: d.Checksum, Ambiguous: len(anchors[d.GUID]) > 1}
		}
	}
	p.place(tree, anchors)
	return p, nil
}

func decodeSection[T any](b *Binary, name string, decode func([]byte) (T, error)) (decoded T, err error) {
	content, err := b.Section(name)
	if err != nil {
		return decoded, err
	}
	if decoded, err = decode(content); err != nil {
		return decoded, fmt.Errorf("%s: section %s: %w; build or copy the file again", b.info.Path, name, err)
	}
	return decoded, nil
}

// anchors are the functions that probes can count from, by the GUID of their name.
type anchors map[uint64][]*Symbol

func anchorsOf(symbols *Symbols) anchors {
	all := symbols.All()
	a := make(anchors, len(all))
	for i := range all {
		a.add(all[i].Name, &all[i])
	}
	return a
}

// add keeps up to two places for a name, which is enough to tell that it is ambiguous.
func (a anchors) add(name string, s *Symbol) {
	guid := GUID(name)
	if known := a[guid]; len(known) == 0 || len(known) == 1 && known[0].Address != s.Address {
		a[guid] = append(known, s)
	}
}

// anchorRenamed finds, through debug info, the functions whose symbol has another name by now.
func (b *Binary) anchorRenamed(ctx context.Context, a anchors, tree *probe.Tree) error {
	lost := map[uint64]bool{}
	for _, run := range tree.Runs {
		if !run.Absolute && len(a[run.Symbol]) == 0 {
			lost[run.Symbol] = true
		}
	}
	if len(lost) == 0 || !b.info.HasDWARF {
		return nil
	}
	declarations, err := b.Declarations(ctx, func(name string) bool { return lost[GUID(name)] })
	for _, d := range declarations {
		if s := b.symbols.At(d.Address); s != nil && s.Address == d.Address {
			a.add(d.Function.Symbol, s)
		}
	}
	return err
}

func (p *Probes) place(tree *probe.Tree, a anchors) {
	scopes := make([]ProbeScope, len(tree.Nodes))
	for i, n := range tree.Nodes {
		scopes[i] = ProbeScope{GUID: n.GUID, CallSite: n.CallSite}
		if n.Parent >= 0 {
			scopes[i].Parent = &scopes[n.Parent]
		}
	}
	anchored, total := map[uint64]bool{}, 0
	for _, run := range tree.Runs {
		anchored[run.Symbol] = true
		total += len(run.Probes)
	}
	p.all = make([]Probe, 0, total)
	for _, run := range tree.Runs {
		base, ok := a.base(run, anchored)
		for _, each := range run.Probes {
			// A block with no code can end a function. Its address then belongs to the next function.
			if ok && (run.Absolute || each.Offset < base.Size) {
				p.all = append(p.all, Probe{base.Address + Address(each.Offset), &scopes[each.Node], each.Index, each.Discriminator, ProbeType(each.Type)})
			}
		}
	}
	slices.SortStableFunc(p.all, func(a, b Probe) int { return cmp.Compare(a.Address, b.Address) })
}

// base returns the symbol that a run counts from, if that is certain.
func (a anchors) base(run probe.Run, anchored map[uint64]bool) (Symbol, bool) {
	if run.Absolute {
		return Symbol{}, true
	}
	if len(a[run.Symbol]) != 1 {
		return Symbol{}, false
	}
	s := a[run.Symbol][0]
	// clang 19 mixes the probes of a cold part into the hot one's, with wrong offsets.
	if cold := GUID(s.Name + ".cold"); len(a[cold]) > 0 && !anchored[cold] {
		return Symbol{}, false
	}
	return *s, !slices.ContainsFunc(run.Probes, func(p probe.Probe) bool { return p.Offset > s.Size })
}
