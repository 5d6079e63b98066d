// Package unwind reads from the exception tables which calls of a function have
// a landing pad. It knows nothing of ELF, nor of how to unwind a stack.
package unwind

import (
	"bytes"

	"github.com/hotlens/hotlens/internal/base/cursor"
)

// A Section is the content of a section and where it is loaded.
type Section struct {
	Address uint64
	Data    []byte
}

// A Range is code whose exceptions the function handles itself.
type Range struct{ Start, End uint64 }

// Tables maps the address of each function that has a call-site table to that of the table.
type Tables map[uint64]uint64

// How a pointer is encoded: the low bits say how it is stored, the high ones what it counts from.
const (
	omitted    = 0xff
	pcRelative = 0x10
)

// ReadFrames finds the call-site tables that .eh_frame refers to. It stops at the first damaged record.
func ReadFrames(frames Section) Tables {
	tables := Tables{}
	type common struct{ address, table byte } // encodings
	commons := map[int]common{}
	for c := cursor.New(frames.Data); c.Len() > 0; {
		start := c.Offset()
		length := uint64(c.U32())
		if length == 0 {
			continue
		}
		end := uint64(c.Offset()) + length
		if back := int(c.U32()); back == 0 {
			address, table := readCommon(&c)
			commons[start] = common{address, table}
		} else if in, ok := commons[start+4-back]; ok && in.table != omitted {
			function := readPointer(&c, in.address, frames.Address)
			readNumber(&c, in.address) // its size
			c.ULEB()                   // that of the augmentation
			if table := readPointer(&c, in.table, frames.Address); table != 0 && c.Err() == nil {
				tables[function] = table
			}
		}
		c.MoveTo(end)
	}
	return tables
}

// readCommon reads a CIE's encodings of a function's address and of its table's.
func readCommon(c *cursor.Cursor) (address, table byte) {
	version := c.U8()
	augmentation, ok := bytes.CutPrefix(c.CString(), []byte("z"))
	table = omitted
	if !ok {
		return address, table
	}
	c.ULEB() // alignment of code
	c.SLEB() // and of data
	if version == 1 {
		c.U8() // the return address's register
	} else {
		c.ULEB()
	}
	c.ULEB() // the augmentation's size
	for _, letter := range augmentation {
		switch letter {
		case 'P':
			readNumber(c, c.U8())
		case 'L':
			table = c.U8()
		case 'R':
			address = c.U8()
		}
	}
	return address, table
}

// Guarded returns the ranges of a function that have a landing pad.
func (t Tables) Guarded(function uint64, exceptions Section) []Range {
	table, ok := t[function]
	if !ok || table < exceptions.Address {
		return nil
	}
	c := cursor.New(exceptions.Data)
	c.MoveTo(table - exceptions.Address)
	if encoding := c.U8(); encoding != omitted {
		readNumber(&c, encoding) // where the pads count from
	}
	if c.U8() != omitted {
		c.ULEB() // where the types are
	}
	encoding := c.U8()
	sites := cursor.New(c.Bytes(c.ULEB()))
	var ranges []Range
	for sites.Len() > 0 {
		start, size, pad := readNumber(&sites, encoding), readNumber(&sites, encoding), readNumber(&sites, encoding)
		sites.ULEB()
		if pad != 0 && sites.Err() == nil {
			ranges = append(ranges, Range{function + start, function + start + size})
		}
	}
	return ranges
}

func readPointer(c *cursor.Cursor, encoding byte, section uint64) uint64 {
	here := section + uint64(c.Offset())
	pointer := readNumber(c, encoding)
	if pointer != 0 && encoding&0x70 == pcRelative {
		pointer += here
	}
	return pointer
}

func readNumber(c *cursor.Cursor, encoding byte) uint64 {
	switch encoding & 0x0f {
	case 0x00, 0x04, 0x0c:
		return c.U64()
	case 0x01:
		return c.ULEB()
	case 0x02:
		return uint64(c.U16())
	case 0x03:
		return uint64(c.U32())
	case 0x09:
		return uint64(c.SLEB())
	case 0x0a:
		return uint64(int16(c.U16()))
	case 0x0b:
		return uint64(int32(c.U32()))
	}
	c.Fail("unknown pointer encoding %#x", encoding)
	return 0
}
