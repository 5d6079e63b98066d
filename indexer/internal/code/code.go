// Package code decodes x86-64 and AArch64 machine code, just far enough to follow
// control flow and to tell a function's own bytes from the addresses in it.
//
// It does not know what an instruction computes, and takes for an instruction
// some byte sequences that no processor accepts. It reads no files.
package code

import (
	"debug/elf"
	"fmt"
)

// A Kind is an instruction's effect on control flow.
type Kind uint8

// The kinds of instruction.
const (
	Plain Kind = iota
	Nop
	Call
	Jump
	ConditionalJump
	Return
	Trap
)

// An Instruction is what control flow needs to know of a machine instruction.
type Instruction struct {
	Target uint64 // of a direct call or jump; else 0
	Size   uint8  // 0 if the bytes are no instruction, or only the start of one
	Kind   Kind
}

// An Architecture is an instruction set.
type Architecture struct {
	// Decode decodes the instruction at the start of text, which lies at address.
	Decode func(text []byte, address uint64) Instruction
}

// For returns the architecture of an ELF machine.
func For(machine elf.Machine) (Architecture, error) {
	switch machine {
	case elf.EM_X86_64:
		return Architecture{Decode: decodeX86}, nil
	case elf.EM_AARCH64:
		return Architecture{Decode: decodeARM64}, nil
	}
	return Architecture{}, fmt.Errorf("cannot decode instructions for %v, only for x86-64 and AArch64", machine)
}
