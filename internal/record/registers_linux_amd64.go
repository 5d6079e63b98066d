package record

import (
	"golang.org/x/sys/unix"

	"github.com/hotlens/hotlens/internal/attribute/unwind"
	"github.com/hotlens/hotlens/internal/objfile"
)

const (
	architecture = objfile.AMD64
	dwarfSP      = 7
)

// registers are those of a stopped thread.
type registers struct{ unix.PtraceRegs }

// isNative is false for a 32-bit program, whose registers have another layout.
func (r *registers) isNative() bool {
	const codeSegment64 = 0x33
	return r.Cs == codeSegment64
}

func (r *registers) forUnwinding() unwind.Registers {
	u := unwind.NewRegisters(architecture)
	for number, value := range [...]uint64{r.Rax, r.Rdx, r.Rcx, r.Rbx, r.Rsi, r.Rdi, r.Rbp, r.Rsp, r.R8, r.R9, r.R10, r.R11, r.R12, r.R13, r.R14, r.R15} {
		u.Set(number, value)
	}
	u.SetPC(r.Rip)
	return u
}

// systemCall returns the call that the thread is in or is leaving, if any.
func (r *registers) systemCall() (systemCall, bool) {
	return systemCall{int64(r.Orig_rax), [3]*uint64{&r.Rdi, &r.Rsi, &r.Rdx}, &r.Rax}, r.isNative() && int64(r.Orig_rax) >= 0
}
