package callchain

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute/unwind"
	"github.com/hotlens/hotlens/internal/objfile"
	"github.com/hotlens/hotlens/profile"
)

// A Binary is the code and the CFI of one module.
type Binary struct {
	code     *indexer.Binary
	rules    *unwind.Module
	outlines map[uint64]*outline // by the function's address
	decoded  []indexer.Instruction
}

// NewBinary joins two views of one file.
func NewBinary(code *indexer.Binary, rules *unwind.Module) *Binary {
	return &Binary{code: code, rules: rules, outlines: map[uint64]*outline{}}
}

// A function is the code of a symbol, or in a stripped binary that of an FDE. Its End is 0 if neither is known.
type function struct {
	binary *Binary
	objfile.Range
}

// An outline is how control leaves a function.
type outline struct {
	calls   []call   // in order
	exits   []uint64 // the targets of its jumps to other functions
	returns bool
}

type call struct {
	firstByte, lastByte uint64
	target              uint64 // 0 if the call is indirect
}

func (b *Binary) addressOf(place *profile.Place) (address uint64, ok bool) {
	switch place.Kind {
	case profile.FileOffset:
		a, ok := b.code.Info().AddressOf(indexer.FileOffset(place.Offset))
		return uint64(a), ok
	case profile.Address:
		return place.Offset, true
	case profile.ImageOffset:
		return uint64(b.code.Info().ImageBase) + place.Offset, true
	case profile.SymbolOffset:
		if named := b.code.Symbols().Named(place.Symbol); len(named) == 1 {
			return uint64(named[0].Address) + place.Offset, true
		}
	}
	return 0, false
}

func (b *Binary) functionAt(address uint64) function {
	if s := b.code.Symbols().At(indexer.Address(address)); s != nil {
		return function{b, objfile.Range{Start: uint64(s.Address), End: uint64(s.Address) + s.Size}}
	}
	if r, ok := b.rules.FunctionAt(address); ok {
		return function{b, r}
	}
	return function{binary: b}
}

func (b *Binary) stubName(address uint64) (name string, ok bool) {
	if s := b.code.Symbols().At(indexer.Address(address)); s != nil {
		return strings.CutSuffix(s.Name, "@PLT")
	}
	return "", false
}

func (b *Binary) exported(name string) *indexer.Symbol {
	for _, s := range b.code.Symbols().Named(name) {
		if !s.Local {
			return s
		}
	}
	return nil
}

// isStubOf reports whether the code at an address is f itself, or the PLT stub of an ifunc that may choose f, as strlen chooses __strlen_avx2.
func (b *Binary) isStubOf(address uint64, f function) bool {
	name, ok := b.stubName(address)
	if !ok || f.binary == nil {
		return false
	}
	if f.binary == b && f.Start == address {
		return true
	}
	resolver := f.binary.exported(name)
	if resolver == nil {
		return false
	}
	// On x86-64 the resolver loads each choice by its distance from the end of an instruction.
	code := f.binary.rules.Code(uint64(resolver.Address), resolver.Size)
	for end := 4; end <= len(code); end++ {
		if uint64(resolver.Address)+uint64(end)+uint64(int32(binary.LittleEndian.Uint32(code[end-4:]))) == f.Start {
			return true
		}
	}
	return false
}

func (f function) outline() *outline {
	b := f.binary
	if o := b.outlines[f.Start]; o != nil {
		return o
	}
	o := &outline{}
	// Code that cannot be read makes no calls, which cuts the chains through it.
	b.decoded, _ = b.code.AppendInstructions(b.decoded[:0], indexer.Symbol{Address: indexer.Address(f.Start), Size: f.End - f.Start}, nil)
	for _, in := range b.decoded {
		address, target := uint64(in.Address), uint64(in.Target)
		switch {
		case in.Kind == indexer.Call:
			o.calls = append(o.calls, call{address, address + uint64(in.Size) - 1, target})
		case in.Kind == indexer.Return:
			o.returns = true
		case target != 0 && (target < f.Start || target >= f.End):
			o.exits = append(o.exits, target)
		}
	}
	b.outlines[f.Start] = o
	return o
}

// callAt returns the call that an address is within.
func (f function) callAt(address uint64) (call, bool) {
	calls := f.outline().calls
	i, _ := slices.BinarySearchFunc(calls, address, func(c call, address uint64) int { return cmp.Compare(c.lastByte, address) })
	if i == len(calls) || address < calls[i].firstByte {
		return call{}, false
	}
	return calls[i], true
}
