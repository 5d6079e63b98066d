// Package pclntab reads the table by which Go's runtime names the frames of a stack. It has
// every Go function, line and inlined call of a program, and stripping cannot remove it.
//
// It reads the layout of Go 1.20 and later. debug/gosym is not used because it knows
// neither inlined calls nor the lines on which functions start.
package pclntab

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"sort"

	"github.com/hotlens/hotlens/internal/base/cursor"
	"github.com/hotlens/hotlens/internal/objfile"
)

const (
	magic    = 0xfffffff1
	wordSize = 8
)

// Section returns the section of a file that holds the table, or nil. The name depends on the linker.
func Section(f objfile.File) *objfile.Section {
	for _, name := range []string{".gopclntab", ".data.rel.ro.gopclntab"} {
		if s := f.Section(name); s != nil {
			return s
		}
	}
	return nil
}

// A Table refers to its file's bytes, but what its methods return does not.
type Table struct {
	names, units, files, values, functions []byte

	count   int    // of the functions
	quantum uint64 // the size of the shortest instruction
	text    uint64 // the address that entries count from
	trees   []byte // the data that functions' inlining trees are in
}

// Read reads the table of a file that has a Section.
func Read(f objfile.File) (*Table, error) {
	s := Section(f)
	t, err := read(f, s)
	if err != nil {
		return nil, fmt.Errorf("section %s: %w", s.Name, err)
	}
	return t, nil
}

func read(f objfile.File, s *objfile.Section) (*Table, error) {
	content, err := f.Content(context.Background(), s.Name)
	if err != nil {
		return nil, err
	}
	c := cursor.New(content)
	found, _, quantum, pointerSize := c.U32(), c.U16(), c.U8(), c.U8()
	if found != magic || pointerSize != wordSize {
		return nil, errors.New("it is not the table of a 64-bit program from Go 1.20 or later")
	}
	count, _, _ := c.U64(), c.U64(), c.U64()
	t := &Table{quantum: uint64(quantum)}
	for _, part := range []*[]byte{&t.names, &t.units, &t.files, &t.values, &t.functions} {
		*part = from(content, c.U64())
	}
	if c.Err() != nil || count >= uint64(len(t.functions))/8 {
		return nil, errors.New("the table is cut short")
	}
	t.count = int(count)
	m, err := findModule(f, s.Address, s.Address+uint64(len(content)-len(t.names)))
	t.text, t.trees = m.text, m.functionData
	return t, err
}

func from(data []byte, offset uint64) []byte { return data[min(offset, uint64(len(data))):] }

// word returns the 32-bit number with an index, or the largest one if there is none.
func word(data []byte, index uint64) uint64 {
	if data = from(data, 4*index); len(data) < 4 {
		return math.MaxUint32
	}
	return uint64(binary.LittleEndian.Uint32(data))
}

func stringAt(data []byte, offset uint64) string {
	const longest = 1 << 16 // bounds the work that a damaged table can cause
	data = from(data, offset)
	text, _, _ := bytes.Cut(data[:min(len(data), longest)], []byte{0})
	return string(text)
}

// entry returns the address of a function. The index after the last gives the end of the code.
func (t *Table) entry(i int) uint64 { return t.text + word(t.functions, 2*uint64(i)) }

func (t *Table) record(i int) []byte { return from(t.functions, word(t.functions, 2*uint64(i)+1)) }

// Functions returns the functions in address order.
func (t *Table) Functions() []objfile.Symbol {
	symbols := make([]objfile.Symbol, 0, t.count)
	for i := range t.count {
		start, end := t.entry(i), t.entry(i+1)
		// The linker's markers, such as go:textfipsstart, have no lines.
		if record := t.record(i); start < end && word(record, fieldLines) != 0 {
			symbols = append(symbols, objfile.Symbol{Name: stringAt(t.names, word(record, fieldName)), Address: start, Size: end - start, SectionEnd: end})
		}
	}
	return symbols
}

// FunctionAt returns the function that holds an address, or nil.
func (t *Table) FunctionAt(address uint64) *Function {
	i := sort.Search(t.count+1, func(i int) bool { return t.entry(i) > address }) - 1
	if i < 0 || i == t.count {
		return nil
	}
	return t.function(i)
}
