package cursor

import (
	"errors"
	"testing"
)

// The encodings are the examples of the DWARF 5 standard, section 7.6.
func TestLEB128(t *testing.T) {
	c := New([]byte{0x7f, 0x80, 0x01, 0xb9, 0x64, 0x7e, 0xff, 0x00, 0xff, 0x7e})
	for _, want := range []uint64{127, 128, 12857} {
		if got := c.ULEB(); got != want {
			t.Errorf("ULEB() = %d, want %d", got, want)
		}
	}
	for _, want := range []int64{-2, 127, -129} {
		if got := c.SLEB(); got != want {
			t.Errorf("SLEB() = %d, want %d", got, want)
		}
	}
	if c.Err() != nil || c.Len() != 0 {
		t.Errorf("ended with error %v and %d bytes left", c.Err(), c.Len())
	}
}

func TestFirstErrorSticks(t *testing.T) {
	for name, read := range map[string]func(*Cursor){
		"number": func(c *Cursor) { c.U32() },
		"LEB128": func(c *Cursor) { c.ULEB() },
		"string": func(c *Cursor) { c.CString() },
		"count":  func(c *Cursor) { c.Count(1<<60, 8) },
	} {
		c := New([]byte{1, 0x80, 0x80})
		c.U8()
		read(&c)
		c.MoveTo(0)
		if got := c.U8(); got != 0 {
			t.Errorf("%s: read %d after a failure", name, got)
		}
		if failure, ok := errors.AsType[*Error](c.Err()); !ok || failure.Offset != 1 {
			t.Errorf("%s: Err() = %v, want a failure at byte 1", name, c.Err())
		}
	}
}
