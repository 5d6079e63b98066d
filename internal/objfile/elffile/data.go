package elffile

import (
	"context"
	"debug/elf"

	"github.com/hotlens/hotlens/internal/base/cursor"
	"github.com/hotlens/hotlens/internal/objfile"
)

func (f *file) Variables() ([]objfile.Symbol, error) {
	kind := elf.SHT_DYNSYM
	if f.header.Symbols == objfile.AllSymbols {
		kind = elf.SHT_SYMTAB
	}
	t, err := f.symbolTable(kind)
	if err != nil {
		return nil, err
	}
	objects := make([]objfile.Symbol, 0, t.count(isVariable))
	for i := range t.len() {
		e := t.at(i)
		if !isVariable(e) {
			continue
		}
		// Symbols without a size are linker markers. Ordinary code refers only to __dso_handle, for C++'s static destructors.
		if name := t.name(e); e.Size > 0 || name == "__dso_handle" {
			objects = append(objects, objfile.Symbol{Name: name, Address: e.Value, Size: max(e.Size, 1)})
		}
	}
	return objects, nil
}

func isVariable(e elf.Sym64) bool {
	return elf.ST_TYPE(e.Info) == elf.STT_OBJECT && elf.SectionIndex(e.Shndx) != elf.SHN_UNDEF
}

func (f *file) LocalData() ([]objfile.Symbol, error) {
	t, err := f.symbolTable(elf.SHT_SYMTAB)
	if err != nil {
		return nil, err
	}
	code := f.header.CodeRanges()
	isLocalData := func(e elf.Sym64) bool {
		_, inCode := codeEnd(f, code, e)
		return !inCode && binding(e) == objfile.Local && e.Value != 0
	}
	symbols := make([]objfile.Symbol, 0, t.count(isLocalData))
	for i := range t.len() {
		if e := t.at(i); isLocalData(e) {
			symbols = append(symbols, objfile.Symbol{Name: t.name(e), Address: e.Value, Size: e.Size, Binding: objfile.Local})
		}
	}
	return symbols, nil
}

func (f *file) Relocations(wanted func(address uint64) bool) (map[uint64]objfile.Relocation, error) {
	dynamic, err := f.symbolTable(elf.SHT_DYNSYM)
	if err != nil {
		return nil, err
	}
	relocations := map[uint64]objfile.Relocation{}
	for _, name := range []string{".rela.dyn", ".rela.plt", ".rela.iplt"} {
		content, err := f.Content(context.Background(), name)
		if err != nil {
			return nil, err
		}
		for c := cursor.New(content); c.Len() > 0; {
			slot, info, addend := c.U64(), c.U64(), c.U64()
			if !wanted(slot) {
				continue
			}
			r := objfile.Relocation{Type: elf.R_TYPE64(info), Addend: addend}
			if index := int(elf.R_SYM64(info)); index > 0 && index < dynamic.len() {
				r.Symbol = dynamic.name(dynamic.at(index))
			}
			relocations[slot] = r
		}
	}
	return relocations, nil
}
