package elffile

import (
	"context"
	"debug/elf"
	"encoding/binary"
	"fmt"

	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/objfile"
)

// A symbolTable is a symbol table section with its names.
type symbolTable struct {
	entries []byte
	names   string
}

// symbolTable returns the symbol table of a kind, whose names are copied only once.
func (f *file) symbolTable(kind elf.SectionType) (symbolTable, error) {
	if kind == elf.SHT_SYMTAB {
		return f.symtab()
	}
	return f.dynsym()
}

func readTable(f *file, kind elf.SectionType) (symbolTable, error) {
	s := f.sectionOfType(kind)
	if s == nil {
		return symbolTable{}, nil
	}
	if uint64(s.Link) >= uint64(len(f.sections)) {
		return symbolTable{}, fmt.Errorf("section %s: its names are in section %d, which does not exist; build or copy the file again", s.Name, s.Link)
	}
	entries, err := f.content(context.Background(), s)
	if err != nil {
		return symbolTable{}, err
	}
	names, err := f.content(context.Background(), &f.sections[s.Link])
	if err != nil {
		return symbolTable{}, err
	}
	t := symbolTable{entries, string(names)}
	if t.exceedsSharing(f.header.CodeRanges()) {
		return symbolTable{}, fmt.Errorf("section %s: its symbols share their names or their code more than %d times over; build or copy the file again", s.Name, maxSharing)
	}
	return t, nil
}

// maxSharing is how many times over a table's symbols may hold its names, or the code, beyond the first few megabytes.
// Linkers do merge the ends of names and fold functions, which makes it two or three.
const maxSharing = 64

// exceedsSharing reports whether so many symbols point at the same name or code that reading them all could take hours.
func (t symbolTable) exceedsSharing(code objfile.Ranges) bool {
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

func (t symbolTable) len() int { return len(t.entries) / elf.Sym64Size }

func (t symbolTable) at(i int) elf.Sym64 {
	b, le := t.entries[i*elf.Sym64Size:], binary.LittleEndian
	return elf.Sym64{Name: le.Uint32(b), Info: b[4], Shndx: le.Uint16(b[6:]), Value: le.Uint64(b[8:]), Size: le.Uint64(b[16:])}
}

func (t symbolTable) name(e elf.Sym64) string { return stringAt(t.names, e.Name, len(t.names)) }

func (t symbolTable) count(wanted func(elf.Sym64) bool) (n int) {
	for i := range t.len() {
		if wanted(t.at(i)) {
			n++
		}
	}
	return n
}
