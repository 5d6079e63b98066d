// Package indexer answers questions about one ELF or Mach-O binary: its functions, their
// instructions, and the source that an address came from. It knows nothing of
// profiles or of BOLT's address translation, and searches for no files but
// the companions that debug info names.
//
// [Identify] tells cheaply what a file is, and [Open] gives a [Binary] to ask.
package indexer

import "github.com/hotlens/hotlens/internal/base/addr"

// An Address is a virtual address as the binary's symbols and debug info state it.
type Address = addr.ELF

// A FileOffset is a position in the binary's file.
type FileOffset = addr.FileOffset

// Info is what a binary's headers and notes say about it.
type Info struct {
	Path         string
	BuildID      string // in hex; "" if it has none
	DebugLink    string // the file name in .gnu_debuglink
	DebugLinkCRC uint32
	HasCode      bool // false for a separate debug file
	HasDWARF     bool
	HasSymtab    bool // .symtab or MiniDebugInfo, not just .dynsym
	HasProbes    bool
	HasBAT       bool
	Bolted       bool   // BOLT wrote it
	BoltCommand  string // BOLT's command line
	Instrumented bool   // it is a copy that BOLT instrumented
	Segments     []Segment
	HasGoTable   bool // it is a Go program, whose runtime has a table of functions and lines

	ImageBase Address // of its first loaded segment

	MachO bool // it is for macOS, and its BuildID is its UUID
	// HasDebugMap means that its DWARF is in the object files that it was linked from, as on macOS. Only [Binary.Info] tells.
	HasDebugMap bool
	// In a universal file, Slice is the name of the one that is described, such as "arm64", and Identify lists them all in Slices.
	Slice  string
	Slices []Info
}

// A Segment is a loadable, executable part of the file.
type Segment struct {
	Offset  FileOffset
	Address Address
	Size    uint64
}

// A Symbol is a function in the symbol table.
type Symbol struct {
	Name    string
	Address Address
	Size    uint64 // up to the next symbol if the table says 0
	Local   bool
	File    string // for a local symbol, the nearest file symbol before it
}

// A Location is the source of one address. File is nil where no line table covers it.
type Location struct {
	Position
	Scope *Scope // nil where debug info names no function
}

// A Position is a point in source. Line 0 means that the compiler gave it none.
type Position struct {
	File          *File
	Line          uint32
	Column        uint32
	Discriminator uint32
}

// A File is a source file as debug info records it.
type File struct {
	Path string // clean, with forward slashes; relative only if the compilation directory is
	MD5  string // in hex; "" if not recorded
}

// A Scope is one copy of a function's code: the function itself, with all its
// fragments, or one inlined call of it. The locations of one batch share a
// *Scope exactly when they are in the same copy.
type Scope struct {
	Function *Function
	Parent   *Scope   // what it was inlined into; nil for the outermost
	Call     Position // the inlined call, in Parent
}

// A Function is a function as debug info declares it.
type Function struct {
	Symbol string // the linkage name, or else the plain name; "" if it is in a dwz file that is lost
	File   *File  // nil if not recorded
	Line   uint32

	// For a method with no File, as gcc's lambdas are, this is where its class is declared.
	ClassFile *File
	ClassLine uint32
}

// Declaration returns where a reader would look for the function: at File and Line, or else at its class.
func (f *Function) Declaration() (*File, uint32) {
	if f.ClassFile != nil {
		return f.ClassFile, f.ClassLine
	}
	return f.File, f.Line
}

// An Instruction is what control flow needs to know of a machine instruction.
type Instruction struct {
	Address Address
	Target  Address // of a direct call or jump; else 0
	Size    uint8
	Kind    Kind
}

// A Kind is an instruction's effect on control flow.
type Kind uint8

// The kinds of instruction.
const (
	Plain Kind = iota
	Nop        // padding, unless control runs through it
	Call
	Jump
	ConditionalJump
	Return
	Trap
)
