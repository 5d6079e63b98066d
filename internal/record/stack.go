//go:build linux && (amd64 || arm64)

package record

import (
	"slices"

	"github.com/hotlens/hotlens/internal/attribute/unwind"
)

// unwind returns the stack of a thread, given its registers and its memory from the stack pointer on.
func (s *session) unwind(p *process, registers unwind.Registers, memory []byte) stack {
	var end unwind.End
	s.frames, end = unwind.Stack(s.frames[:0], &registers, &unwind.StackCopy{Start: registers.SP(), Data: memory},
		func(address uint64) (*unwind.Module, uint64, bool) {
			at := p.locate(address)
			if at.region == nil {
				return nil, 0, false
			}
			return at.region.module.unwindRules(), at.offset, true
		})
	st := stack{end: stackIncomplete}
	if end == unwind.Complete {
		st.end = stackComplete
	}
	for _, address := range slices.Backward(s.frames) {
		st.id = s.samples.push(st.id, p.locate(address))
	}
	return st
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
