package fingerprint

import (
	"cmp"
	"debug/elf"
	"slices"
	"sort"
	"strings"

	"github.com/hotlens/hotlens/indexer/internal/symtab"
	"github.com/hotlens/hotlens/internal/objfile/elffile"
)

// A Function is a piece of code that a symbol names.
type Function struct {
	Name    string
	File    string // tells local namesakes apart
	Address uint64
}

// An Image says what lies at each address of a binary. It refers to the mapped
// file, and is safe for concurrent use.
type Image struct {
	functionAt func(address uint64) (Function, bool)
	sections   []section       // by address
	objects    []symtab.Symbol // by address
	slots      map[uint64]symtab.Relocation
	movable    bool // position-independent, so no number in it is an address
	stripped   bool // so data without a name may well have had one
}

type section struct {
	*elffile.Section
	content []byte // only of constants and offset tables
}

// NewImage reads a binary's sections, data symbols and offset table. debug is its
// separate debug file, or itself.
func NewImage(binary, debug *elffile.File, functionAt func(address uint64) (Function, bool)) (*Image, error) {
	m := &Image{
		functionAt: functionAt,
		movable:    binary.Type == elf.ET_DYN,
		stripped:   binary.SectionOfType(elf.SHT_SYMTAB) == nil && debug.SectionOfType(elf.SHT_SYMTAB) == nil,
	}
	var err error
	for i := range binary.Sections {
		s := section{Section: &binary.Sections[i]}
		if s.Flags&elf.SHF_ALLOC == 0 || s.Flags&elf.SHF_TLS != 0 || s.Size == 0 {
			continue
		}
		if s.isConstant() || s.isOffsetTable() {
			if s.content, err = binary.Bytes(s.Offset, s.Size); err != nil {
				return nil, err
			}
		}
		m.sections = append(m.sections, s)
	}
	slices.SortFunc(m.sections, func(a, b section) int { return cmp.Compare(a.Address, b.Address) })
	if m.objects, err = symtab.ReadObjects(binary, debug); err != nil {
		return nil, err
	}
	m.slots, err = symtab.ReadRelocations(binary, func(slot uint64) bool {
		s := m.sectionAt(slot)
		return s != nil && s.isOffsetTable()
	})
	return m, err
}

func (s *section) isConstant() bool {
	return s.Type == elf.SHT_PROGBITS && s.Flags&(elf.SHF_WRITE|elf.SHF_EXECINSTR) == 0
}

func (s *section) isOffsetTable() bool {
	return s.Type == elf.SHT_PROGBITS && (s.Name == ".got" || s.Name == ".got.plt")
}

// from returns up to limit bytes from an address in the section on.
func (s *section) from(address, limit uint64) []byte {
	rest := s.content[address-s.Address:]
	return rest[:min(limit, uint64(len(rest)))]
}

func (m *Image) sectionAt(address uint64) *section {
	i := sort.Search(len(m.sections), func(i int) bool { return m.sections[i].Address > address })
	if i == 0 || address-m.sections[i-1].Address >= m.sections[i-1].Size {
		return nil
	}
	return &m.sections[i-1]
}

// objectAt returns the object that holds an address, or nil.
func (m *Image) objectAt(address uint64) *symtab.Symbol {
	i := sort.Search(len(m.objects), func(i int) bool { return m.objects[i].Address > address })
	if i == 0 || address-m.objects[i-1].Address >= m.objects[i-1].Size {
		return nil
	}
	return &m.objects[i-1]
}

// stableName drops the hash of the whole module that ThinLTO adds to a local name.
func stableName(name string) string {
	before, after, _ := strings.Cut(name, ".llvm.")
	return before + strings.TrimLeft(after, digits)
}

const digits = "0123456789"

// stableObjectName also drops the serial number in names like gcc's CSWTCH.12.
func stableObjectName(name string) string {
	name = stableName(name)
	if base, ok := strings.CutSuffix(strings.TrimRight(name, digits), "."); ok {
		return base
	}
	return name
}
