package elffile

import (
	"debug/elf"
	"encoding/hex"

	"github.com/hotlens/hotlens/internal/base/cursor"
)

const (
	noteBuildID  = 3
	noteBoltInfo = 4

	// maxNoteSize is above the longest command line that Linux usually allows.
	maxNoteSize = 4 << 20
	// maxSegmentsSearched is for notes, which linkers put among the first dozen.
	maxSegmentsSearched = 64
)

// BuildID returns the GNU build ID in hex, or "".
func (f *File) BuildID() string {
	if s := f.Section(".note.gnu.build-id"); s != nil {
		return hex.EncodeToString(f.gnuNote(s.Offset, s.Size, noteBuildID))
	}
	// The kernel merges its notes into one section, and some files have no sections.
	for _, p := range f.Segments[:min(len(f.Segments), maxSegmentsSearched)] {
		if p.Type != elf.PT_NOTE {
			continue
		}
		if id := f.gnuNote(p.Off, p.Filesz, noteBuildID); id != nil {
			return hex.EncodeToString(id)
		}
	}
	return ""
}

// BoltInfo returns the text that BOLT leaves in each of its outputs.
func (f *File) BoltInfo() (text string, ok bool) {
	s := f.Section(".note.bolt_info")
	if s == nil {
		return "", false
	}
	return string(f.gnuNote(s.Offset, s.Size, noteBoltInfo)), true
}

func (f *File) gnuNote(offset, size uint64, kind uint32) []byte {
	for c := f.small(offset, size); c.Len() > 0; {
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

// DebugLink returns the name and checksum of the separate debug file, if one is recorded.
func (f *File) DebugLink() (name string, crc uint32) {
	s := f.Section(".gnu_debuglink")
	if s == nil {
		return "", 0
	}
	c := f.small(s.Offset, s.Size)
	name = string(c.CString())
	c.Skip(-uint64(c.Offset()) % 4)
	crc = c.U32()
	if c.Err() != nil {
		return "", 0
	}
	return name, crc
}

// small reads metadata that a file can do without: if it is damaged, it reads as empty.
func (f *File) small(offset, size uint64) cursor.Cursor {
	data, _ := f.Bytes(offset, min(size, maxNoteSize))
	return cursor.New(data)
}
