// Package lsda finds which calls of a function have a landing pad, from the language-specific
// data area (LSDA) that its FDE in .eh_frame points to. It does not unwind stacks.
package lsda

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

// Tables maps the address of each function that has an LSDA to the address of the LSDA.
type Tables map[uint64]uint64

// How a pointer is encoded: the low bits say how it is stored, the high ones what it counts from.
const (
	omitted    = 0xff
	pcRelative = 0x10
)

// ReadFrames finds the LSDAs that .eh_frame refers to. It stops at the first damaged record.
func ReadFrames(frames Section) Tables {
	tables := Tables{}
	type encodings struct{ address, table byte }
	cies := map[int]encodings{}
	for c := cursor.New(frames.Data); c.Len() > 0; {
		start := c.Offset()
		length := uint64(c.U32())
		if length == 0 {
			continue
		}
		end := uint64(c.Offset()) + length
		if ciePointer := int(c.U32()); ciePointer == 0 {
			address, table := readCIE(&c)
			cies[start] = encodings{address, table}
		} else if cie, ok := cies[start+4-ciePointer]; ok && cie.table != omitted {
			function := readPointer(&c, cie.address, frames.Address)
			c.Encoded(cie.address) // the function's size
			c.ULEB()               // the size of the FDE's augmentation
			if table := readPointer(&c, cie.table, frames.Address); table != 0 && c.Err() == nil {
				tables[function] = table
			}
		}
		c.MoveTo(end)
	}
	return tables
}

// readCIE returns how the FDEs of a CIE encode the addresses of their function and of its LSDA.
func readCIE(c *cursor.Cursor) (address, table byte) {
	version := c.U8()
	augmentation, ok := bytes.CutPrefix(c.CString(), []byte("z"))
	table = omitted
	if !ok {
		return address, table
	}
	c.ULEB() // alignment of code
	c.SLEB() // alignment of data
	if version == 1 {
		c.U8() // the return address's register
	} else {
		c.ULEB()
	}
	c.ULEB() // the augmentation's size
	for _, letter := range augmentation {
		switch letter {
		case 'P':
			c.Encoded(c.U8())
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
		c.Encoded(encoding) // the base of the landing pads
	}
	if c.U8() != omitted {
		c.ULEB() // the offset of the type table
	}
	encoding := c.U8()
	sites := cursor.New(c.Bytes(c.ULEB()))
	var ranges []Range
	for sites.Len() > 0 {
		start, size, pad := sites.Encoded(encoding), sites.Encoded(encoding), sites.Encoded(encoding)
		sites.ULEB()
		if pad != 0 && sites.Err() == nil {
			ranges = append(ranges, Range{function + start, function + start + size})
		}
	}
	return ranges
}

func readPointer(c *cursor.Cursor, encoding byte, section uint64) uint64 {
	here := section + uint64(c.Offset())
	pointer := c.Encoded(encoding)
	if pointer != 0 && encoding&0x70 == pcRelative {
		pointer += here
	}
	return pointer
}
