package symtab

import (
	"context"
	"debug/elf"
	"encoding/binary"
	"fmt"

	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/objfile/elffile"
)

// A table is a symbol table section with its names.
type table struct {
	entries []byte
	names   string
}

func readTable(f *elffile.File, kind elf.SectionType) (table, error) {
	s := f.SectionOfType(kind)
	if s == nil {
		return table{}, nil
	}
	if uint64(s.Link) >= uint64(len(f.Sections)) {
		return table{}, fmt.Errorf("section %s: its names are in section %d, which does not exist; build or copy the file again", s.Name, s.Link)
	}
	entries, err := f.Content(context.Background(), s)
	if err != nil {
		return table{}, err
	}
	names, err := f.Content(context.Background(), &f.Sections[s.Link])
	if err != nil {
		return table{}, err
	}
	t := table{entries, string(names)}
	if t.overclaims(f.CodeRanges()) {
		return table{}, fmt.Errorf("section %s: its symbols share their names or their code more than %d times over; build or copy the file again", s.Name, maxSharing)
	}
	return t, nil
}

// maxSharing is how many times over a table's symbols may hold its names, or the code, beyond the first few megabytes.
// Linkers do merge the ends of names and fold functions, which makes it two or three.
const maxSharing = 64

// overclaims reports whether the table would make work without end out of many symbols for the same bytes.
func (t table) overclaims(code elffile.Ranges) bool {
	const free = 16 << 20
	namesLeft, codeLeft := free+maxSharing*uint64(len(t.names)), uint64(free)
	for _, r := range code {
		saturate.Grow(&codeLeft, saturate.Mul(maxSharing, r.End-r.Start))
	}
	for i := range t.len() {
		e := t.at(i)
		namesLeft = saturate.Sub(namesLeft, uint64(len(t.name(e))))
		if r, ok := code.Find(e.Value); ok {
			codeLeft = saturate.Sub(codeLeft, min(e.Size, r.End-e.Value))
		}
		if namesLeft == 0 || codeLeft == 0 {
			return true
		}
	}
	return false
}

func (t table) len() int { return len(t.entries) / elf.Sym64Size }

func (t table) at(i int) elf.Sym64 {
	b, le := t.entries[i*elf.Sym64Size:], binary.LittleEndian
	return elf.Sym64{Name: le.Uint32(b), Info: b[4], Shndx: le.Uint16(b[6:]), Value: le.Uint64(b[8:]), Size: le.Uint64(b[16:])}
}

func (t table) name(e elf.Sym64) string { return elffile.StringAt(t.names, e.Name, len(t.names)) }
