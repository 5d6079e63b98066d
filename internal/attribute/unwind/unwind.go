// Package unwind finds the callers of a stopped thread from its registers, its stack
// memory and the call frame information (CFI) of its binaries. It does no I/O, and
// knows nothing of profiles or of how a binary is found.
//
// It stands in for Delve's pkg/dwarf/frame, which evaluates no expressions, ignores
// signal frames, and panics on damaged CFI.
package unwind

import "encoding/binary"

// An End says why a stack has no more frames.
type End uint8

// The ends. All but Complete mean that callers are missing.
const (
	Complete End = iota // the last frame is where the thread started
	StackCut            // the next frame is not in the memory at hand, such as a profiler's copy of the stack
	NoBinary            // the last frame is in a file that is not at hand
	NoRule              // the last frame's CFI is absent or damaged, and its frame pointer leads nowhere
	Misled              // the last frame's CFI leads to an address where no code is, as that of another build would
)

// Memory is the memory of a thread, or a part of it.
type Memory interface {
	// Word returns the 8 bytes at an address, if they are at hand.
	Word(address uint64) (word uint64, ok bool)
}

// A StackCopy is the memory from an address on, which for a profiler's copy is the stack pointer.
type StackCopy struct {
	Start uint64
	Data  []byte
}

// Word implements [Memory].
func (s *StackCopy) Word(address uint64) (uint64, bool) {
	at := address - s.Start
	if len(s.Data) < wordSize || at > uint64(len(s.Data)-wordSize) {
		return 0, false
	}
	return binary.LittleEndian.Uint64(s.Data[at:]), true
}

// A Finder returns the module that is mapped at an address, and the address's offset in its file.
// The module is nil for a file that is not at hand. mapped is false if no code is there.
type Finder func(address uint64) (module *Module, offset uint64, mapped bool)

const (
	wordSize = 8
	// maxFrames ends a stack that damaged CFI leads in circles. perf's largest copy of a stack holds about as many.
	maxFrames = 4096
)

// Stack appends a thread's frames to frames, innermost first. A frame is the address of the
// instruction that was interrupted, or of the last byte of a call that has not returned.
//
// Stack overwrites the registers. If modules are mapped files, call it under [objfile.Guard].
func Stack(frames []uint64, registers *Registers, memory Memory, find Finder) ([]uint64, End) {
	w := walker{Registers: registers, memory: memory, find: find, interrupted: true}
	for depth := range maxFrames {
		at := w.PC
		if !w.interrupted {
			at-- // a return address may be in the next function, after a call that never returns
		}
		module, offset, mapped := find(at)
		if !mapped && depth > 0 {
			return frames, Misled
		}
		frames = append(frames, at)
		if module == nil {
			return frames, NoBinary
		}
		if end, ok := w.step(module, module.rowAt(offset, w.interrupted)); !ok {
			return frames, end
		}
	}
	return frames, StackCut
}

// A walker holds the registers of one frame after another.
type walker struct {
	*Registers
	memory      Memory
	find        Finder
	interrupted bool // the PC is not a return address, as in the first frame and in one that a signal stopped
}

// step moves to the caller, or says why there is none.
func (w *walker) step(module *Module, r *row) (end End, ok bool) {
	switch r.kind {
	case outermost:
		return Complete, false
	case unusable:
		return NoRule, false
	case undescribed, stub:
		if w.interrupted && w.leaveFramelessFunction(module, r) {
			return 0, true
		}
		return w.followFramePointer(module)
	case switchesStack:
		return w.followFramePointer(module)
	}
	if _, known := w.get(r.cfa.register); !known && r.cfa.kind == ruleRegister {
		return w.followFramePointer(module)
	}
	return w.apply(r)
}

// apply computes the caller's registers by the rules of a row.
func (w *walker) apply(r *row) (end End, ok bool) {
	cfa, failure := w.value(r.cfa, 0)
	if failure != Complete {
		return failure, false
	}
	sp, spKnown := w.get(w.abi.sp)
	var values [maxColumns]uint64
	known := w.known
	for i, c := range r.columns {
		value, failure := w.value(c.rule, cfa)
		values[i], known = value, known|1<<c.number
		switch {
		case failure == Complete:
		case c.rule.kind == ruleAtOffset && cfa+uint64(c.rule.offset) < sp:
			// An epilogue has popped this register, but the CFI still names its slot below the stack pointer.
			values[i] = w.values[c.number]
		case c.number == r.returnColumn:
			return failure, false
		default:
			known &^= 1 << c.number
		}
	}
	w.known = known
	w.Set(int(w.abi.sp), cfa)
	for i, c := range r.columns {
		w.values[c.number] = values[i]
	}
	returnAddress, ok := w.get(r.returnColumn)
	// A signal handler may have a stack of its own. Otherwise only a frameless function shares its caller's stack pointer.
	advanced := !spKnown || cfa > sp || cfa == sp && w.interrupted || r.kind == signalFrame
	if !ok || !advanced {
		return NoRule, false
	}
	w.returnTo(returnAddress)
	w.interrupted = r.kind == signalFrame
	return Complete, w.PC != 0
}

// value applies one rule. Its End is Complete unless that fails.
func (w *walker) value(r rule, cfa uint64) (value uint64, failure End) {
	switch r.kind {
	case ruleRegister:
		if value, ok := w.get(r.register); ok {
			return value + uint64(r.offset), Complete
		}
	case ruleOffset:
		return cfa + uint64(r.offset), Complete
	case ruleAtOffset:
		return w.load(cfa + uint64(r.offset))
	case ruleExpression:
		return w.evaluate(r.expression, cfa)
	case ruleAtExpression:
		if value, failure = w.evaluate(r.expression, cfa); failure != Complete {
			return 0, failure
		}
		return w.load(value)
	}
	return 0, NoRule
}

func (w *walker) load(address uint64) (value uint64, failure End) {
	if value, ok := w.memory.Word(address); ok {
		return value, Complete
	}
	return 0, StackCut
}

func (w *walker) returnTo(address uint64) {
	w.SetPC(address & w.abi.addressMask)
	w.interrupted = false
}
