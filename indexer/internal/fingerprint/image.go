package fingerprint

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/hotlens/hotlens/internal/base/order"
	"github.com/hotlens/hotlens/internal/objfile"
)

// A Function is a piece of code that a symbol names.
type Function struct {
	Name    string
	File    string // tells apart local functions of one name
	Address uint64
}

// An Image says what lies at each address of a binary. It refers to the mapped
// file, and is safe for concurrent use.
type Image struct {
	functionAt          func(address uint64) (Function, bool)
	sections            []section        // by address
	objects             []objfile.Symbol // by address
	objectStarts        order.Index
	slots               map[uint64]objfile.Relocation
	positionIndependent bool       // no absolute number in such code is an address
	stripped            bool       // then data without a symbol may be a variable
	rooms               *sync.Pool // of *room
}

type section struct {
	objfile.Section
	content []byte // only of constants and offset tables
}

// NewImage reads a binary's sections and offset table, and the variables in the file that has its symbols.
func NewImage(binary, symbols *objfile.Mapped, functionAt func(address uint64) (Function, bool)) (_ *Image, err error) {
	m := &Image{
		functionAt:          functionAt,
		positionIndependent: binary.Header().PositionIndependent,
		stripped:            symbols.Header().Symbols != objfile.AllSymbols,
		rooms:               &sync.Pool{New: func() any { return new(room) }},
	}
	for _, header := range binary.Header().Sections {
		s := section{Section: header}
		if s.isConstant() || s.isOffsetTable() {
			if s.content, err = binary.Bytes(s.Offset, s.Size); err != nil {
				return nil, err
			}
		}
		if s.IsLoaded() {
			m.sections = append(m.sections, s)
		}
	}
	slices.SortFunc(m.sections, func(a, b section) int { return cmp.Compare(a.Address, b.Address) })
	if m.objects, err = symbols.Variables(); err != nil {
		return nil, err
	}
	m.objects = order.ByKey(m.objects, func(s *objfile.Symbol) uint64 { return s.Address },
		func(a, b objfile.Symbol) int { return strings.Compare(a.Name, b.Name) })
	starts := make([]uint64, len(m.objects))
	for i := range m.objects {
		starts[i] = m.objects[i].Address
	}
	m.objectStarts = order.NewIndex(starts)
	m.slots, err = binary.Relocations(func(slot uint64) bool {
		s := m.sectionAt(slot)
		return s != nil && s.isOffsetTable()
	})
	return m, err
}

func (s *section) isConstant() bool    { return s.Kind == objfile.Constants }
func (s *section) isOffsetTable() bool { return s.Kind == objfile.OffsetTable }

// from returns up to limit bytes from an address in the section on.
func (s *section) from(address, limit uint64) []byte {
	rest := s.content[address-s.Address:]
	return rest[:min(limit, uint64(len(rest)))]
}

func (m *Image) sectionAt(address uint64) *section {
	if len(m.sections) == 0 || address < m.sections[0].Address { // as most numbers are
		return nil
	}
	i := sort.Search(len(m.sections), func(i int) bool { return m.sections[i].Address > address })
	if address-m.sections[i-1].Address >= m.sections[i-1].Size {
		return nil
	}
	return &m.sections[i-1]
}

// objectAt returns the object that holds an address, or nil.
func (m *Image) objectAt(address uint64) *objfile.Symbol {
	i := m.objectStarts.Floor(address)
	if i < 0 || address-m.objects[i].Address >= m.objects[i].Size {
		return nil
	}
	return &m.objects[i]
}

// stableName drops the hash of the whole module that ThinLTO adds to a local name.
func stableName(name string) string {
	before, after, ok := strings.Cut(name, ".llvm.")
	if !ok {
		return name
	}
	return before + strings.TrimLeft(after, digits)
}

const digits = "0123456789"

// stableObjectName also drops the serial number in names like gcc's CSWTCH.12.
func stableObjectName(name string) string {
	if strings.IndexByte(name, '.') < 0 {
		return name
	}
	name = stableName(name)
	if base, ok := strings.CutSuffix(strings.TrimRight(name, digits), "."); ok {
		return base
	}
	return name
}
