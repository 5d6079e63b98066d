// Package elffile reads the headers and sections of a linked, 64-bit,
// little-endian ELF file. It does not know what the sections mean.
//
// Unlike debug/elf it checks every length against the file's size before it
// allocates, and hands out sections without copying them.
package elffile

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/hotlens/hotlens/internal/base/cursor"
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

// A File is the headers of an ELF file and a way to its content.
type File struct {
	Type     elf.Type
	Machine  elf.Machine
	Sections []Section
	Segments []elf.ProgHeader

	reader io.ReaderAt
	size   uint64
	image  []byte // the whole file, if it is in memory
	mapped bool
}

// A Section is a section header.
type Section struct {
	Name    string
	Type    elf.SectionType
	Flags   elf.SectionFlag
	Address uint64
	Offset  uint64
	Size    uint64 // as stored, so compressed if the section is
	Link    uint32
}

// IsCode reports whether the section holds instructions, or stands for one that does in a debug file.
func (s *Section) IsCode() bool {
	const code = elf.SHF_ALLOC | elf.SHF_EXECINSTR
	return s.Flags&code == code && s.Size > 0
}

// Read reads the headers of a file of the given size. Content is read from r on demand.
func Read(r io.ReaderAt, size int64) (*File, error) {
	f := &File{reader: r, size: uint64(size)}
	return f, f.readHeaders()
}

// Parse reads the headers of a file that is in memory. Content is shared with image.
func Parse(image []byte) (*File, error) {
	f := &File{size: uint64(len(image)), image: image}
	return f, f.readHeaders()
}

// Section returns the first section of that name that has content in this file, or nil.
func (f *File) Section(name string) *Section {
	for i := range f.Sections {
		if s := &f.Sections[i]; s.Name == name && s.Type != elf.SHT_NOBITS {
			return s
		}
	}
	return nil
}

// SectionOfType returns the first section of that type, or nil.
func (f *File) SectionOfType(t elf.SectionType) *Section {
	for i := range f.Sections {
		if s := &f.Sections[i]; s.Type == t {
			return s
		}
	}
	return nil
}

// Bytes returns a part of the file, which the caller must not change.
func (f *File) Bytes(offset, size uint64) ([]byte, error) {
	if offset > f.size || size > f.size-offset {
		return nil, fmt.Errorf("%d bytes at byte %d lie past the end at byte %d: the file is cut short or damaged; build or copy it again", size, offset, f.size)
	}
	if f.reader == nil {
		return f.image[offset : offset+size : offset+size], nil
	}
	data := make([]byte, size)
	if n, err := f.reader.ReadAt(data, int64(offset)); n < len(data) {
		return nil, fmt.Errorf("byte %d: %w", offset, err)
	}
	return data, nil
}

func (f *File) readHeaders() error {
	head, err := f.Bytes(0, min(f.size, fileHeaderSize))
	if err != nil {
		return err
	}
	var h elf.Header64
	if err := decodeHeader(head, &h); err != nil {
		return err
	}
	f.Type, f.Machine = elf.Type(h.Type), elf.Machine(h.Machine)
	if err := f.readSegments(&h); err != nil {
		return fmt.Errorf("program headers: %w", err)
	}
	if err := f.readSections(&h); err != nil {
		return fmt.Errorf("section headers: %w", err)
	}
	return nil
}

func decodeHeader(head []byte, h *elf.Header64) error {
	switch {
	case !bytes.HasPrefix(head, []byte(elf.ELFMAG)):
		return errors.New("not an ELF file; name a Linux executable, shared library or debug file")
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

func (f *File) table(offset, count, entrySize uint64) ([]byte, error) {
	if count > maxTableSize/entrySize {
		return nil, fmt.Errorf("the table at byte %d is over the limit of %d bytes: the file is damaged; build or copy it again", offset, maxTableSize)
	}
	if count == 0 {
		return nil, nil
	}
	return f.Bytes(offset, count*entrySize)
}

func (f *File) readSegments(h *elf.Header64) error {
	table, err := f.table(h.Phoff, uint64(h.Phnum), segmentHeaderSize)
	for c := cursor.New(table); c.Len() > 0; {
		f.Segments = append(f.Segments, elf.ProgHeader{
			Type: elf.ProgType(c.U32()), Flags: elf.ProgFlag(c.U32()),
			Off: c.U64(), Vaddr: c.U64(), Paddr: c.U64(), Filesz: c.U64(), Memsz: c.U64(), Align: c.U64(),
		})
	}
	return err
}

func (f *File) readSections(h *elf.Header64) error {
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
	f.Sections = make([]Section, count)
	text := string(names)
	for i := range f.Sections {
		f.Sections[i] = decodeSection(table[i*sectionHeaderSize:], text)
	}
	return f.checkOverlap()
}

// Extent returns the part of a section that lies within the file.
func (f *File) Extent(s Section) (offset, size uint64) {
	offset = min(s.Offset, f.size)
	return offset, min(s.Size, f.size-offset)
}

// checkOverlap keeps a small file from making work without end out of many headers for the same bytes.
func (f *File) checkOverlap() error {
	var total uint64
	for _, s := range f.Sections {
		if s.Type != elf.SHT_NOBITS {
			_, size := f.Extent(s)
			total += size
		}
		if total/maxOverlap > f.size {
			return fmt.Errorf("the sections hold the file more than %d times over: it is damaged; build or copy it again", maxOverlap)
		}
	}
	return nil
}

// sectionCount returns the number of sections and the index of their name
// table. Values too large for the file header are kept in section 0.
func (f *File) sectionCount(h *elf.Header64) (count, namesIndex uint64, err error) {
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

func decodeSection(header []byte, names string) Section {
	c := cursor.New(header)
	return Section{
		Name: StringAt(names, c.U32(), maxSectionName), Type: elf.SectionType(c.U32()), Flags: elf.SectionFlag(c.U64()),
		Address: c.U64(), Offset: c.U64(), Size: c.U64(), Link: c.U32(),
	}
}

// StringAt returns up to limit bytes of the entry of a string table at an offset, or "" if there is none.
func StringAt(table string, offset uint32, limit int) string {
	if uint64(offset) >= uint64(len(table)) {
		return ""
	}
	rest := table[offset:]
	s, _, _ := strings.Cut(rest[:min(len(rest), limit)], "\x00")
	return s
}
