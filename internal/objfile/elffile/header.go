package elffile

import (
	"debug/elf"
	"encoding/hex"
	"errors"
	"fmt"

	"github.com/hotlens/hotlens/internal/base/cursor"
	"github.com/hotlens/hotlens/internal/objfile"
)

const (
	noteBuildID  = 3
	noteBoltInfo = 4

	// maxNoteSize is above the longest command line that Linux usually allows.
	maxNoteSize = 4 << 20
	// maxSegmentsSearched bounds the search for notes, which linkers put among the first dozen segments.
	maxSegmentsSearched = 64
)

func (f *file) Header() *objfile.Header { return &f.header }

// describe fills in the header, once the sections and segments are read.
func (f *file) describe(elfHeader *elf.Header64) {
	h := &f.header
	f.fileType = elf.Type(elfHeader.Type)
	h.Architecture, h.PositionIndependent = architecture(elf.Machine(elfHeader.Machine)), f.fileType == elf.ET_DYN
	h.Entry, h.BuildID = elfHeader.Entry, f.buildID()
	h.DebugLink, h.DebugLinkCRC = f.debugLink()
	if s := f.section(".note.bolt_info"); s != nil {
		h.Bolted, h.BoltInfo = true, string(f.gnuNote(s.Offset, s.Size, noteBoltInfo))
	}
	if s := f.dwarfSection("info"); s != nil {
		h.HasDWARF = s.Size > 0
	}
	if f.sectionOfType(elf.SHT_SYMTAB) != nil {
		h.Symbols = objfile.AllSymbols
	} else if f.section(".gnu_debugdata") != nil {
		h.Symbols = objfile.FunctionSymbols
	}
	loaded := false
	for _, p := range f.segments {
		if p.Type == elf.PT_LOAD && !loaded {
			h.ImageBase, loaded = p.Vaddr, true
		}
		if p.Type == elf.PT_LOAD && p.Flags&elf.PF_X != 0 {
			h.CodeSegments = append(h.CodeSegments, objfile.Segment{Offset: p.Off, Address: p.Vaddr, Size: p.Filesz})
		}
	}
	h.HasCode = len(f.sections) == 0 && len(h.CodeSegments) > 0
	for _, s := range f.sections {
		h.Sections = append(h.Sections, s.Section)
		h.HasCode = h.HasCode || s.Kind == objfile.Code && s.InFile
	}
}

func architecture(machine elf.Machine) objfile.Architecture {
	switch machine {
	case elf.EM_X86_64:
		return objfile.AMD64
	case elf.EM_AARCH64:
		return objfile.ARM64
	}
	return objfile.Architecture(machine.String())
}

func (f *file) CheckLinked() error {
	switch f.fileType {
	case elf.ET_EXEC, elf.ET_DYN:
		return nil
	case elf.ET_REL:
		return errors.New("an object file, whose code has no addresses yet; name the executable or shared library that it is linked into")
	case elf.ET_CORE:
		return errors.New("a core dump; name the executable or shared library")
	}
	return fmt.Errorf("an ELF file of type %v; name an executable, shared library or debug file", f.fileType)
}

// buildID returns the GNU build ID in hex, or "".
func (f *file) buildID() string {
	if s := f.section(".note.gnu.build-id"); s != nil {
		return hex.EncodeToString(f.gnuNote(s.Offset, s.Size, noteBuildID))
	}
	// The kernel merges its notes into one section, and some files have no sections.
	for _, p := range f.segments[:min(len(f.segments), maxSegmentsSearched)] {
		if p.Type != elf.PT_NOTE {
			continue
		}
		if id := f.gnuNote(p.Off, p.Filesz, noteBuildID); id != nil {
			return hex.EncodeToString(id)
		}
	}
	return ""
}

func (f *file) gnuNote(offset, size uint64, kind uint32) []byte {
	for c := f.optional(offset, size); c.Len() > 0; {
		nameSize, contentSize, noteKind := uint64(c.U32()), uint64(c.U32()), c.U32()
		name := c.Bytes(nameSize)
		c.Skip(-nameSize % 4)
		content := c.Bytes(contentSize)
		if noteKind == kind && string(name) == "GNU\x00" {
			return content
		}
		c.Skip(-contentSize % 4)
	}
	return nil
}

// debugLink returns the name and checksum of the separate debug file, if one is recorded.
func (f *file) debugLink() (name string, crc uint32) {
	s := f.section(".gnu_debuglink")
	if s == nil {
		return "", 0
	}
	c := f.optional(s.Offset, s.Size)
	name = string(c.CString())
	c.Skip(-uint64(c.Offset()) % 4)
	crc = c.U32()
	if c.Err() != nil {
		return "", 0
	}
	return name, crc
}

// optional reads metadata that a file can do without: if it is damaged, it reads as empty.
func (f *file) optional(offset, size uint64) cursor.Cursor {
	data, _ := f.Bytes(offset, min(size, maxNoteSize))
	return cursor.New(data)
}
