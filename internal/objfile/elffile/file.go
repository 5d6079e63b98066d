// Package elffile implements [objfile.File] for 64-bit, little-endian ELF.
//
// It stands in for debug/elf, which trusts the lengths in a damaged file and copies each section
// to the heap: 1.6 GB for the debug info of ceph-osd, before the first query.
package elffile

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/hotlens/hotlens/internal/base/cursor"
	"github.com/hotlens/hotlens/internal/objfile"
)

const (
	fileHeaderSize    = 64
	sectionHeaderSize = 64
	segmentHeaderSize = 56

	// maxTableSize bounds a table of headers or names, and so what it costs to look at any file.
	maxTableSize = 64 << 20
	// maxSectionName is far above the names in a linked file.
	maxSectionName = 256
	// maxOverlap is how many times over the sections may hold the file. They hold it once, or a little more if it is damaged.
	maxOverlap = 8
)

// A file is the headers of an ELF file and a way to its content.
type file struct {
	*objfile.Source
	header   objfile.Header
	fileType elf.Type
	sections []section
	segments []elf.ProgHeader

	symtab, dynsym func() (symbolTable, error)
}

// A section adds to a section's header what only ELF has.
type section struct {
	objfile.Section
	Type  elf.SectionType
	Flags elf.SectionFlag
	Link  uint32
}

// Parse reads the headers and notes of an ELF file.
func Parse(source *objfile.Source) (objfile.File, error) { return parse(source) }

func parse(source *objfile.Source) (*file, error) {
	f := &file{Source: source}
	f.symtab = sync.OnceValues(func() (symbolTable, error) { return readTable(f, elf.SHT_SYMTAB) })
	f.dynsym = sync.OnceValues(func() (symbolTable, error) { return readTable(f, elf.SHT_DYNSYM) })
	return f, f.readHeaders()
}

func (f *file) Section(name string) *objfile.Section {
	if s := f.section(name); s != nil {
		return &s.Section
	}
	return nil
}

func (f *file) section(name string) *section {
	return f.firstSection(func(s *section) bool { return s.Name == name && s.InFile })
}

func (f *file) sectionOfType(t elf.SectionType) *section {
	return f.firstSection(func(s *section) bool { return s.Type == t })
}

func (f *file) firstSection(matches func(*section) bool) *section {
	for i := range f.sections {
		if s := &f.sections[i]; matches(s) {
			return s
		}
	}
	return nil
}

func (f *file) readHeaders() error {
	head, err := f.Bytes(0, min(f.Size(), fileHeaderSize))
	if err != nil {
		return err
	}
	var h elf.Header64
	if err := decodeHeader(head, &h); err != nil {
		return err
	}
	if err := f.readSegments(&h); err != nil {
		return fmt.Errorf("program headers: %w", err)
	}
	if err := f.readSections(&h); err != nil {
		return fmt.Errorf("section headers: %w", err)
	}
	f.describe(&h)
	return nil
}

func decodeHeader(head []byte, h *elf.Header64) error {
	switch {
	case !bytes.HasPrefix(head, []byte(elf.ELFMAG)):
		return errors.New("not an ELF file, nor a Mach-O one; name an executable, shared library or debug file")
	case len(head) > elf.EI_CLASS && elf.Class(head[elf.EI_CLASS]) == elf.ELFCLASS32:
		return errors.New("a 32-bit ELF file; only 64-bit ones can be read")
	case len(head) > elf.EI_DATA && elf.Data(head[elf.EI_DATA]) == elf.ELFDATA2MSB:
		return errors.New("a big-endian ELF file; only little-endian ones can be read")
	}
	if _, err := binary.Decode(head, binary.LittleEndian, h); err != nil {
		return fmt.Errorf("the ELF header is cut short at byte %d; build or copy the file again", len(head))
	}
	badSegments := h.Phnum > 0 && h.Phentsize != segmentHeaderSize
	badSections := h.Shoff != 0 && h.Shentsize != sectionHeaderSize
	if badSegments || badSections {
		return errors.New("the ELF header is damaged; build or copy the file again")
	}
	return nil
}

func (f *file) table(offset, count, entrySize uint64) ([]byte, error) {
	if count > maxTableSize/entrySize {
		return nil, fmt.Errorf("the table at byte %d is over the limit of %d bytes: the file is damaged; build or copy it again", offset, maxTableSize)
	}
	if count == 0 {
		return nil, nil
	}
	return f.Bytes(offset, count*entrySize)
}

