package machofile

import (
	"encoding/binary"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/cursor"
	"github.com/hotlens/hotlens/internal/objfile"
)

const symbolSize = 16

// The parts of a symbol's type, and a flag of its description.
const (
	stabBits  = 0xe0
	typeBits  = 0x0e
	inSection = 0x0e
	external  = 0x01

	weakDefinition = 0x80
)

// A symbol is an entry of the symbol table. It has no size.
type symbol struct {
	name          uint32
	kind, section uint8
	description   uint16
	value         uint64
}

// A symbolTable is the symbols of a file, with the entries of its debug map among them.
type symbolTable struct {
	entries []byte
	names   string
}

func (f *file) readSymbolTable() (t symbolTable, err error) {
	var names []byte
	if t.entries, err = f.read(f.symbols); err == nil {
		names, err = f.read(f.names)
	}
	if err != nil {
		return symbolTable{}, fmt.Errorf("the symbol table: %w", err)
	}
	t.names = string(names)
	// A name is used by a symbol and by its entries in the debug map. Many more uses could make a small file take hours.
	const free, maxSharing = 16 << 20, 64
	left := free + maxSharing*len(names)
	for s := range t.all() {
		if left -= len(t.text(s)); left < 0 {
			return symbolTable{}, damaged("its symbols share their names more than %d times over", maxSharing)
		}
	}
	return t, nil
}

func (t symbolTable) len() int { return len(t.entries) / symbolSize }

func (t symbolTable) at(i int) symbol {
	b, le := t.entries[i*symbolSize:], binary.LittleEndian
	return symbol{le.Uint32(b), b[4], b[5], le.Uint16(b[6:]), le.Uint64(b[8:])}
}

func (t symbolTable) all() iter.Seq[symbol] {
	return func(yield func(symbol) bool) {
		for i := 0; i < t.len() && yield(t.at(i)); i++ {
		}
	}
}

// text returns a symbol's name as it is stored.
func (t symbolTable) text(s symbol) string {
	if s.name == 0 || uint64(s.name) >= uint64(len(t.names)) {
		return ""
	}
	text, _, _ := strings.Cut(t.names[s.name:], "\x00")
	return text
}

// name returns a symbol's name as DWARF and ELF spell it, without the underscore that compilers put before it.
func (t symbolTable) name(s symbol) string { return strings.TrimPrefix(t.text(s), "_") }

// isLabel reports whether a symbol is one of the assembler's own, such as ltmp0 or LJTI0_0.
func (t symbolTable) isLabel(s symbol) bool {
	text := t.text(s)
	return s.kind&external == 0 && (strings.HasPrefix(text, "ltmp") || strings.HasPrefix(text, "L"))
}

// sectionOf returns the section in which a symbol is defined, or nil.
func (f *file) sectionOf(s symbol) *section {
	i := int(s.section) - 1
	if s.kind&(stabBits|typeBits) != inSection || i < 0 || i >= len(f.sections) || !f.sections[i].holds(s.value) {
		return nil
	}
	return &f.sections[i]
}

func (s symbol) binding() objfile.Binding {
	switch {
	case s.kind&external == 0:
		return objfile.Local
	case s.description&weakDefinition != 0:
		return objfile.Weak
	}
	return objfile.Global
}

// defined returns the symbols in code, or those in data. Each ends at the next one, or at the next of some further boundaries.
func (f *file) defined(t symbolTable, inCode bool, boundaries []uint64) []objfile.Symbol {
	var symbols []objfile.Symbol
	for s := range t.all() {
		in := f.sectionOf(s)
		if in == nil || !in.IsLoaded() || (in.Kind == objfile.Code) != inCode || t.name(s) == "" || t.isLabel(s) {
			continue
		}
		symbols = append(symbols, objfile.Symbol{Name: t.name(s), Address: s.value, SectionEnd: in.Address + in.Size, Binding: s.binding()})
		boundaries = append(boundaries, s.value)
	}
	slices.Sort(boundaries)
	for i := range symbols {
		s := &symbols[i]
		end := s.SectionEnd
		if next, _ := slices.BinarySearch(boundaries, s.Address+1); next < len(boundaries) {
			end = min(end, boundaries[next])
		}
		s.Size = end - s.Address
	}
	return symbols
}

