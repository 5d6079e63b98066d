package machofile

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/klauspost/compress/zlib"

	"github.com/hotlens/hotlens/internal/base/cursor"
	"github.com/hotlens/hotlens/internal/objfile"
)

// The types of section, which are the low byte of its flags, and the attributes in the other bytes.
const (
	zeroFill           = 0x01
	symbolPointers     = 0x06
	lazySymbolPointers = 0x07
	symbolStubs        = 0x08
	largeZeroFill      = 0x0c
	threadData         = 0x11
	threadZeroFill     = 0x12

	pureInstructions = 0x80000000
	someInstructions = 0x00000400
)

// A section adds to a section's header what only Mach-O has.
// Its Name, such as "__TEXT,__const", has the segment too, since two segments may use one name.
type section struct {
	objfile.Section
	segment, name string
	flags         uint32
	stored        extent
	relocations   extent // only in an object file

	// For stubs and symbol pointers.
	firstIndirect, stubSize uint64
}

func (f *file) readSection(c *cursor.Cursor) section {
	s := section{name: readName(c), segment: readName(c)}
	s.Address, s.Size = c.U64(), c.U64()
	s.stored = extent{uint64(c.U32()), s.Size}
	c.Skip(4) // alignment
	s.relocations = extent{uint64(c.U32()), relocationSize * uint64(c.U32())}
	s.flags, s.firstIndirect, s.stubSize = c.U32(), uint64(c.U32()), uint64(c.U32())
	c.Skip(4)
	s.Name, s.Offset = s.segment+","+s.name, f.offset+s.stored.offset
	s.InFile = s.stored.offset != 0 && !s.is(zeroFill, largeZeroFill, threadZeroFill)
	s.Kind = s.kind()
	if s.Address+s.Size < s.Address {
		c.Fail("section %s runs past the last address", s.Name)
	}
	return s
}

func (s *section) is(types ...uint8) bool { return slices.Contains(types, uint8(s.flags)) }

func (s *section) kind() objfile.SectionKind {
	switch {
	case s.segment == "__DWARF", s.is(threadData, threadZeroFill), s.Size == 0:
		return objfile.OtherSection
	case s.flags&(pureInstructions|someInstructions) != 0:
		return objfile.Code
	case s.is(symbolPointers, lazySymbolPointers) && s.InFile:
		return objfile.OffsetTable
	case s.segment == "__TEXT" && s.InFile:
		return objfile.Constants
	}
	return objfile.Data
}

func (s *section) holds(address uint64) bool { return address-s.Address < s.Size }

// Section takes a section's own name, or its ELF name: ".go.module" stands for __go_module in any segment.
func (f *file) Section(name string) *objfile.Section {
	if s := f.section(name); s != nil {
		return &s.Section
	}
	return nil
}

func (f *file) section(name string) *section {
	translated := "_" + strings.ReplaceAll(name, ".", "_")
	translated = translated[:min(len(translated), nameSize)]
	for i := range f.sections {
		if s := &f.sections[i]; s.InFile && (s.Name == name || s.name == translated) {
			return s
		}
	}
	return nil
}

// dwarfSection returns the section __debug_NAME, or the compressed form that Go's linker writes, or nil.
func (f *file) dwarfSection(name string) *section {
	return cmp.Or(f.section(".debug_"+name), f.section(".zdebug_"+name))
}

func (f *file) Content(ctx context.Context, name string) ([]byte, error) {
	return f.content(ctx, f.section(name))
}

func (f *file) DWARF(ctx context.Context, name string) ([]byte, error) {
	return f.content(ctx, f.dwarfSection(name))
}

func (f *file) content(ctx context.Context, s *section) ([]byte, error) {
	if s == nil || !s.InFile {
		return nil, nil
	}
	data, err := f.read(s.stored)
	if packed, ok := bytes.CutPrefix(data, []byte("ZLIB")); ok && len(packed) >= 8 && strings.HasPrefix(s.name, "__zdebug_") {
		if data, err = f.inflate(ctx, packed[8:], binary.BigEndian.Uint64(packed)); err != nil {
			err = damaged("it does not inflate (%w)", err)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("section %s: %w", s.Name, err)
	}
	return data, nil
}

func (f *file) inflate(ctx context.Context, stream []byte, size uint64) ([]byte, error) {
	const maxRatio, maxSize = 1032, 4 << 30 // the most that deflate can do, and that 32-bit DWARF can address
	if size > min(maxSize, maxRatio*uint64(len(stream))) {
		return nil, fmt.Errorf("%d bytes cannot hold the %d that they claim", len(stream), size)
	}
	return f.Inflate(ctx, stream, int(size), zlib.NewReader)
}
