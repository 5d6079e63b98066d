package unwind

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"sort"

	"github.com/hotlens/hotlens/internal/base/cursor"
	"github.com/hotlens/hotlens/internal/objfile"
)

// A section holds CIEs and FDEs.
type section struct {
	address      uint64
	data         []byte
	isDebugFrame bool
}

// A table finds the FDE of an address. Its FDEs are in the order of their code.
type table struct {
	count int
	start func(i int) uint64
	fde   func(i int) (fde, bool)
}

// A cie is a common information entry: what the FDEs that refer to it share.
type cie struct {
	codeAlignment   uint64
	dataAlignment   int64
	returnColumn    uint64
	addressEncoding byte
	augmented       bool // each FDE has augmentation data
	isSignalFrame   bool
	instructions    []byte
}

// An fde is a frame description entry: the CFI of one function, or of one part of it.
type fde struct {
	objfile.Range
	cie
	instructions []byte
}

func (t *table) find(address uint64) (fde, bool) {
	i := sort.Search(t.count, func(i int) bool { return t.start(i) > address })
	if i == 0 {
		return fde{}, false
	}
	f, ok := t.fde(i - 1)
	return f, ok && f.Start <= address && address < f.End
}

// The encodings of a pointer. The low bits say how it is stored, and the high ones what it counts from.
const (
	pointerAbsolute     = 0x00
	pointerInt32        = 0x0b
	pointerPCRelative   = 0x10
	pointerDataRelative = 0x30
)

// readEHFrameHeader returns the linker's sorted table, or nil if it is not in the one layout that linkers write.
// After BOLT, that table leads into both the new .eh_frame and the old one.
func readEHFrameHeader(address uint64, sectionAt func(address uint64) section) *table {
	const version, entrySize = 1, 8
	c := cursor.New(sectionAt(address).data)
	v, frameEncoding, countEncoding, tableEncoding := c.U8(), c.U8(), c.U8(), c.U8()
	c.Encoded(frameEncoding)
	count := c.Count(c.Encoded(countEncoding), entrySize)
	if v != version || tableEncoding != pointerDataRelative|pointerInt32 || count == 0 {
		return nil
	}
	entries := c.Rest()
	pointerAt := func(at int) uint64 { return address + uint64(int32(binary.LittleEndian.Uint32(entries[at:]))) }
	return &table{
		count: count,
		start: func(i int) uint64 { return pointerAt(i * entrySize) },
		fde: func(i int) (fde, bool) {
			at := pointerAt(i*entrySize + entrySize/2)
			s := sectionAt(at)
			return s.readFDE(at - s.address)
		},
	}
}

// scanEHFrame is for a binary without the linker's table, as gcc -static makes.
func scanEHFrame(s section) *table { return s.scan(func(uint64) bool { return true }) }

// scanDebugFrame leaves out the FDEs of discarded code, which the linker moves to addresses such as 0.
func scanDebugFrame(content []byte, code objfile.Ranges) *table {
	return section{data: content, isDebugFrame: true}.scan(code.Contains)
}

// scan sorts the FDEs that come before the first damaged length.
func (s section) scan(wanted func(start uint64) bool) *table {
	type entry struct{ start, offset uint64 }
	var entries []entry
	for c := cursor.New(s.data); c.Len() > 0; {
		offset := uint64(c.Offset())
		length, _ := readLength(&c)
		c.Skip(length)
		if f, ok := s.readFDE(offset); ok && f.Start < f.End && wanted(f.Start) {
			entries = append(entries, entry{f.Start, offset})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.start, b.start) })
	return &table{
		count: len(entries),
		start: func(i int) uint64 { return entries[i].start },
		fde:   func(i int) (fde, bool) { return s.readFDE(entries[i].offset) },
	}
}

func readLength(c *cursor.Cursor) (length uint64, is64Bit bool) {
	if length = uint64(c.U32()); length == math.MaxUint32 {
		return c.U64(), true
	}
	return length, false
}

// openEntry returns a cursor that is past an entry's header and cannot leave the entry. For an FDE, it also returns the offset of its CIE.
func (s section) openEntry(offset uint64) (c cursor.Cursor, cieOffset uint64, isCIE bool) {
	c = cursor.New(s.data)
	c.MoveTo(offset)
	length, is64Bit := readLength(&c)
	start := uint64(c.Offset())
	if c.Skip(length); c.Err() != nil {
		return c, 0, false
	}
	c = cursor.New(s.data[:start+length])
	c.MoveTo(start)
	switch {
	case s.isDebugFrame && is64Bit:
		id := c.U64()
		return c, id, id == math.MaxUint64
	case s.isDebugFrame:
		id := c.U32()
		return c, uint64(id), id == math.MaxUint32
	}
	back := c.U32()
	return c, start - uint64(int32(back)), back == 0
}

func (s section) readFDE(offset uint64) (f fde, ok bool) {
	c, cieOffset, isCIE := s.openEntry(offset)
	if isCIE || c.Err() != nil {
		return f, false
	}
	if f.cie, ok = s.readCIE(cieOffset); !ok {
		return f, false
	}
	here := s.address + uint64(c.Offset())
	f.Start = c.Encoded(f.addressEncoding)
	switch f.addressEncoding & 0xf0 {
	case pointerAbsolute:
	case pointerPCRelative:
		f.Start += here
	default:
		return f, false
	}
	f.End = f.Start + c.Encoded(f.addressEncoding)
	if f.augmented {
		c.Skip(c.ULEB())
	}
	f.instructions = c.Rest()
	return f, c.Err() == nil
}

func (s section) readCIE(offset uint64) (e cie, ok bool) {
	c, _, isCIE := s.openEntry(offset)
	version, augmentation := c.U8(), c.CString()
	if version >= 4 {
		c.Skip(2) // the sizes of an address and a segment
	}
	e.codeAlignment, e.dataAlignment = c.ULEB(), c.SLEB()
	if version == 1 {
		e.returnColumn = uint64(c.U8())
	} else {
		e.returnColumn = c.ULEB()
	}
	var data cursor.Cursor
	if augmentation, e.augmented = bytes.CutPrefix(augmentation, []byte("z")); e.augmented {
		data = cursor.New(c.Bytes(c.ULEB()))
	}
	for _, letter := range augmentation {
		switch letter {
		case 'P': // the personality routine
			data.Encoded(data.U8())
		case 'L': // the encoding of the exception tables' address
			data.U8()
		case 'R':
			e.addressEncoding = data.U8()
		case 'S':
			e.isSignalFrame = true
		case 'B', 'G': // AArch64's signing key and memory tags
		default:
			return e, false
		}
	}
	e.instructions = c.Rest()
	return e, isCIE && c.Err() == nil && data.Err() == nil && e.returnColumn < maxColumns
}
