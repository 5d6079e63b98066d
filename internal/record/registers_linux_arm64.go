package record

import (
	"golang.org/x/sys/unix"

	"github.com/hotlens/hotlens/internal/attribute/unwind"
	"github.com/hotlens/hotlens/internal/objfile"
)

const (
	architecture = objfile.ARM64
	dwarfSP      = 31
)

// registers are those of a stopped thread.
type registers struct{ unix.PtraceRegs }

// isNative is false for a 32-bit program, whose shorter list of registers does not reach the PC.
func (r *registers) isNative() bool { return r.Pc != 0 }

func (r *registers) forUnwinding() unwind.Registers {
	u := unwind.NewRegisters(architecture)
	for number, value := range r.Regs {
		u.Set(number, value)
	}
	u.Set(dwarfSP, r.Sp)
	u.SetPC(r.Pc)
	return u
}

// systemCall finds none. By the time of a stop, this kernel has forgotten the call, and put its result over the first argument.
func (r *registers) systemCall() (systemCall, bool) { return systemCall{}, false }
