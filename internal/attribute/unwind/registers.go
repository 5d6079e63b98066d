package unwind

import (
	"math"
	"math/bits"

	"github.com/hotlens/hotlens/internal/objfile"
)

// A register is a register's number in DWARF.
type register uint8

const (
	// maxColumns covers the general registers and the PC. No rule for another register bears on finding a caller.
	maxColumns = 33
	// registerVG is the length of AArch64's scalable vectors, which expressions read.
	registerVG = 46

	arm64LinkRegister = 30
)

// An abi is what unwinding needs to know of an architecture.
type abi struct {
	sp, fp, pc register
	// addressMask drops the signature that pointer authentication adds to a return address.
	addressMask uint64
}

func abiOf(a objfile.Architecture) abi {
	if a == objfile.ARM64 {
		return abi{sp: 31, fp: 29, pc: 32, addressMask: 1<<48 - 1}
	}
	return abi{sp: 7, fp: 6, pc: 16, addressMask: math.MaxUint64}
}

// Registers are the state of a thread.
type Registers struct {
	PC uint64 // set it with SetPC

	architecture objfile.Architecture
	abi          abi
	values       [registerVG + 1]uint64
	known        uint64 // a bit for each of values
}

// NewRegisters returns registers of x86-64 or AArch64, none of which is known yet.
func NewRegisters(a objfile.Architecture) Registers { return Registers{architecture: a, abi: abiOf(a)} }

// Set sets a register by its number in DWARF. On x86-64, 0 to 15 are rax, rdx, rcx, rbx, rsi,
// rdi, rbp, rsp and r8 to r15. On AArch64, 0 to 30 are x0 to x30, and 31 is sp.
func (r *Registers) Set(number int, value uint64) {
	r.values[number] = value
	r.known |= 1 << number
}

// SetPC sets the address of the next instruction.
func (r *Registers) SetPC(pc uint64) {
	r.PC = pc
	r.Set(int(r.abi.pc), pc)
}

// SP returns the stack pointer.
func (r *Registers) SP() uint64 { return r.values[r.abi.sp] }

func (r *Registers) get(number register) (value uint64, ok bool) {
	if r.known>>number&1 == 0 {
		return 0, false
	}
	return r.values[number], true
}

// PerfMask returns the sample_regs_user that asks perf_event_open for the registers that unwinding needs.
func PerfMask(a objfile.Architecture) uint64 {
	if a == objfile.ARM64 {
		return 1<<maxColumns - 1
	}
	return 0xff01ff
}

// FromPerf returns the registers of a perf_event sample, which has a value for each bit of its event's mask.
func FromPerf(a objfile.Architecture, mask uint64, values []uint64) Registers {
	// perf's x86-64 bits are ax, bx, cx, dx, si, di, bp, sp and ip, then flags and segments, then r8 to r15.
	x86 := [...]int8{0, 3, 2, 1, 4, 5, 6, 7, 16, -1, -1, -1, -1, -1, -1, -1, 8, 9, 10, 11, 12, 13, 14, 15}
	r := NewRegisters(a)
	for _, value := range values {
		switch bit := bits.TrailingZeros64(mask); {
		case a == objfile.ARM64 && bit <= registerVG:
			r.Set(bit, value)
		case a == objfile.AMD64 && bit < len(x86) && x86[bit] >= 0:
			r.Set(int(x86[bit]), value)
		}
		mask &= mask - 1
	}
	r.PC = r.values[r.abi.pc]
	return r
}
