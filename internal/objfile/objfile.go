// Package objfile is the interface to a linked binary or its debug file, whatever
// the format. It does not know what code or debug info means.
//
// Each format implements [File] in a package below this one, and package formats chooses among them.
package objfile

import "context"

// A File is an executable, a shared library or a file of debug info.
// The caller must not change anything that its methods return.
type File interface {
	Header() *Header
	// CheckLinked returns an error if the file's code has no final addresses, as in a compiler's output.
	CheckLinked() error

	// Bytes returns a part of the file as it is stored.
	Bytes(offset, size uint64) ([]byte, error)
	// Section returns the first section of that name that has content in this file, or nil.
	Section(name string) *Section
	// Content returns what that section holds, decompressed, or nil if there is none.
	Content(ctx context.Context, name string) ([]byte, error)
	// DWARF is like Content for a DWARF section, named without its prefix: "info" or "line.dwo".
	DWARF(ctx context.Context, name string) ([]byte, error)

	// Functions returns the symbols in code, in the order of the file's fullest symbol table.
	Functions() ([]Symbol, error)
	// Variables returns the symbols of variables and constants in that table.
	Variables() ([]Symbol, error)
	// LocalData returns the local symbols of that table that are not in code, of whatever type and size.
	LocalData() ([]Symbol, error)
	// Stubs returns the stubs through which code calls other libraries, with names like "puts@PLT".
	Stubs(functions []Symbol) ([]Symbol, error)
	// Relocations returns the dynamic relocations of the wanted addresses.
	Relocations(wanted func(address uint64) bool) (map[uint64]Relocation, error)
}

// A Header is what a file says about itself. Reading it is cheap for a file of any size.
type Header struct {
	Architecture        Architecture
	PositionIndependent bool
	Entry               uint64 // the address at which a program starts; 0 for most libraries
	ImageBase           uint64 // the address of the first loaded segment
	BuildID             string // in hex; "" if there is none
	MachO               bool
	Slice               string // in a universal file, the name of this part, such as "arm64"
	DebugLink           string // the name of the separate debug file; "" if none is recorded
	DebugLinkCRC        uint32
	BoltInfo            string // the text that BOLT leaves in its outputs
	Bolted              bool
	HasCode             bool // false for a separate debug file
	HasDWARF            bool
	Symbols             SymbolCoverage
	Sections            []Section
	CodeSegments        []Segment
}

// An Architecture is the name of an instruction set. Those without a constant keep the format's own name.
type Architecture string

// The architectures whose code hotlens can decode.
const (
	AMD64 Architecture = "x86-64"
	ARM64 Architecture = "AArch64"
)

// SymbolCoverage says how much of its symbol table a file still has.
type SymbolCoverage uint8

// The levels of coverage, from least to most.
const (
	ExportedSymbols SymbolCoverage = iota // the file is stripped
	FunctionSymbols                       // it is stripped, but keeps its functions, as in MiniDebugInfo
	AllSymbols
)

// A Segment is a part of the file that the loader maps.
type Segment struct{ Offset, Address, Size uint64 }

// A Section is a named part of a file or of its memory image.
type Section struct {
	Name    string
	Kind    SectionKind
	Address uint64
	Offset  uint64
	Size    uint64 // as stored, so compressed if the section is
	InFile  bool   // false for zeroed data, and for the code of a separate debug file
}

// A SectionKind is what a section is for.
type SectionKind uint8

// The kinds of section.
const (
	OtherSection      SectionKind = iota // it has no address of its own, like debug info or thread-local data
	StaticRelocations                    // kept for tools such as BOLT
	Code
	Constants
	OffsetTable // the addresses that the dynamic linker fills in
	Data        // anything else that is loaded
)

// IsLoaded reports whether the section takes up addresses in the running program.
func (s *Section) IsLoaded() bool { return s.Kind != OtherSection && s.Kind != StaticRelocations }

// A Symbol is a function, a label in code, a stub or a variable.
type Symbol struct {
	Name       string
	File       string // the source file of a local symbol, if the table tells
	Address    uint64
	Size       uint64 // 0 if the table does not tell
	SectionEnd uint64 // the address at which its section ends; only for code
	Binding    Binding
	Untyped    bool // a label, unless no function covers it
	Indirect   bool // an ifunc, whose code picks the real function at load time

	JumpTables uint32 // how many bytes at the end of a function are its jump tables, as on an Intel Mac
}

// A Binding is how far a symbol is visible. Of several names for one address, the lowest binding is the best known.
type Binding uint8

// The bindings.
const (
	Global Binding = iota
	Weak
	Local
)

// A Relocation tells the dynamic linker what to put at an address.
type Relocation struct {
	Type   uint32 // as the format numbers it
	Symbol string // "" if it names none
	Addend uint64
}
