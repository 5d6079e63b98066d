// Package machofile implements [objfile.File] for 64-bit Mach-O: programs, libraries, the file
// in a dSYM bundle, and universal files of those. It also follows a debug map to its object files.
//
// It stands in for debug/macho, which reads every symbol and relocation on opening
// a file, where looking for a profile's binary needs only the UUID of each candidate.
package machofile

import (
	"bytes"
	"debug/macho"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/hotlens/hotlens/internal/base/cursor"
	"github.com/hotlens/hotlens/internal/objfile"
)

const (
	headerSize        = 32
	sectionHeaderSize = 80
	nameSize          = 16 // of a segment or section; longer names are cut

	// maxCommandsSize bounds what it costs to look at any file. Real ones have a few kilobytes of load commands.
	maxCommandsSize = 16 << 20
	// maxSections is the most that a symbol can refer to.
	maxSections = 255
)

// The types of file and the load commands that debug/macho has no names for.
const (
	typeCore     macho.Type = 4
	typeDylinker macho.Type = 7
	typeDSYM     macho.Type = 10
	typeKext     macho.Type = 11

	commandUUID              macho.LoadCmd = 0x1b
	commandFunctionStarts    macho.LoadCmd = 0x26
	commandDataInCode        macho.LoadCmd = 0x29
	commandOptimizationHints macho.LoadCmd = 0x2e
	commandMain              macho.LoadCmd = 0x80000028
)

// A file is the load commands of a Mach-O file and a way to its content.
type file struct {
	*objfile.Source
	extent // of the source; offsets in load commands count from its start

	header   objfile.Header
	cpu      cpu
	fileType macho.Type
	sections []section

	symbols, names, indirectSymbols, functionStarts, dataInCode, hints extent
	localSymbols                                                       uint32
	symbolTable                                                        func() (symbolTable, error)
	entry                                                              uint64 // from the image's base
}

// An extent is a part of a file.
type extent struct{ offset, size uint64 }

func damaged(format string, args ...any) error {
	return fmt.Errorf(format+": the file is cut short or damaged; build or copy it again", args...)
}

// read returns a part that a load command names.
func (f *file) read(e extent) ([]byte, error) {
	if e.size == 0 {
		return nil, nil
	}
	if e.offset > f.size || e.size > f.size-e.offset {
		return nil, damaged("%d bytes at byte %d lie past the end at byte %d", e.size, f.offset+e.offset, f.offset+f.size)
	}
	return f.Bytes(f.offset+e.offset, e.size)
}

// parse reads the load commands of the Mach-O file that takes up a part of the source.
func parse(source *objfile.Source, part extent) (*file, error) {
	f := &file{Source: source, extent: part}
	f.symbolTable = sync.OnceValues(f.readSymbolTable)
	head, err := f.read(extent{0, headerSize})
	if err != nil {
		return nil, fmt.Errorf("the Mach-O header: %w", err)
	}
	c := cursor.New(head)
	switch magic := c.U32(); magic {
	case macho.Magic64:
	case macho.Magic32:
		return nil, errors.New("a 32-bit Mach-O file; only 64-bit ones can be read")
	default:
		return nil, errors.New("not a Mach-O file")
	}
	f.cpu, f.fileType = readCPU(c.U32(), c.U32()), macho.Type(c.U32())
	count, size := c.U32(), c.U32()
	if size > maxCommandsSize {
		return nil, damaged("its load commands are over the limit of %d bytes", maxCommandsSize)
	}
	commands, err := f.read(extent{headerSize, uint64(size)})
	if err != nil {
		return nil, fmt.Errorf("the load commands: %w", err)
	}
	c = cursor.New(commands)
	for i := range count {
		kind, size := macho.LoadCmd(c.U32()), uint64(c.U32())
		body := cursor.New(c.Bytes(size - 8))
		if f.readCommand(kind, &body); c.Err() != nil || body.Err() != nil {
			return nil, damaged("load command %d cannot be read", i)
		}
	}
	f.describe()
	return f, nil
}

