package bat

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"
)

// checkSound decodes anything, and holds a table that comes of it to its promises.
func checkSound(t *testing.T, note []byte, symbols []Symbol) {
	table, err := Decode(note, symbols)
	if err != nil {
		if !strings.Contains(err.Error(), SectionName) {
			t.Errorf("%q does not name the section", err)
		}
		return
	}
	for _, f := range table.Fragments {
		if f.Parent.Kind != Main || f.Family()[0] != f.Parent || table.Fragment(f.Address) != f {
			t.Fatalf("%+v is not tied into the table", f)
		}
		f.Input(f.Address)
		f.Input(f.Address + Address(f.Size) - 1)
		table.BlockOffset(f.Address, 1)
	}
}

func TestCutNotesAreRefused(t *testing.T) {
	eachFixture(t, ".note", func(t *testing.T, f fixture) {
		note, symbols := f.file(t, ".note"), f.symbols(t)
		payload := note[20:][:binary.LittleEndian.Uint32(note[4:])]
		for n := range payload {
			for _, cut := range [][]byte{note[:n], noteOf(payload[:n])} {
				if _, err := Decode(cut, symbols); err == nil || !strings.Contains(err.Error(), "byte ") {
					t.Fatalf("cut to %d bytes: got %v, want an error with a position", n, err)
				}
			}
		}
	})
}

func TestCorruptNotes(t *testing.T) {
	eachFixture(t, ".note", func(t *testing.T, f fixture) {
		note, symbols := f.file(t, ".note"), f.symbols(t)
		for i := range note {
			for _, flip := range []byte{0x01, 0x80, 0xff} {
				corrupt := slices.Clone(note)
				corrupt[i] ^= flip
				checkSound(t, corrupt, symbols)
			}
		}
	})
}

func TestForeignNote(t *testing.T) {
	_, err := Decode([]byte("\x04\x00\x00\x00\x04\x00\x00\x00\x03\x00\x00\x00GNU\x00abcd"), nil)
	if err == nil || !strings.Contains(err.Error(), "not an address translation note") {
		t.Errorf("got %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	for _, each := range fixturesWith(f, ".note") {
		f.Add(each.file(f, ".note"))
	}
	const base fixture = "22-x86_64"
	for _, layout := range []Layout{Delta, EarlyDelta} {
		f.Add(deltaEncoder{layout: layout}.encode(base.table(f).Fragments))
	}
	symbols := base.symbols(f)
	f.Fuzz(func(t *testing.T, note []byte) { checkSound(t, note, symbols) })
}
