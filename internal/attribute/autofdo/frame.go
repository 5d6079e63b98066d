package autofdo

import (
	"cmp"
	"slices"
	"sort"

	"github.com/hotlens/hotlens/indexer"
)

// A frame is one copy of a function's code in a routine: the outermost, or an inlined call.
type frame struct {
	callKey
	routine     *routine
	name        string
	declared    *indexer.Function // nil without debug info
	instruction int               // an instruction within it, if declared

	instructions []siteInstruction // by index
	inlined      []*frame          // by site.index
	group        *group            // nil if the profile does not mention it
}

// A callKey tells the frames of a routine apart.
type callKey struct {
	parent   *frame // nil for the outermost
	guid     uint64
	site     site             // the call, in parent
	position indexer.Position // likewise, in the line form
}

// A site is a probe, or a line's distance from its function's declaration.
type site struct{ index, discriminator uint32 }

// A siteInstruction is an instruction that a profile would count under some site.
type siteInstruction struct {
	site
	frame *frame
	at    int
}

func (si siteInstruction) decoded() indexer.Instruction { return si.frame.routine.code[si.at] }
func (si siteInstruction) block() *block                { return si.frame.routine.blocks[si.at] }

func (r *routine) frameFor(key callKey, name string) *frame {
	f := r.byCall[key]
	if f == nil {
		f = &frame{callKey: key, routine: r, name: name}
		r.byCall[key] = f
		r.frames = append(r.frames, f)
		if key.parent != nil {
			key.parent.inlined = append(key.parent.inlined, f)
		}
	}
	return f
}

func (r *routine) readProbes(probes *indexer.Probes) {
	var frameOf func(s *indexer.ProbeScope) *frame
	frameOf = func(s *indexer.ProbeScope) *frame {
		key := callKey{guid: s.GUID}
		if s.Parent != nil {
			key.parent, key.site.index = frameOf(s.Parent), s.CallSite
		}
		return r.frameFor(key, cmp.Or(probes.Descriptor(s.GUID), &indexer.Descriptor{Name: r.symbol.Name}).Name)
	}
	for _, p := range probes.In(*r.symbol) {
		if at, _ := r.code.Index(p.Address); at >= 0 {
			r.addProbe(probe{at, frameOf(p.Scope), p.Index, p.Type != indexer.BlockProbe})
		}
	}
	if d := probes.DescriptorOf(*r.symbol); d != nil {
		r.root = r.byCall[callKey{guid: d.GUID}]
	}
}

func (r *routine) addProbe(p probe) {
	r.probes = append(r.probes, p)
	p.frame.instructions = append(p.frame.instructions, siteInstruction{site{index: p.index}, p.frame, p.at})
}

// readScopes ties the scopes of debug info to frames. In the line form it makes the frames and their instructions.
func (r *routine) readScopes(probed bool) {
	for i, location := range r.locations {
		if f := r.frameOf(location.Scope, i, probed); f != nil && !probed {
			f.instructions = append(f.instructions, siteInstruction{lineSite(location.Position, f.declared), f, i})
		}
	}
	for _, f := range r.frames {
		slices.SortStableFunc(f.instructions, func(a, b siteInstruction) int { return cmp.Compare(a.index, b.index) })
		slices.SortStableFunc(f.inlined, func(a, b *frame) int { return cmp.Compare(a.site.index, b.site.index) })
	}
}

// frameOf returns the frame of a scope that holds an instruction. It is nil for an inlined call that kept no probes.
func (r *routine) frameOf(s *indexer.Scope, instruction int, probed bool) *frame {
	f, ok := r.byScope[s]
	if ok || s == nil {
		return f
	}
	key := callKey{guid: indexer.GUID(s.Function.Symbol)}
	key.parent = r.frameOf(s.Parent, instruction, probed)
	switch {
	case s.Parent == nil:
		if r.root == nil && !probed {
			r.root = r.frameFor(key, s.Function.Symbol)
		}
		f = r.root
	case key.parent == nil:
	case probed:
		key.site.index = probeIndex(s.Call.Discriminator)
		f = r.byCall[key]
	default:
		key.site, key.position = lineSite(s.Call, key.parent.declared), s.Call
		f = r.frameFor(key, s.Function.Symbol)
	}
	r.byScope[s] = f
	if f != nil && f.declared == nil {
		f.declared, f.instruction = s.Function, instruction
	}
	return f
}

// owner returns the innermost frame that holds an instruction. It is nil if the instruction was copied only for its probes.
func (r *routine) owner(instruction int) *frame {
	for s := r.locations[instruction].Scope; s != nil; s = s.Parent {
		if f := r.byScope[s]; f != nil {
			return f
		}
	}
	if r.extracted {
		return nil
	}
	return r.root
}

// inlineDistance returns how many inlined calls lie between an instruction and a frame, if that holds it.
func (r *routine) inlineDistance(instruction int, f *frame) (steps int, ok bool) {
	for s := r.locations[instruction].Scope; s != nil; s, steps = s.Parent, steps+1 {
		if r.byScope[s] == f {
			return steps, true
		}
	}
	return 0, false
}

func (f *frame) within(outer *frame) bool {
	for f != nil && f != outer {
		f = f.parent
	}
	return f != nil
}

// sameSource reports whether two frames with the same name may come from the same declaration.
func (f *frame) sameSource(other *frame) bool {
	a, b := f.declared, other.declared
	return a == nil || b == nil || a.File == nil || b.File == nil || a.Line == b.Line && a.File.Path == b.File.Path
}

// sharesSite reports whether another call is inlined on the same line.
func (f *frame) sharesSite() bool {
	return f.parent != nil && len(f.parent.inlinedAt(f.site.index)) > 1
}

func (f *frame) instructionsAt(index uint32) []siteInstruction {
	return equalRange(f.instructions, index, func(si siteInstruction) uint32 { return si.index })
}

func (f *frame) inlinedAt(index uint32) []*frame {
	return equalRange(f.inlined, index, func(call *frame) uint32 { return call.site.index })
}

func equalRange[T any](sorted []T, key uint32, keyOf func(T) uint32) []T {
	rest := sorted[sort.Search(len(sorted), func(i int) bool { return keyOf(sorted[i]) >= key }):]
	return rest[:sort.Search(len(rest), func(i int) bool { return keyOf(rest[i]) > key })]
}
