package indexer

import (
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/indexer/internal/code"
	"github.com/hotlens/hotlens/internal/objfile"
)

// AppendInstructions decodes a function of an x86-64 or AArch64 binary, and appends
// its instructions to list in address order.
//
// Hand-written code can hold data. After bytes that are no instruction the list
// has a gap, up to the next of restarts: addresses, in ascending order, at which
// the caller knows that an instruction starts. With none left, it ends there.
func (b *Binary) AppendInstructions(list []Instruction, s Symbol, restarts []Address) ([]Instruction, error) {
	err := b.readCode(s, func(architecture code.Architecture, text, _ []byte) {
		list = decodeAll(list, architecture, text, s.Address, restarts)
	})
	if err != nil {
		return nil, err
	}
	return list, nil
}

// readCode calls read with the mapped bytes of a function and of the jump tables that end it, which it must not keep.
func (b *Binary) readCode(s Symbol, read func(_ code.Architecture, text, tables []byte)) error {
	architecture, err := code.For(b.file.Header().Architecture)
	if err != nil {
		return fmt.Errorf("%s: %w", b.info.Path, err)
	}
	text, err := b.code(s)
	if err != nil {
		return err
	}
	return b.read(b.file, func() error {
		end := max(len(text)-int(b.jumpTables[s.Address]), 0)
		read(architecture, text[:end], text[end:])
		return nil
	})
}

// jumpTablesOf returns the size of the jump tables that end a function, by its address.
func jumpTablesOf(functions []objfile.Symbol) map[Address]uint32 {
	sizes := map[Address]uint32{}
	for i := range functions {
		if f := &functions[i]; f.JumpTables > 0 {
			sizes[Address(f.Address)] = f.JumpTables
		}
	}
	return sizes
}

func decodeAll(list []Instruction, architecture code.Architecture, text []byte, start Address, restarts []Address) []Instruction {
	kinds := [...]Kind{
		code.Plain: Plain, code.Nop: Nop, code.Call: Call, code.Jump: Jump,
		code.ConditionalJump: ConditionalJump, code.Return: Return, code.Trap: Trap,
	}
	// x86-64 averages about four bytes an instruction; the margin saves growing the list.
	list = slices.Grow(list, len(text)*5/16+1)
	for at := uint64(0); at < uint64(len(text)); {
		address := start + Address(at)
		in := architecture.Decode(text[at:], uint64(address))
		if in.Size > 0 {
			list = append(list, Instruction{Address: address, Target: Address(in.Target), Size: in.Size, Kind: kinds[in.Kind]})
			at += uint64(in.Size)
			continue
		}
		next, _ := slices.BinarySearch(restarts, address+1)
		if next == len(restarts) || restarts[next] <= address {
			break
		}
		at = uint64(restarts[next] - start)
	}
	return list
}
