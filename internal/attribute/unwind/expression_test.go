package unwind

import (
	"encoding/binary"
	"testing"

	"github.com/hotlens/hotlens/internal/objfile"
)

func TestExpressions(t *testing.T) {
	const (
		// GNU ld's PLT entries push a word at their byte 11: rsp + 8 + ((rip&15) >= 11) << 3.
		plt = "\x77\x08\x80\x00\x3f\x1a\x3b\x2a\x33\x24\x22"
		// gcc keeps the CFA of a realigned frame at rbp - 8.
		realigned = "\x76\x78\x06"
		// A frame with one scalable vector: sp + 16 + 8 * VG.
		scalable = "\x8f\x00\x11\x10\x22\x11\x08\x92\x2e\x00\x1e\x22"
	)
	for _, c := range []struct {
		name, expression string
		pc, want         uint64
		failure          End
	}{
		{"PLT before the push", plt, 0x1036, 0x7008, Complete},
		{"PLT after the push", plt, 0x103b, 0x7010, Complete},
		{"realigned", realigned, 0, 0xabc0, Complete},
		{"scalable", scalable, 0, 0x7030, Complete},
		{"beyond the copy", "\x76\x08\x06", 0, 0, StackCut},
		{"unknown register", "\x70\x00", 0, 0, NoRule},
		{"empty stack", "\x13\x13", 0, 0, NoRule},
		{"jump", "\x2f\xfd\xff", 0, 0, NoRule},
	} {
		registers := NewRegisters(objfile.AMD64)
		for number, value := range map[int]uint64{6: 0x7008, 7: 0x7000, 31: 0x7000, registerVG: 4} {
			registers.Set(number, value)
		}
		registers.SetPC(c.pc)
		w := walker{Registers: &registers, memory: &StackCopy{0x7000, binary.LittleEndian.AppendUint64(nil, 0xabc0)}}
		if got, failure := w.evaluate([]byte(c.expression), 0); failure != c.failure || failure == Complete && got != c.want {
			t.Errorf("%s: got %#x with end %d, want %#x with end %d", c.name, got, failure, c.want, c.failure)
		}
	}
}
