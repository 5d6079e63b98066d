package indexer_test

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ulikunitz/xz"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

// writeELF writes a program whose content starts at byte 64, with these section headers after a null one.
func writeELF(t *testing.T, content []byte, sections ...elf.Section64) string {
	t.Helper()
	const headerSize = 64
	header := elf.Header64{
		Type: uint16(elf.ET_EXEC), Machine: uint16(elf.EM_X86_64),
		Shoff: headerSize + uint64(len(content)), Shentsize: 64, Shnum: uint16(len(sections) + 1),
	}
	header.Shstrndx = uint16(1 + slices.IndexFunc(sections, func(s elf.Section64) bool { return s.Type == uint32(elf.SHT_STRTAB) && s.Name != 0 }))
	copy(header.Ident[:], elf.ELFMAG+"\x02\x01\x01")
	path := filepath.Join(t.TempDir(), "app")
	toolchain.WriteFile(t, path, slices.Concat(encoded(t, header), content, encoded(t, elf.Section64{}), encoded(t, sections)))
	return path
}

func encoded(t *testing.T, value any) []byte {
	t.Helper()
	data, err := binary.Append(nil, binary.LittleEndian, value)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestManySectionsForTheSameBytes(t *testing.T) {
	const size = 1 << 20
	section := elf.Section64{Type: uint32(elf.SHT_PROGBITS), Off: 64, Size: size}
	if _, err := indexer.Identify(writeELF(t, make([]byte, size), section, section)); err != nil {
		t.Errorf("two sections overlap: %v", err)
	}
	path := writeELF(t, make([]byte, size), slices.Repeat([]elf.Section64{section}, 1000)...)
	_, err := indexer.Identify(path)
	wantError(t, err, path, "more than 8 times over")
}

func TestManySymbolsForTheSameBytes(t *testing.T) {
	const size, address = 1 << 20, 0x400000
	function := elf.Sym64{Name: size - 1, Info: elf.ST_INFO(elf.STB_GLOBAL, elf.STT_FUNC), Shndx: 1, Value: address, Size: 1}
	longName, longCode := function, function
	longName.Name, longCode.Size = 0, size
	for symbol, refused := range map[elf.Sym64]bool{function: false, longName: true, longCode: true} {
		table := encoded(t, slices.Repeat([]elf.Sym64{symbol}, 1000))
		path := writeELF(t, append(bytes.Repeat([]byte("x"), size), table...),
			elf.Section64{Type: uint32(elf.SHT_PROGBITS), Flags: uint64(elf.SHF_ALLOC | elf.SHF_EXECINSTR), Addr: address, Off: 64, Size: size},
			elf.Section64{Type: uint32(elf.SHT_STRTAB), Off: 64, Size: size},
			elf.Section64{Type: uint32(elf.SHT_SYMTAB), Off: 64 + size, Size: uint64(len(table)), Link: 2},
		)
		b, err := indexer.Open(path, indexer.Options{})
		if refused {
			wantError(t, err, path, "more than 64 times over")
		} else if err != nil || b.Close() != nil {
			t.Errorf("a thousand aliases: %v", err)
		}
	}
}

func TestMiniDebugInfoThatGrowsWithoutEnd(t *testing.T) {
	const names = "\x00.gnu_debugdata\x00.shstrtab\x00"
	var packed bytes.Buffer
	w, err := xz.NewWriter(&packed)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := w.Write(make([]byte, 1<<20)); err != nil || w.Close() != nil {
		t.Fatal("cannot pack: ", err)
	}
	streams := bytes.Repeat(packed.Bytes(), 1000)
	path := writeELF(t, append([]byte(names), streams...),
		elf.Section64{Name: uint32(strings.Index(names, ".shstrtab")), Type: uint32(elf.SHT_STRTAB), Off: 64, Size: uint64(len(names))},
		elf.Section64{Name: 1, Type: uint32(elf.SHT_PROGBITS), Off: 64 + uint64(len(names)), Size: uint64(len(streams))},
	)
	_, err = indexer.Open(path, indexer.Options{})
	wantError(t, err, path, ".gnu_debugdata", "unpack to more than")
}
