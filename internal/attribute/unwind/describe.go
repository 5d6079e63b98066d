package unwind

import "github.com/hotlens/hotlens/internal/objfile"

// A FrameKind is what a chain of frame pointers does at some instruction.
type FrameKind uint8

// The kinds of frame.
const (
	UnknownFrame  FrameKind = iota // there is no CFI to tell
	LinkedFrame                    // the frame pointer leads to the function's caller
	Frameless                      // it still has an outer function's value, so the chain skips the caller
	ReusedPointer                  // the function has saved it, and may use it for anything
	SignalFrame                    // the function is a signal trampoline
	FirstFrame                     // the function is where a thread starts
)

// FrameAt returns the kind of frame at an address of the binary.
func (m *Module) FrameAt(address uint64, interrupted bool) FrameKind {
	r := m.readRow(address, interrupted)
	switch r.kind {
	case signalFrame:
		return SignalFrame
	case outermost:
		return FirstFrame
	case stub:
		return Frameless
	case switchesStack:
		return LinkedFrame
	case undescribed, unusable:
		return UnknownFrame
	}
	abi := abiOf(m.architecture)
	fp, returnAddress := r.ruleOf(abi.fp), r.ruleOf(r.returnColumn)
	// After an epilogue, the CFI may still name the slot in which the frame pointer was saved.
	isEmpty := r.cfa.kind == ruleRegister && r.cfa.register == abi.sp && r.cfa.offset <= wordSize
	switch {
	case isEmpty, fp.kind == ruleSameValue:
		return Frameless
	case r.cfa.register == abi.fp && r.cfa.kind == ruleRegister, fp.kind == ruleAtExpression, r.isGo:
		return LinkedFrame
	case m.architecture == objfile.ARM64 && returnAddress.offset == fp.offset+wordSize: // gcc's CFA stays on sp
		return LinkedFrame
	}
	return ReusedPointer
}

// FunctionAt returns the code that the FDE of an address covers. Unlike a symbol, that survives stripping.
func (m *Module) FunctionAt(address uint64) (objfile.Range, bool) {
	f, ok := m.ehFrame().find(address)
	return f.Range, ok
}

// Code returns up to size bytes that the binary has at an address.
func (m *Module) Code(address, size uint64) []byte {
	code := m.loaded(address)
	return code[:min(size, uint64(len(code)))]
}

func (r *row) ruleOf(number register) rule {
	for _, c := range r.columns {
		if c.number == number {
			return c.rule
		}
	}
	return rule{}
}
