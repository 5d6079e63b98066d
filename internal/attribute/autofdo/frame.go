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
	routine  *routine
	name     string
	declared *indexer.Function // nil without debug info
	sample   int               // an instruction within it, if declared

	marks   []mark   // by index
	inlined []*frame // by site.index
	group   *group   // nil if the profile does not mention it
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

// A mark is an instruction that a profile would count under some site.
type mark struct {
	site
	frame *frame
	at    int
}

func (m mark) instruction() indexer.Instruction { return m.frame.routine.code[m.at] }
func (m mark) block() *block                    { return m.frame.routine.blocks[m.at] }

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
	p.frame.marks = append(p.frame.marks, mark{site{index: p.index}, p.frame, p.at})
}

// readScopes ties the scopes of debug info to frames. In the line form it makes the frames and their marks.
func (r *routine) readScopes(probed bool) {
	for i, location := range r.locations {
		if f := r.frameOf(location.Scope, i, probed); f != nil && !probed {
			f.marks = append(f.marks, mark{lineSite(location.Position, f.declared), f, i})
		}
	}
	for _, f := range r.frames {
		slices.SortStableFunc(f.marks, func(a, b mark) int { return cmp.Compare(a.index, b.index) })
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
		f.declared, f.sample = s.Function, instruction
	}
	return f
}

// owner returns the innermost frame that holds an instruction. It is nil for one that was borrowed only for its probes.
func (r *routine) owner(instruction int) *frame {
	for s := r.locations[instruction].Scope; s != nil; s = s.Parent {
		if f := r.byScope[s]; f != nil {
			return f
		}
	}
	if r.borrowed {
		return nil
	}
	return r.root
}

// stepsOut returns how many inlined calls lie between an instruction and a frame, if that holds it.
func (r *routine) stepsOut(instruction int, f *frame) (steps int, ok bool) {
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

// sameSource reports whether two frames of one name may be of one function, not of namesakes.
func (f *frame) sameSource(other *frame) bool {
	a, b := f.declared, other.declared
	return a == nil || b == nil || a.File == nil || b.File == nil || a.Line == b.Line && a.File.Path == b.File.Path
}

// sharesSite reports whether another call is inlined on the same line.
func (f *frame) sharesSite() bool {
	return f.parent != nil && len(f.parent.inlinedAt(f.site.index)) > 1
}

func (f *frame) marksAt(index uint32) []mark {
	return equalRange(f.marks, index, func(m mark) uint32 { return m.index })
}

func (f *frame) inlinedAt(index uint32) []*frame {
	return equalRange(f.inlined, index, func(call *frame) uint32 { return call.site.index })
}

func equalRange[T any](sorted []T, key uint32, keyOf func(T) uint32) []T {
	rest := sorted[sort.Search(len(sorted), func(i int) bool { return keyOf(sorted[i]) >= key }):]
	return rest[:sort.Search(len(rest), func(i int) bool { return keyOf(rest[i]) > key })]
}
