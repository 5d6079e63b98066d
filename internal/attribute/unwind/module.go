package unwind

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/hotlens/hotlens/internal/objfile"
)

// A Module is the unwinding rules of one binary, read as stacks need them. It is not safe for concurrent use.
//
// The zero Module stands for code that has no file, such as a JIT compiler's. That is left by its frame pointer.
type Module struct {
	file         objfile.File
	architecture objfile.Architecture
	isGo         bool
	special      []specialFunction
	sections     []loadedSection
	ehFrame      func() *table
	debugFrame   func() *table

	// rows has the answer for each offset so far. Nearly every frame has been seen before.
	rows map[rowKey]*row
}

type loadedSection struct {
	*objfile.Section
	content func() []byte
}

// A rowKey is an offset in the file, and in its lowest bit whether the instruction there was interrupted.
type rowKey uint64

// NewModule returns the rules of a binary, which must stay open while they are used.
// If debugFile is not nil, it is called at most once, for a file with the .debug_frame that the binary lacks. It may return nil.
func NewModule(file objfile.File, debugFile func() objfile.File) *Module {
	h := file.Header()
	m := &Module{file: file, architecture: h.Architecture, isGo: file.Section(".go.buildinfo") != nil, rows: map[rowKey]*row{}}
	for i := range h.Sections {
		if s := &h.Sections[i]; s.IsLoaded() && s.InFile {
			m.sections = append(m.sections, loadedSection{s, sync.OnceValue(func() []byte {
				content, _ := file.Bytes(s.Offset, s.Size) // a section that is cut has no rules
				return content
			})})
		}
	}
	if m.isGo {
		m.special = goStackSwitches(file)
	}
	m.ehFrame = sync.OnceValue(m.readEHFrame)
	m.debugFrame = sync.OnceValue(func() *table {
		content, _ := file.DWARF(context.Background(), "frame") // nor has one that does not inflate
		if content == nil && debugFile != nil {
			if debug := debugFile(); debug != nil {
				content, _ = debug.DWARF(context.Background(), "frame")
			}
		}
		return scanDebugFrame(content, h.CodeRanges())
	})
	return m
}

func (m *Module) readEHFrame() *table {
	if s := m.file.Section(".eh_frame_hdr"); s != nil {
		if t := readEHFrameHeader(s.Address, m.sectionAt); t != nil {
			return t
		}
	}
	var frames section
	if s := m.file.Section(".eh_frame"); s != nil {
		frames = m.sectionAt(s.Address)
	}
	return scanEHFrame(frames)
}

// sectionAt returns the section that is loaded at an address, or an empty one.
func (m *Module) sectionAt(address uint64) section {
	for _, s := range m.sections {
		if address-s.Address < s.Size {
			return section{address: s.Address, data: s.content()}
		}
	}
	return section{}
}

// loaded returns the bytes from an address to the end of its section.
func (m *Module) loaded(address uint64) []byte {
	s := m.sectionAt(address)
	return s.data[min(address-s.address, uint64(len(s.data))):]
}

// rowAt returns the row for the code at an offset in the file. Unless it was interrupted, the offset is that of a call's last byte.
func (m *Module) rowAt(offset uint64, interrupted bool) *row {
	if m.file == nil {
		return &row{kind: undescribed}
	}
	key := rowKey(offset << 1)
	if interrupted {
		key++
	}
	r := m.rows[key]
	if r == nil {
		r = &row{kind: unusable}
		if address, ok := m.file.Header().AddressOf(offset); ok {
			r = m.readRow(address, interrupted)
		}
		m.rows[key] = r
	}
	return r
}

func (m *Module) readRow(address uint64, interrupted bool) *row {
	pc := address
	if !interrupted {
		pc++
	}
	if r := m.trampolineRow(pc); r != nil {
		return r
	}
	for _, f := range m.special {
		if f.Start < address && address < f.End { // at its first instruction, it is still on its caller's stack
			return &row{kind: f.kind}
		}
	}
	f, ok := m.ehFrame().find(address)
	switch {
	case ok:
		return f.rowAt(address, m.architecture)
	case m.isStub(address):
		return &row{kind: stub}
	case m.isBareEntry(address):
		return &row{kind: outermost}
	}
	if f, ok = m.debugFrame().find(address); !ok {
		return &row{kind: undescribed}
	}
	r := f.rowAt(address, m.architecture)
	if m.isGo && r.kind == described && r.ruleOf(abiOf(m.architecture).fp).kind == ruleSameValue {
		r.addGoFramePointer(m.architecture)
	}
	return r
}

// isBareEntry reports whether an address is in the code at the entry point of a binary that has CFI for all but that, as the dynamic loader does.
func (m *Module) isBareEntry(address uint64) bool {
	const entryCodeSize = 64
	entry := m.file.Header().Entry
	if entry == 0 || address-entry >= entryCodeSize || m.isGo || m.ehFrame().count == 0 {
		return false
	}
	_, described := m.ehFrame().find(entry)
	return !described
}

func (m *Module) isStub(address uint64) bool {
	return slices.ContainsFunc(m.sections, func(s loadedSection) bool {
		return address-s.Address < s.Size && (strings.HasPrefix(s.Name, ".plt") || s.Name == ".iplt")
	})
}
