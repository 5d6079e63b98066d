// Package symtab lists the code symbols of an ELF file and says which one holds
// each address. It knows nothing of debug info or of what names mean.
package symtab

import (
	"debug/elf"
	"fmt"
	"strings"

	"github.com/hotlens/hotlens/internal/objfile/elffile"
)

// A Symbol is a function, a label in code or a PLT stub.
type Symbol struct {
	Name    string
	File    string
	Address uint64
	Size    uint64
	Binding elf.SymBind
	Untyped bool // a label, unless no function covers it

	indirect   bool // an ifunc
	sectionEnd uint64
}

// Read returns the code symbols of a binary in table order, then its PLT stubs.
// They come from the best table there is; debug may be nil.
func Read(binary, debug *elffile.File) ([]Symbol, error) {
	symbols, err := readBest(binary, debug)
	if err != nil {
		return nil, err
	}
	stubs, err := readStubs(binary, symbols)
	return append(symbols, stubs...), err
}

func readBest(binary, debug *elffile.File) ([]Symbol, error) {
	for _, f := range []*elffile.File{binary, debug} {
		if f != nil && f.SectionOfType(elf.SHT_SYMTAB) != nil {
			return readCode(f, elf.SHT_SYMTAB)
		}
	}
	exported, err := readCode(binary, elf.SHT_DYNSYM)
	if err != nil {
		return nil, err
	}
	mini, err := binary.MiniDebugInfo()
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

func readCode(f *elffile.File, kind elf.SectionType) ([]Symbol, error) {
	t, err := readTable(f, kind)
	if err != nil {
		return nil, err
	}
	symbols := make([]Symbol, 0, t.len())
	code := f.CodeRanges()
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
		s := Symbol{
			Name: t.name(e), Address: e.Value, Size: min(e.Size, end-e.Value), Binding: elf.ST_BIND(e.Info),
			Untyped: kind == elf.STT_NOTYPE, indirect: kind == elf.STT_GNU_IFUNC, sectionEnd: end,
		}
		if s.Binding == elf.STB_LOCAL {
			s.File = file
		}
		if s.Name != "" && !isMappingSymbol(f.Machine, s.Name) {
			symbols = append(symbols, s)
		}
	}
	return symbols, nil
}

// codeEnd reports whether a symbol names code, and where that stretch of code ends.
func codeEnd(f *elffile.File, code elffile.Ranges, e elf.Sym64) (uint64, bool) {
	index := elf.SectionIndex(e.Shndx)
	switch elf.ST_TYPE(e.Info) {
	case elf.STT_FUNC, elf.STT_GNU_IFUNC:
		if index == elf.SHN_UNDEF {
			return 0, false
		}
	case elf.STT_NOTYPE:
		// Markers such as _etext belong to one section and may point at the start of the next.
		if int(index) >= len(f.Sections) {
			return 0, false
		}
		if s := &f.Sections[index]; !s.IsCode() || e.Value-s.Address >= s.Size {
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
func isMappingSymbol(machine elf.Machine, name string) bool {
	return machine != elf.EM_X86_64 && (strings.HasPrefix(name, "$x") || strings.HasPrefix(name, "$d"))
}
