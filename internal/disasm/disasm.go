// Package disasm writes x86-64 and AArch64 instructions as text. It wraps golang.org/x/arch,
// mends the faults that are known in it, and shows as bytes what it cannot decode for certain.
// It does not find where instructions start, and knows no symbols.
package disasm

import (
	"fmt"
	"strings"

	"github.com/hotlens/hotlens/internal/objfile"
)

// A Syntax is a way to write x86-64 instructions. AArch64 has only one.
type Syntax string

// The syntaxes. The zero value means Intel.
const (
	Intel Syntax = "intel"
	ATT   Syntax = "att"
)

// An Instruction is the text of some machine code.
type Instruction struct {
	Text      string // a branch's target is at its end, as an address
	Data      uint64 // the address of an operand that is relative to the instruction; else 0
	Undecoded bool   // Text has the bytes
}

// Decode writes the instruction at an address. code must be all of its bytes, and no more.
func Decode(architecture objfile.Architecture, code []byte, address uint64, syntax Syntax) Instruction {
	switch architecture {
	case objfile.AMD64:
		return decodeX86(code, address, syntax)
	case objfile.ARM64:
		return decodeARM64(code, address)
	}
	return Bytes(code)
}

// Bytes writes code as data.
func Bytes(code []byte) Instruction {
	bytes := make([]string, len(code))
	for i, b := range code {
		bytes[i] = fmt.Sprintf("0x%02x", b)
	}
	return Instruction{Text: ".byte " + strings.Join(bytes, ", "), Undecoded: true}
}
