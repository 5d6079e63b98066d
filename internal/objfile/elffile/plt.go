package elffile

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"slices"

	"github.com/hotlens/hotlens/internal/objfile"
)

// A stub is PLT code that jumps through a slot of the global offset table.
type stub struct{ address, size, slot uint64 }

// Stubs names each PLT stub after the function that its slot is relocated to.
func (f *file) Stubs(functions []objfile.Symbol) ([]objfile.Symbol, error) {
	stubs, err := findStubs(f)
	if err != nil || len(stubs) == 0 {
		return nil, err
	}
	slots := make(map[uint64]bool, len(stubs))
	for _, s := range stubs {
		slots[s.slot] = true
	}
	relocations, err := f.Relocations(func(slot uint64) bool { return slots[slot] })
	if err != nil {
		return nil, err
	}
	ifuncs := map[uint64]string{} // the slot of an ifunc names no symbol, only its resolver's address
	for i := range functions {
		if s := &functions[i]; s.Indirect {
			ifuncs[s.Address] = s.Name
		}
	}
	var symbols []objfile.Symbol
	for _, s := range stubs {
		r := relocations[s.slot]
		if name := cmp.Or(r.Symbol, ifuncs[r.Addend]); name != "" {
			symbols = append(symbols, objfile.Symbol{Name: name + "@PLT", Address: s.address, Size: s.size})
		}
	}
	return symbols, nil
}

func findStubs(f *file) ([]stub, error) {
	var stubs []stub
	for _, name := range []string{".plt", ".plt.got", ".plt.sec", ".iplt"} {
		s := f.section(name)
		code, err := f.Content(context.Background(), name)
		switch {
		case err != nil:
			return nil, err
		case s == nil:
		case f.header.Architecture == objfile.AMD64:
			stubs = append(stubs, x86Stubs(s, code)...)
		case f.header.Architecture == objfile.ARM64:
			stubs = append(stubs, arm64Stubs(s, code)...)
		}
	}
	return stubs, nil
}

func x86Stubs(s *section, code []byte) []stub {
	const (
		endbr64      = "\xf3\x0f\x1e\xfa"
		bnd          = "\xf2"
		indirectJump = "\xff\x25"
		shortPadding = "\x66\x90"
	)
	size := 16
	if len(code) >= 8 && string(code[6:8]) == shortPadding {
		size = 8
	}
	var stubs []stub
	address := s.Address
	for entry := range slices.Chunk(code, size) {
		rest := bytes.TrimPrefix(bytes.TrimPrefix(entry, []byte(endbr64)), []byte(bnd))
		if rest, ok := bytes.CutPrefix(rest, []byte(indirectJump)); ok && len(rest) >= 4 {
			next := address + uint64(len(entry)-len(rest)+4)
			stubs = append(stubs, stub{address, uint64(len(entry)), next + uint64(int32(binary.LittleEndian.Uint32(rest)))})
		}
		address += uint64(size)
	}
	return stubs
}

func arm64Stubs(s *section, code []byte) []stub {
	const (
		btiC                = 0xd503245f
		adrpMask, adrpX16   = 0x9f00001f, 0x90000010
		loadMask, loadToX17 = 0xffc003ff, 0xf9400211 // ldr x17, [x16, #offset]
	)
	word := func(at int) uint32 { return binary.LittleEndian.Uint32(code[at:]) }
	var stubs []stub
	for at := 0; at+8 <= len(code); at += 4 {
		adrp, load := word(at), word(at+4)
		if adrp&adrpMask != adrpX16 || load&loadMask != loadToX17 {
			continue
		}
		address := s.Address + uint64(at)
		pages := int64(int32(adrp<<8)>>13<<2) | int64(adrp>>29&3)
		slot := address&^0xfff + uint64(pages<<12) + uint64(load>>10&0xfff)*8
		if at >= 4 && word(at-4) == btiC {
			address -= 4
		}
		if n := len(stubs); n > 0 {
			stubs[n-1].size = address - stubs[n-1].address
		}
		stubs = append(stubs, stub{address, s.Address + s.Size - address, slot})
	}
	return stubs
}
