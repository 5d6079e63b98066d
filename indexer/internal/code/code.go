// Package code decodes x86-64 and AArch64 machine code, just far enough to follow
// control flow and to tell a function's own bytes from the addresses in it.
//
// It does not know what an instruction computes, and takes for an instruction
// some byte sequences that no processor accepts. It reads no files.
package code

import (
	"fmt"

	"github.com/hotlens/hotlens/internal/objfile"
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

	// Split zeroes, in a function's bytes, every field that a linker may fill in, and
	// appends the references that those fields held to a list. No such field changes an instruction's size
	// or its effect on control flow. After the first bytes that are no instruction, nothing is zeroed.
	Split func(references []Reference, text []byte, address uint64) []Reference
}

// A Reference is an address in an instruction, or a number that may be one.
type Reference struct {
	Target      uint64
	Use         Use
	Size        uint8 // for a Load, how many bytes it reads at most
	Absolute    bool  // not relative to the instruction, so just a number in position-independent code
	MaybeNumber bool  // the instruction would look the same if it were just a number
}

// A Use is what an instruction does with an address.
type Use uint8

// The uses of an address.
const (
	Unknown     Use = iota // it is only part of an address, and the rest was not found
	Branch                 // calls it or jumps to it
	Load                   // reads or writes a value there
	TakeAddress            // keeps it, or indexes from it
)

// For returns the architecture of that name.
func For(name objfile.Architecture) (Architecture, error) {
	switch name {
	case objfile.AMD64:
		return Architecture{Decode: decodeX86, Split: splitX86}, nil
	case objfile.ARM64:
		return Architecture{Decode: decodeARM64, Split: splitARM64}, nil
	}
	return Architecture{}, fmt.Errorf("cannot decode instructions for %v, only for x86-64 and AArch64", name)
}