func (f *file) readCommand(kind macho.LoadCmd, c *cursor.Cursor) {
	table := func(entrySize uint64) extent { return extent{uint64(c.U32()), entrySize * uint64(c.U32())} }
	switch kind {
	case macho.LoadCmdSegment64:
		f.readSegment(c)
	case macho.LoadCmdSymtab:
		f.symbols, f.names = table(symbolSize), table(1)
	case macho.LoadCmdDysymtab:
		c.Skip(4)
		f.localSymbols = c.U32()
		c.Skip(10 * 4) // the other groups of symbols, and three tables that are no longer used
		f.indirectSymbols = table(4)
	case commandUUID:
		f.header.BuildID = hex.EncodeToString(c.Bytes(16))
	case commandFunctionStarts:
		f.functionStarts = table(1)
	case commandDataInCode:
		f.dataInCode = table(1)
	case commandOptimizationHints:
		f.hints = table(1)
	case commandMain:
		f.entry = c.U64()
	}
}

func readName(c *cursor.Cursor) string {
	name, _, _ := bytes.Cut(c.Bytes(nameSize), []byte{0})
	return string(name)
}

func (f *file) readSegment(c *cursor.Cursor) {
	const executable = 4
	name, address, _, offset, size := readName(c), c.U64(), c.U64(), c.U64(), c.U64()
	_, protection, count, _ := c.U32(), c.U32(), c.U32(), c.U32()
	if name == "__TEXT" {
		f.header.ImageBase = address
	}
	if protection&executable != 0 {
		f.header.CodeSegments = append(f.header.CodeSegments, objfile.Segment{Offset: f.offset + offset, Address: address, Size: min(size, f.size)})
	}
	if len(f.sections)+int(count) > maxSections {
		c.Fail("too many sections")
	}
	for range c.Count(uint64(count), sectionHeaderSize) {
		f.sections = append(f.sections, f.readSection(c))
	}
}

func (f *file) Header() *objfile.Header { return &f.header }

// describe fills in the header, once the load commands are read.
func (f *file) describe() {
	h := &f.header
	h.MachO, h.Architecture = true, f.cpu.architecture()
	h.PositionIndependent = true // 64-bit code lies above 4 GiB or is moved there, so it holds no absolute address
	if f.entry != 0 {
		h.Entry = h.ImageBase + f.entry
	}
	if s := f.dwarfSection("info"); s != nil {
		h.HasDWARF = s.Size > 0
	}
	// Apple's strip leaves one local symbol, and a dSYM does not say how many it has.
	if f.localSymbols > 1 || f.fileType == typeDSYM && f.symbols.size > 0 {
		h.Symbols = objfile.AllSymbols
	}
	for _, s := range f.sections {
		h.Sections = append(h.Sections, s.Section)
		h.HasCode = h.HasCode || s.Kind == objfile.Code && s.InFile
	}
}

func isLinked(t macho.Type) bool {
	return t == macho.TypeExec || t == macho.TypeDylib || t == macho.TypeBundle || t == typeDylinker || t == typeDSYM || t == typeKext
}

func (f *file) CheckLinked() error {
	switch {
	case isLinked(f.fileType):
		return nil
	case f.fileType == macho.TypeObj:
		return errors.New("an object file, whose code has no addresses yet; name the executable or library that it is linked into")
	case f.fileType == typeCore:
		return errors.New("a core dump; name the executable or library")
	}
	return fmt.Errorf("a Mach-O file of type %d; name an executable, library or dSYM", f.fileType)
}

// A cpu is what a file or a slice was built for.
type cpu struct {
	kind    macho.Cpu
	variant uint32
}

func readCPU(kind, variant uint32) cpu {
	const capabilities = 0xff << 24
	return cpu{macho.Cpu(kind), variant &^ capabilities}
}

func (c cpu) architecture() objfile.Architecture {
	switch c.kind {
	case macho.CpuAmd64:
		return objfile.AMD64
	case macho.CpuArm64:
		return objfile.ARM64
	}
	return objfile.Architecture(c.String())
}

// String returns the name that lipo and clang's -arch use.
func (c cpu) String() string {
	const haswell, pointerAuthentication = 8, 2
	switch {
	case c == cpu{macho.CpuAmd64, haswell}:
		return "x86_64h"
	case c == cpu{macho.CpuArm64, pointerAuthentication}:
		return "arm64e"
	case c.kind == macho.CpuAmd64:
		return "x86_64"
	}
	return strings.ToLower(strings.TrimPrefix(c.kind.String(), "Cpu"))
}
