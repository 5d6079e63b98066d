package machofile

import (
	"bytes"
	"cmp"
	"context"
	"debug/macho"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/hotlens/hotlens/internal/base/cursor"
	"github.com/hotlens/hotlens/internal/objfile"
)

// The entries of a debug map, which are stabs in the symbol table.
const (
	stabFunction = 0x24 // they come in pairs: a name and an address, then a size
	stabSource   = 0x64
	stabObject   = 0x66
)

const relocationSize = 8

func (f *file) DebugMap() ([]objfile.Object, error) {
	t, err := f.symbolTable()
	return t.debugMap(), err
}

func (t symbolTable) debugMap() (objects []objfile.Object) {
	var source string
	var function objfile.Symbol
	for s := range t.all() {
		switch {
		case s.kind == stabSource:
			source = t.text(s)
		case s.kind == stabObject:
			objects = append(objects, newObject(t.text(s), s.value))
		case s.kind != stabFunction || len(objects) == 0:
		case t.text(s) != "":
			function = objfile.Symbol{Name: t.name(s), File: path.Base(source), Address: s.value}
		case function.Name != "":
			o := &objects[len(objects)-1]
			function.Size = s.value
			o.Functions, function = append(o.Functions, function), objfile.Symbol{}
		}
	}
	return objects
}

func newObject(name string, modified uint64) objfile.Object {
	o := objfile.Object{Path: name}
	if i := strings.LastIndex(name, "("); i > 0 && strings.HasSuffix(name, ")") {
		o.Path, o.Member = name[:i], name[i+1:len(name)-1]
	}
	if modified != 0 {
		o.Modified = time.Unix(int64(modified), 0)
	}
	return o
}

func (f *file) Objects(source *objfile.Source) (objfile.Objects, error) {
	parts, err := readSlices(source)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(parts, func(s slice) bool { return s.cpu == f.cpu })
	if i < 0 {
		i = slices.IndexFunc(parts, func(s slice) bool { return !s.isSlice() || s.cpu.kind == f.cpu.kind })
	}
	if i < 0 {
		return nil, fmt.Errorf("it has no %v slice", f.cpu)
	}
	members, err := readArchive(source, parts[i].extent)
	if err != nil {
		return nil, err
	}
	return func(o *objfile.Object) (objfile.File, []uint64, error) {
		var failure error
		for _, member := range members[o.Member] { // objects from two folders may have one name
			object, err := parse(source, member)
			var addresses []uint64
			if err == nil {
				addresses, err = f.findFunctions(o.Functions, object)
			}
			if err == nil {
				return object, addresses, nil
			}
			failure = cmp.Or(failure, err)
		}
		return nil, nil, cmp.Or(failure, errors.New("the archive has no such member"))
	}, nil
}

// findFunctions returns where some functions of a binary are in an object file. It fails unless that has the same code for them.
func (f *file) findFunctions(functions []objfile.Symbol, object *file) ([]uint64, error) {
	if object.fileType != macho.TypeObj || object.cpu.kind != f.cpu.kind {
		return nil, fmt.Errorf("it is no object file for %v", f.cpu)
	}
	t, err := object.symbolTable()
	if err != nil {
		return nil, err
	}
	named := map[string]symbol{}
	for s := range t.all() {
		if in := object.sectionOf(s); in != nil && in.Kind == objfile.Code {
			named[t.name(s)] = s
		}
	}
	addresses, compiled := make([]uint64, len(functions)), map[*section]unlinkedCode{}
	left := maxAliases * object.size
	for i, function := range functions {
		s, ok := named[function.Name]
		if !ok {
			return nil, fmt.Errorf("it lacks the function %s, so it has changed since the link", function.Name)
		}
		in := object.sectionOf(s)
		if _, ok := compiled[in]; !ok {
			if compiled[in], err = object.unlinkedCode(in); err != nil {
				return nil, err
			}
		}
		linked := f.codeAt(function.Address, function.Size)
		if uint64(len(linked)) > left {
			return nil, damaged("the debug map claims its code more than %d times over", maxAliases)
		}
		if !compiled[in].became(s.value-in.Address, linked) {
			return nil, fmt.Errorf("it has other code for %s, so it has changed since the link", function.Name)
		}
		addresses[i], left = s.value, left-uint64(len(linked))
	}
	return addresses, nil
}

// maxAliases is far above how many names a function has on average.
const maxAliases = 64

// codeAt returns code of a linked file, or nil if it has none there.
func (f *file) codeAt(address, size uint64) []byte {
	for i := range f.sections {
		if s := &f.sections[i]; s.Kind == objfile.Code && s.InFile && s.holds(address) {
			at := address - s.Address
			code, _ := f.read(extent{s.stored.offset + at, min(size, s.Size-at)})
			return append([]byte{}, code...)
		}
	}
	return nil
}

// unlinkedCode is a section of code in an object file.
type unlinkedCode struct {
	bytes   []byte
	patched []bool // for each byte, whether a linker may change it
}

// became reports whether a linker can have made some code of what starts at an offset.
func (u unlinkedCode) became(offset uint64, linked []byte) bool {
	if linked == nil || offset > uint64(len(u.bytes)) {
		return false
	}
	compiled, patched := u.bytes[offset:], u.patched[offset:]
	for i, b := range linked[:min(len(linked), len(compiled))] {
		if b != compiled[i] && !patched[i] {
			return false
		}
	}
	// The size of a section's last function may include the linker's padding.
	return len(linked) <= len(compiled) || len(bytes.Trim(linked[len(compiled):], "\x00\x90")) == 0
}

func (f *file) unlinkedCode(s *section) (unlinkedCode, error) {
	code, codeErr := f.content(context.Background(), s)
	relocations, relocationsErr := f.read(s.relocations)
	hints, hintsErr := f.read(f.hints)
	if err := cmp.Or(codeErr, relocationsErr, hintsErr); err != nil {
		return unlinkedCode{}, err
	}
	u := unlinkedCode{code, make([]bool, len(code))}
	patch := func(offset, size uint64) {
		for i := range size {
			if offset+i < uint64(len(code)) {
				u.patched[offset+i] = true
			}
		}
	}
	for c := cursor.New(relocations); c.Len() > 0; {
		offset, info := uint64(c.U32()), c.U32()
		opcode := f.rewrittenOpcode(info >> 28)
		patch(offset-opcode, opcode+1<<(info>>25&3))
	}
	// On arm64, a hint lets the linker shorten a sequence of instructions, of which not all have relocations.
	for c := cursor.New(hints); c.Len() > 0; {
		c.ULEB() // its kind
		for range c.Count(c.ULEB(), 1) {
			patch(c.ULEB()-s.Address, 4)
		}
	}
	return u, nil
}

// rewrittenOpcode returns how many bytes before a relocation a linker may change too.
func (f *file) rewrittenOpcode(relocationType uint32) uint64 {
	if f.cpu.kind != macho.CpuAmd64 {
		return 0
	}
	switch macho.RelocTypeX86_64(relocationType) {
	case macho.X86_64_RELOC_GOT_LOAD, macho.X86_64_RELOC_TLV: // a load of an address becomes LEA
		return 2
	case macho.X86_64_RELOC_BRANCH: // the call of a DTrace probe becomes NOP
		return 1
	}
	return 0
}
