package unwind

import "github.com/hotlens/hotlens/internal/objfile"

// maxFramelessSize bounds how far from its start a function without CFI is still taken to have no frame.
// Such code is a prologue, an epilogue or a small leaf.
const maxFramelessSize = 4096

// leaveFramelessFunction steps out of code without CFI if its return address is still where the call put it.
func (w *walker) leaveFramelessFunction(module *Module, r *row) bool {
	calledHere := func(returnAddress uint64) bool {
		switch c := w.callBefore(returnAddress); {
		case !c.found:
			return false
		case r.kind == stub: // a tail call may have led here from anywhere
			return true
		case !c.direct:
			// Go leaves old return addresses at the stack pointer, and keeps frame pointers anyway.
			return !module.isGo
		default:
			isOwnCall := c.target <= returnAddress && returnAddress <= w.PC
			return w.PC-c.target < maxFramelessSize && !isOwnCall
		}
	}
	fp, _ := w.get(w.abi.fp)
	if w.architecture == objfile.ARM64 {
		link := w.values[arm64LinkRegister] & w.abi.addressMask
		if saved, ok := w.memory.Word(fp + wordSize); ok && saved&w.abi.addressMask == link && r.kind != stub || !calledHere(link) {
			return false
		}
		w.returnTo(link)
		return true
	}
	slot := w.SP()
	top, _ := w.memory.Word(slot)
	if top == fp && r.kind != stub { // the prologue has pushed the frame pointer, and not yet set it
		slot += wordSize
		top, _ = w.memory.Word(slot)
	}
	if !calledHere(top) {
		return false
	}
	w.Set(int(w.abi.sp), slot+wordSize)
	w.returnTo(top)
	return true
}

// followFramePointer steps by the pair of saved frame pointer and return address that the frame pointer points at.
// Code may use that register for anything, so the pair counts only if its address follows a call.
func (w *walker) followFramePointer(module *Module) (end End, ok bool) {
	fp, known := w.get(w.abi.fp)
	if known && fp == 0 && module.isGo {
		return Complete, false
	}
	if !known || fp%wordSize != 0 || fp < w.SP()-wordSize && !module.isGo { // Go's stacks are in no order
		return NoRule, false
	}
	callerFP, ok1 := w.memory.Word(fp)
	returnAddress, ok2 := w.memory.Word(fp + wordSize)
	if !ok1 || !ok2 {
		return StackCut, false
	}
	returnAddress &= w.abi.addressMask
	startsGoroutine := module.isGo && callerFP == 0 // its return address is made up
	if c := w.callBefore(returnAddress); !c.found && !c.unreadable && !startsGoroutine {
		return NoRule, false
	}
	w.known = 0 // the function may have changed any other register
	w.Set(int(w.abi.fp), callerFP)
	w.Set(int(w.abi.sp), fp+2*wordSize)
	if w.architecture == objfile.ARM64 {
		w.known &^= 1 << w.abi.sp // the pair may be anywhere in the frame, so this is only a lower bound
	}
	w.returnTo(returnAddress)
	return 0, true
}

// A call is the instruction before a return address.
type call struct {
	found      bool // the bytes there are a call, or the address is that of a signal trampoline
	unreadable bool // code is mapped there, but it is not at hand
	direct     bool
	target     uint64
}

func (w *walker) callBefore(returnAddress uint64) call {
	module, offset, mapped := w.find(returnAddress - 1)
	if module == nil || module.file == nil {
		return call{unreadable: mapped}
	}
	if module.rowAt(offset, false).kind == signalFrame {
		return call{found: true}
	}
	address, _ := module.file.Header().AddressOf(offset)
	distance, direct, found := module.callEndingAt(address + 1)
	return call{found: found, direct: direct, target: returnAddress + uint64(distance)}
}
