// Package addr gives each address space a type of its own. The spaces coincide
// in simple binaries, so a mix-up would pass most tests; here it does not compile.
package addr

// Runtime is an address in a running process.
type Runtime uint64

// FileOffset is a position in a binary's file.
type FileOffset uint64

// ELF is a virtual address as a binary's own symbols and debug info state it.
type ELF uint64

// Bolted is a virtual address in a binary that BOLT wrote. It says nothing
// about the source until BOLT's address translation has been applied to it.
type Bolted uint64
