package symtab

import (
	"cmp"
	"context"
	"debug/elf"
	"slices"

	"github.com/hotlens/hotlens/internal/base/cursor"
	"github.com/hotlens/hotlens/internal/objfile/elffile"
)

// ReadObjects returns the variables and constants that a binary's symbols name, by
// address and then by name. They come from the best table there is.
func ReadObjects(binary, debug *elffile.File) ([]Symbol, error) {
	f, kind := binary, elf.SHT_SYMTAB
	if f.SectionOfType(kind) == nil {
		f = debug
	}
	if f.SectionOfType(kind) == nil {
		f, kind = binary, elf.SHT_DYNSYM
	}
	t, err := readTable(f, kind)
	if err != nil {
		return nil, err
	}
	var objects []Symbol
	for i := range t.len() {
		e := t.at(i)
		if elf.ST_TYPE(e.Info) != elf.STT_OBJECT || elf.SectionIndex(e.Shndx) == elf.SHN_UNDEF {
			continue
		}
		// Of the markers without a size, ordinary code uses one: for C++'s static destructors.
		if name := t.name(e); e.Size > 0 || name == "__dso_handle" {
			objects = append(objects, Symbol{Name: name, Address: e.Value, Size: max(e.Size, 1)})
		}
	}
	slices.SortFunc(objects, func(a, b Symbol) int {
		if a.Address != b.Address {
			return cmp.Compare(a.Address, b.Address)
		}
		return cmp.Compare(a.Name, b.Name)
	})
	return objects, nil
}

// A Relocation tells the dynamic linker what to put in a slot.
type Relocation struct {
	Type   uint32
	Symbol string // "" if it names none
	Addend uint64
}

// ReadRelocations returns the dynamic relocations of the wanted slots.
func ReadRelocations(f *elffile.File, wanted func(slot uint64) bool) (map[uint64]Relocation, error) {
	dynamic, err := readTable(f, elf.SHT_DYNSYM)
	if err != nil {
		return nil, err
	}
	relocations := map[uint64]Relocation{}
	for _, name := range []string{".rela.dyn", ".rela.plt", ".rela.iplt"} {
		content, err := f.Content(context.Background(), f.Section(name))
		if err != nil {
			return nil, err
		}
		for c := cursor.New(content); c.Len() > 0; {
			slot, info, addend := c.U64(), c.U64(), c.U64()
			if !wanted(slot) {
				continue
			}
			r := Relocation{Type: elf.R_TYPE64(info), Addend: addend}
			if index := int(elf.R_SYM64(info)); index > 0 && index < dynamic.len() {
				r.Symbol = dynamic.name(dynamic.at(index))
			}
			relocations[slot] = r
		}
	}
	return relocations, nil
}
