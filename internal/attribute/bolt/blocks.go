package bolt

import (
	"cmp"
	"iter"
	"slices"

	"github.com/hotlens/hotlens/bat"
	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute/cfg"
	"github.com/hotlens/hotlens/internal/base/addr"
)

// A Block is a block of the input, and the code that BOLT made of it.
type Block struct {
	First      int             // its first instruction in the input
	Symbol     *indexer.Symbol // of the output's fragment that holds it
	Start, End Address

	fragment *bat.Fragment
	branches []bat.Entry
}

// Follows reports whether control can fall from another block into b.
func (b Block) Follows(other Block) bool { return other.fragment == b.fragment && other.End == b.Start }

// Branch returns where the block has the call or jump that is at an offset in the input function.
func (b Block) Branch(offset uint32) (Address, bool) {
	i := slices.IndexFunc(b.branches, func(e bat.Entry) bool { return e.Input == offset })
	if i < 0 {
		return 0, false
	}
	return b.fragment.Address + Address(b.branches[i].Output), true
}

// Blocks yields, in the output's order, those blocks of a moved function that still have code.
func (t *Translation) Blocks(f *indexer.Symbol) iter.Seq[Block] {
	return func(yield func(Block) bool) {
		code := t.input.Code(f)
		for _, fragment := range t.mains[f].Family() {
			base, symbol := fragment.Address, t.FunctionAt(fragment.Address)
			for entries := fragment.Entries; len(entries) > 0; {
				entry, n := entries[0], 1
				for n < len(entries) && entries[n].Branch {
					n++
				}
				end := fragment.Size
				if n < len(entries) {
					end = min(uint64(entries[n].Output), end)
				}
				first, starts := code.Index(f.Address + addr.ELF(entry.Input))
				block := Block{first, symbol, base + Address(entry.Output), base + Address(end), fragment, entries[1:n]}
				entries = entries[n:]
				if starts && block.Start < block.End && !t.isTrampoline(block, code) && !yield(block) {
					return
				}
			}
		}
	}
}

// isTrampoline reports whether a block is a lone jump that BOLT split off, as
// for a conditional tail call. It gets the input offset of the block it came from.
func (t *Translation) isTrampoline(block Block, input cfg.Code) bool {
	output := t.Code(block.Symbol)
	if i, starts := output.Index(block.Start); !starts || output.Code[i].Kind != indexer.Jump {
		return false
	}
	return slices.ContainsFunc(input[block.First:input.Terminator(block.First)+1], func(in indexer.Instruction) bool {
		return in.Kind != indexer.Nop && in.Kind != indexer.Jump
	})
}

// BlockStart returns the first instruction in f of the block that a jump of the output ends.
// A jump that BOLT added has no place of its own in the input.
func (t *Translation) BlockStart(f *indexer.Symbol, jump Address) (int, bool) {
	if !t.Moved(f) {
		return 0, false
	}
	fragment := t.table.Fragment(jump)
	after, _ := slices.BinarySearchFunc(fragment.Entries, uint32(jump-fragment.Address)+1,
		func(e bat.Entry, offset uint32) int { return cmp.Compare(e.Output, offset) })
	for _, entry := range slices.Backward(fragment.Entries[:after]) {
		if first, starts := t.input.Code(f).Index(f.Address + addr.ELF(entry.Input)); starts && !entry.Branch {
			return first, true
		}
	}
	return 0, false
}

// BlockOffsets returns a lookup of the offsets in f of the blocks that BOLT numbers, or nil if f did not move.
func (t *Translation) BlockOffsets(f *indexer.Symbol) func(index uint32) (uint32, bool) {
	if !t.Moved(f) {
		return nil
	}
	return func(index uint32) (uint32, bool) { return t.table.BlockOffset(t.mains[f].Address, index) }
}

// SecondaryEntry returns the entry point of f that BOLT gives a number, from 1.
func (t *Translation) SecondaryEntry(f *indexer.Symbol, number uint32) (indexer.Address, bool) {
	main := t.mains[f]
	if main == nil || uint64(number) > uint64(len(main.SecondaryEntries)) {
		return 0, false
	}
	return f.Address + addr.ELF(main.SecondaryEntries[number-1]), true
}

// ColdInstructions yields the instructions of f that BOLT moved to a cold fragment.
func (t *Translation) ColdInstructions(f *indexer.Symbol) iter.Seq[int] {
	return func(yield func(int) bool) {
		if !t.Moved(f) || len(t.mains[f].Family()) == 1 {
			return
		}
		kinds := map[int]bat.Kind{}
		for block := range t.Blocks(f) {
			if _, duplicated := kinds[block.First]; !duplicated {
				kinds[block.First] = block.fragment.Kind
			}
		}
		cold := false
		for i := range t.input.Code(f) {
			if kind, ok := kinds[i]; ok {
				cold = kind == bat.Cold
			}
			if cold && !yield(i) {
				return
			}
		}
	}
}
