// Package cursor reads little-endian binary data with bounds checks.
//
// The first error sticks: from then on every read yields zero and Len is 0, so a
// decoder can read like the format it decodes and check Err once at the end.
package cursor

import (
	"bytes"
	"encoding/binary"
	"fmt"
)

// An Error is a failed read and the offset at which it began.
type Error struct {
	Offset int
	Reason string
}

func (e *Error) Error() string { return fmt.Sprintf("byte %d: %s", e.Offset, e.Reason) }

// A Cursor is a position in a byte slice.
type Cursor struct {
	data []byte
	pos  int
	err  error
}

// New returns a cursor at the start of data.
func New(data []byte) Cursor { return Cursor{data: data} }

// Err returns the first failure, as an *Error, or nil.
func (c *Cursor) Err() error { return c.err }

// Offset returns the position of the next byte.
func (c *Cursor) Offset() int { return c.pos }

// Len returns the number of bytes left.
func (c *Cursor) Len() int { return len(c.data) - c.pos }

// Fail records a failure at the current position, unless there already is one.
func (c *Cursor) Fail(format string, args ...any) {
	if c.err == nil {
		c.err = &Error{Offset: c.pos, Reason: fmt.Sprintf(format, args...)}
	}
	c.pos = len(c.data)
}

func (c *Cursor) cut() { c.Fail("the data ends too early") }

// MoveTo moves to an offset from the start of the data.
func (c *Cursor) MoveTo(offset uint64) {
	if c.err != nil || offset > uint64(len(c.data)) {
		c.Fail("offset %d is past the end", offset)
		return
	}
	c.pos = int(offset)
}

// Skip passes over n bytes.
func (c *Cursor) Skip(n uint64) {
	if n > uint64(c.Len()) {
		c.cut()
		return
	}
	c.pos += int(n)
}

// Bytes returns the next n bytes without copying them, or nil if there are fewer.
func (c *Cursor) Bytes(n uint64) []byte {
	if n > uint64(c.Len()) {
		c.cut()
		return nil
	}
	start := c.pos
	c.pos += int(n)
	return c.data[start:c.pos:c.pos]
}

// Rest returns all the bytes that are left, without copying them.
func (c *Cursor) Rest() []byte { return c.Bytes(uint64(c.Len())) }

// CString returns the bytes up to the next NUL, without copying, and passes the NUL.
func (c *Cursor) CString() []byte {
	n := bytes.IndexByte(c.data[c.pos:], 0)
	if n < 0 {
		c.cut()
		return nil
	}
	s := c.Bytes(uint64(n))
	c.pos++
	return s
}

// Count checks a claim that n items of at least itemSize bytes follow, and
// returns n as a length that is safe to allocate, or 0 if they cannot fit.
func (c *Cursor) Count(n uint64, itemSize int) int {
	if n > uint64(c.Len()/itemSize) {
		c.Fail("%d items do not fit in the %d bytes left", n, c.Len())
		return 0
	}
	return int(n)
}

// U8 reads one byte.
func (c *Cursor) U8() uint8 {
	if c.pos >= len(c.data) {
		c.cut()
		return 0
	}
	c.pos++
	return c.data[c.pos-1]
}

// U16 reads a 16-bit number.
func (c *Cursor) U16() uint16 {
	if b := c.Bytes(2); b != nil {
		return binary.LittleEndian.Uint16(b)
	}
	return 0
}

// U32 reads a 32-bit number.
func (c *Cursor) U32() uint32 {
	if b := c.Bytes(4); b != nil {
		return binary.LittleEndian.Uint32(b)
	}
	return 0
}

// U64 reads a 64-bit number.
func (c *Cursor) U64() uint64 {
	if b := c.Bytes(8); b != nil {
		return binary.LittleEndian.Uint64(b)
	}
	return 0
}

// Uint reads a number of 0 to 8 bytes.
func (c *Cursor) Uint(size int) uint64 {
	if rest := c.data[c.pos:]; len(rest) >= 8 { // one load serves every size
		c.pos += size
		return binary.LittleEndian.Uint64(rest) & (1<<uint(8*size) - 1)
	}
	var padded [8]byte
	copy(padded[:], c.Bytes(uint64(size)))
	return binary.LittleEndian.Uint64(padded[:])
}

// ULEB reads an unsigned LEB128 number. Bits beyond the 64th are dropped, since
// linkers pad such numbers.
func (c *Cursor) ULEB() uint64 {
	if c.pos < len(c.data) && c.data[c.pos] < 0x80 { // as most are
		c.pos++
		return uint64(c.data[c.pos-1])
	}
	value, _ := c.leb()
	return value
}

// ULEB2 reads two such numbers, in half the time if both are small.
func (c *Cursor) ULEB2() (first, second uint64) {
	if rest := c.data[c.pos:]; len(rest) >= 2 && rest[0]|rest[1] < 0x80 {
		c.pos += 2
		return uint64(rest[0]), uint64(rest[1])
	}
	return c.ULEB(), c.ULEB()
}

// SLEB reads a signed LEB128 number.
func (c *Cursor) SLEB() int64 {
	value, width := c.leb()
	if width == 0 || width >= 64 {
		return int64(value)
	}
	return int64(value) << (64 - width) >> (64 - width)
}

func (c *Cursor) leb() (value uint64, width uint) {
	for i, b := range c.data[c.pos:] {
		value |= uint64(b&0x7f) << width
		width += 7
		if b < 0x80 {
			c.pos += i + 1
			return value, width
		}
	}
	c.cut()
	return 0, 0
}

// Encoded reads a number in one of the DW_EH_PE formats of .eh_frame. What it is relative to is left to the caller.
func (c *Cursor) Encoded(encoding byte) uint64 {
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
