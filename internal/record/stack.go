//go:build linux && (amd64 || arm64)

package record

import (
	"slices"

	"github.com/hotlens/hotlens/internal/attribute/unwind"
)

// unwind returns the stack of a thread. chain is the return addresses that the kernel found by frame pointers, if any.
func (s *session) unwind(p *process, registers unwind.Registers, memory unwind.Memory, chain []uint64) stack {
	var end unwind.End
	s.frames, end = unwind.Stack(s.frames[:0], &registers, memory, p.findRules)
	st := stack{end: stackIncomplete}
	if end == unwind.Complete {
		st.end = stackComplete
	} else if callers := p.goCallers(s.frames[len(s.frames)-1], chain); callers != nil {
		for _, returnAddress := range callers {
			s.frames = append(s.frames, returnAddress-1)
		}
		st.end = stackComplete
	}
	for _, address := range slices.Backward(s.frames) {
		st.id = s.samples.push(st.id, p.locate(address))
	}
	return st
}

// goCallers returns the part of a chain that leads from a frame of Go code to the start of its goroutine, or nil.
// Go's runtime does much of its work on another stack, so a copy of that one lacks the goroutine's frames.
func (p *process) goCallers(frame uint64, chain []uint64) []uint64 {
	i := slices.Index(chain, frame+1)
	if m := p.find(frame); i < 0 || m == nil || !m.region.module.isGo() || slices.Contains(chain[i+1:], frame+1) {
		return nil
	}
	callers := chain[i+1:]
	for n, returnAddress := range callers {
		// Only an outermost frame unwinds completely with no memory and no other register.
		registers := unwind.NewRegisters(architecture)
		registers.SetPC(returnAddress)
		var frames [1]uint64
		if _, end := unwind.Stack(frames[:0], &registers, &unwind.StackCopy{}, p.findRules); end == unwind.Complete {
			return callers[:n+1]
		}
	}
	return nil
}

// findRules is the unwind.Finder of a process.
func (p *process) findRules(address uint64) (*unwind.Module, uint64, bool) {
	at := p.locate(address)
	if at.region == nil {
		return nil, 0, false
	}
	return at.region.module.unwindRules(), at.offset, true
}

// locate returns the location of an address. All generated code is one location, as its addresses mean nothing later.
func (p *process) locate(address uint64) location {
	switch m := p.find(address); {
	case m == nil:
		return location{}
	case m.region.module.isGenerated():
		return location{m.region, m.region.offset}
	default:
		return location{m.region, address - m.start + m.offset}
	}
}

// unwindRules returns nil for a binary that could not be opened.
func (m *module) unwindRules() *unwind.Module {
	switch {
	case m.rules != nil:
	case m.object != nil:
		m.rules = unwind.NewModule(m.object, nil)
	case m.isGenerated():
		m.rules = &unwind.Module{}
	}
	return m.rules
}

// isGo reports whether the module is a Go program, all of whose functions keep a frame pointer.
func (m *module) isGo() bool { return m.object != nil && m.object.Section(".go.buildinfo") != nil }