// Functions ends each symbol where the linker says that the next function starts,
// so that one which was stripped is not taken for the rest of its neighbor.
func (f *file) Functions() ([]objfile.Symbol, error) {
	t, err := f.symbolTable()
	if err != nil {
		return nil, err
	}
	encoded, err := f.read(f.functionStarts)
	if err != nil {
		return nil, fmt.Errorf("the function starts: %w", err)
	}
	tables, err := f.jumpTables()
	if err != nil {
		return nil, err
	}
	var starts []uint64
	for c, address := cursor.New(encoded), f.header.ImageBase; c.Len() > 0; {
		address += c.ULEB()
		starts = append(starts, address)
	}
	functions, mapped := f.defined(t, true, starts), map[uint64]objfile.Symbol{}
	for _, object := range t.debugMap() {
		for _, s := range object.Functions {
			mapped[s.Address] = s
		}
	}
	for i := range functions {
		s := &functions[i]
		s.Untyped = s.Name == "runtime.text" // Go's marker has the address of the first function
		known := mapped[s.Address]
		if known.Size > 0 {
			s.Size = min(s.Size, known.Size) // which leaves out the linker's padding
		}
		if k, _ := slices.BinarySearch(tables, s.Address); k < len(tables) && tables[k]-s.Address < s.Size {
			s.JumpTables = uint32(s.Address + s.Size - tables[k])
		}
		if s.Binding == objfile.Local {
			s.File = known.File
		}
	}
	return functions, nil
}

// jumpTables returns the addresses of the jump tables that lie among the code, ascending. A function's follow its last instruction.
func (f *file) jumpTables() (addresses []uint64, err error) {
	const jumpTable32 = 4
	entries, err := f.read(f.dataInCode)
	if err != nil {
		return nil, fmt.Errorf("the list of data in code: %w", err)
	}
	for c := cursor.New(entries); c.Len() > 0; {
		if offset, _, kind := c.U32(), c.U16(), c.U16(); kind == jumpTable32 {
			addresses = append(addresses, f.header.ImageBase+uint64(offset))
		}
	}
	slices.Sort(addresses)
	return addresses, nil
}

func (f *file) Variables() ([]objfile.Symbol, error) {
	t, err := f.symbolTable()
	return f.defined(t, false, nil), err
}

func (f *file) LocalData() ([]objfile.Symbol, error) {
	variables, err := f.Variables()
	return slices.DeleteFunc(variables, func(s objfile.Symbol) bool { return s.Binding != objfile.Local }), err
}

// Stubs calls the stubs what ELF does, so that the rest of hotlens knows them.
func (f *file) Stubs([]objfile.Symbol) (stubs []objfile.Symbol, err error) {
	err = f.eachIndirect(objfile.Code, func(address, size uint64, name string) {
		stubs = append(stubs, objfile.Symbol{Name: name + "@PLT", Address: address, Size: size})
	})
	return stubs, err
}

// Relocations knows only the pointers that stand for a symbol.
func (f *file) Relocations(wanted func(address uint64) bool) (map[uint64]objfile.Relocation, error) {
	relocations := map[uint64]objfile.Relocation{}
	return relocations, f.eachIndirect(objfile.OffsetTable, func(address, _ uint64, name string) {
		if wanted(address) {
			relocations[address] = objfile.Relocation{Symbol: name}
		}
	})
}

// eachIndirect visits the stubs, which are code, or the symbol pointers, with the name that each stands for.
func (f *file) eachIndirect(kind objfile.SectionKind, visit func(address, size uint64, name string)) error {
	indexes, err := f.read(f.indirectSymbols)
	if err != nil {
		return fmt.Errorf("the indirect symbols: %w", err)
	} else if len(indexes) == 0 {
		return nil
	}
	t, err := f.symbolTable()
	if err != nil {
		return err
	}
	left := len(indexes) / 4 // sections that shared their entries would multiply the work
	for _, s := range f.sections {
		size := uint64(8)
		if s.is(symbolStubs) {
			size = s.stubSize
		}
		if s.Kind != kind || !s.is(symbolStubs, symbolPointers, lazySymbolPointers) || size == 0 {
			continue
		}
		c := cursor.New(indexes)
		c.MoveTo(4 * s.firstIndirect)
		for n := uint64(0); n < s.Size/size && c.Len() > 0 && left > 0; n, left = n+1, left-1 {
			// A pointer to something local has a flag in its top bits instead of an index.
			if i := uint64(c.U32()); i < uint64(t.len()) {
				visit(s.Address+n*size, size, t.name(t.at(int(i))))
			}
		}
	}
	return nil
}