func (f *file) readSegments(h *elf.Header64) error {
	table, err := f.table(h.Phoff, uint64(h.Phnum), segmentHeaderSize)
	for c := cursor.New(table); c.Len() > 0; {
		f.segments = append(f.segments, elf.ProgHeader{
			Type: elf.ProgType(c.U32()), Flags: elf.ProgFlag(c.U32()),
			Off: c.U64(), Vaddr: c.U64(), Paddr: c.U64(), Filesz: c.U64(), Memsz: c.U64(), Align: c.U64(),
		})
	}
	return err
}

func (f *file) readSections(h *elf.Header64) error {
	if h.Shoff == 0 {
		return nil
	}
	count, namesIndex, err := f.sectionCount(h)
	if err != nil {
		return err
	}
	table, err := f.table(h.Shoff, count, sectionHeaderSize)
	if err != nil {
		return err
	}
	var names []byte
	if namesIndex < count {
		s := decodeSection(table[namesIndex*sectionHeaderSize:], "")
		if names, err = f.table(s.Offset, s.Size, 1); err != nil {
			return err
		}
	}
	f.sections = make([]section, count)
	text := string(names)
	for i := range f.sections {
		f.sections[i] = decodeSection(table[i*sectionHeaderSize:], text)
	}
	return f.checkOverlap()
}

// checkOverlap rejects a file in which many headers point at the same bytes, since reading them all could take hours.
func (f *file) checkOverlap() error {
	var total uint64
	for _, s := range f.sections {
		if s.InFile {
			total += min(s.Size, f.Size()-min(s.Offset, f.Size()))
		}
		if total/maxOverlap > f.Size() {
			return fmt.Errorf("the sections hold the file more than %d times over: it is damaged; build or copy it again", maxOverlap)
		}
	}
	return nil
}

// sectionCount returns the number of sections and the index of their name
// table. Values too large for the file header are kept in section 0.
func (f *file) sectionCount(h *elf.Header64) (count, namesIndex uint64, err error) {
	count, namesIndex = uint64(h.Shnum), uint64(h.Shstrndx)
	if count != 0 && namesIndex != uint64(elf.SHN_XINDEX) {
		return count, namesIndex, nil
	}
	header, err := f.Bytes(h.Shoff, sectionHeaderSize)
	if err != nil {
		return 0, 0, err
	}
	first := decodeSection(header, "")
	if count == 0 {
		count = first.Size
	}
	if namesIndex == uint64(elf.SHN_XINDEX) {
		namesIndex = uint64(first.Link)
	}
	return count, namesIndex, nil
}

func decodeSection(header []byte, names string) section {
	c := cursor.New(header)
	var s section
	s.Name, s.Type, s.Flags = stringAt(names, c.U32(), maxSectionName), elf.SectionType(c.U32()), elf.SectionFlag(c.U64())
	s.Address, s.Offset, s.Size, s.Link = c.U64(), c.U64(), c.U64(), c.U32()
	s.Kind, s.InFile = s.kind(), s.Type != elf.SHT_NOBITS
	return s
}

func (s *section) kind() objfile.SectionKind {
	switch {
	case s.Flags&elf.SHF_ALLOC == 0 && s.Type == elf.SHT_RELA: //nolint:misspell // ELF's own name
		return objfile.StaticRelocations
	case s.Flags&elf.SHF_ALLOC == 0, s.Flags&elf.SHF_TLS != 0, s.Size == 0:
		return objfile.OtherSection
	case s.Flags&elf.SHF_EXECINSTR != 0:
		return objfile.Code
	case s.Type == elf.SHT_PROGBITS && (s.Name == ".got" || s.Name == ".got.plt"):
		return objfile.OffsetTable
	case s.Type == elf.SHT_PROGBITS && s.Flags&elf.SHF_WRITE == 0:
		return objfile.Constants
	}
	return objfile.Data
}

// stringAt returns up to limit bytes of the entry of a string table at an offset, or "" if there is none.
func stringAt(table string, offset uint32, limit int) string {
	if uint64(offset) >= uint64(len(table)) {
		return ""
	}
	rest := table[offset:]
	s, _, _ := strings.Cut(rest[:min(len(rest), limit)], "\x00")
	return s
}
