package elffile

import (
	"debug/elf"
	"fmt"
	"strings"

	"github.com/hotlens/hotlens/internal/objfile"
)

func (f *file) Functions() ([]objfile.Symbol, error) {
	if f.header.Symbols == objfile.AllSymbols {
		return readCode(f, elf.SHT_SYMTAB)
	}
	exported, err := readCode(f, elf.SHT_DYNSYM)
	if err != nil {
		return nil, err
	}
	mini, err := f.miniDebugInfo()
	if err != nil {
		return nil, fmt.Errorf("section .gnu_debugdata: %w; build or copy the file again", err)
	}
	if mini == nil {
		return exported, nil
	}
	// MiniDebugInfo holds the functions that .dynsym lacks.
	rest, err := readCode(mini, elf.SHT_SYMTAB)
	return append(rest, exported...), err
}

func readCode(f *file, kind elf.SectionType) ([]objfile.Symbol, error) {
	t, err := f.symbolTable(kind)
	if err != nil {
		return nil, err
	}
	symbols := make([]objfile.Symbol, 0, t.len())
	code := f.header.CodeRanges()
	file := ""
	for i := range t.len() {
		e := t.at(i)
		kind := elf.ST_TYPE(e.Info)
		if kind == elf.STT_FILE {
			file = t.name(e)
		}
		end, ok := codeEnd(f, code, e)
		if !ok {
			continue
		}
		s := objfile.Symbol{
			Name: t.name(e), Address: e.Value, Size: min(e.Size, end-e.Value), Binding: binding(e),
			Untyped: kind == elf.STT_NOTYPE, Indirect: kind == elf.STT_GNU_IFUNC, SectionEnd: end,
		}
		if s.Binding == objfile.Local {
			s.File = file
		}
		if s.Name != "" && !isMappingSymbol(f.header.Architecture, s.Name) {
			symbols = append(symbols, s)
		}
	}
	return symbols, nil
}

func binding(e elf.Sym64) objfile.Binding {
	switch elf.ST_BIND(e.Info) {
	case elf.STB_LOCAL:
		return objfile.Local
	case elf.STB_WEAK:
		return objfile.Weak
	}
	return objfile.Global
}

// codeEnd reports whether a symbol names code, and where that stretch of code ends.
func codeEnd(f *file, code objfile.Ranges, e elf.Sym64) (uint64, bool) {
	index := elf.SectionIndex(e.Shndx)
	switch elf.ST_TYPE(e.Info) {
	case elf.STT_FUNC, elf.STT_GNU_IFUNC:
		if index == elf.SHN_UNDEF {
			return 0, false
		}
	case elf.STT_NOTYPE:
		// Markers such as _etext belong to one section and may point at the start of the next.
		if int(index) >= len(f.sections) {
			return 0, false
		}
		if s := &f.sections[index]; s.Kind != objfile.Code || e.Value-s.Address >= s.Size {
			return 0, false
		}
	default:
		return 0, false
	}
	r, ok := code.Find(e.Value)
	return r.End, ok
}

// isMappingSymbol reports whether a name only marks where code or data begins.
// BOLT gives these suffixes too, as in $x.cold.0.
func isMappingSymbol(a objfile.Architecture, name string) bool {
	return a != objfile.AMD64 && (strings.HasPrefix(name, "$x") || strings.HasPrefix(name, "$d"))
}
