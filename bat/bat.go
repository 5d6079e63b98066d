// Package bat reads BOLT's address translation note, which leads from an address
// in a binary that llvm-bolt wrote (the output) to a function and offset in the
// binary that it was given (the input).
//
// The note carries no version, so its [Layout] is told from its bytes. The package is
// tested on the notes of BOLT 16, 18, 19, 22 and 23. No released BOLT is known to
// write the [Delta] layout, which is tested only against an encoder in the tests.
//
// The package opens no files and knows nothing of the input: neither where a
// function lay in it, nor how long the function was.
package bat

import (
	"cmp"
	"slices"
	"sort"

	"github.com/hotlens/hotlens/internal/base/addr"
)

// SectionName is the ELF section that llvm-bolt -enable-bat adds.
const SectionName = ".note.bolt_bat"

// An Address is a virtual address in the output.
type Address = addr.Bolted

// A Symbol is a function in the output's symbol table.
type Symbol struct {
	Name    string
	Address Address
	Size    uint64 // 0 if unknown
}

// A Layout is one of the encodings that the note has had.
type Layout string

// The layouts, oldest first.
const (
	Fixed      Layout = "fixed"       // BOLT 15 and 16
	EarlyDelta Layout = "early-delta" // BOLT 18: LEB128 differences
	Delta      Layout = "delta"       // also leaves out input offsets that equal the output's
	Hashed     Layout = "hashed"      // BOLT 19 to 23: adds hashes, block indexes and secondary entries
)

// A Table is a decoded note. It is safe for concurrent use.
type Table struct {
	Layout    Layout
	Fragments []*Fragment // by address
}

// A Kind tells the fragments of a function apart.
type Kind uint8

// The kinds of fragment.
const (
	Main Kind = iota // holds the function's entry
	Warm
	Cold
)

// String returns "main", "warm" or "cold".
func (k Kind) String() string {
	switch k {
	case Main:
		return "main"
	case Warm:
		return "warm"
	default:
		return "cold"
	}
}

// A Fragment is a contiguous piece of a function in the output.
type Fragment struct {
	Name    string // the first symbol at Address; "" if there is none
	Address Address
	Size    uint64
	Kind    Kind
	Parent  *Fragment // the function's main fragment; itself for one

	// Entries ascend by Output. Where several share one, all but the last stand for
	// blocks that became empty. Those at Size stand for deleted blocks and cover no code.
	Entries []Entry

	// The rest is set for main fragments in the hashed layout.
	SecondaryEntries []uint32 // input offsets of the other entry points, in any fragment
	Hash             uint64   // of the input function
	Blocks           uint32   // how many blocks the input function has

	function *function
}

// An Entry ties an offset in a fragment to one in the whole input function.
type Entry struct {
	Output, Input uint32
	Branch        bool   // a call, jump or last instruction, not the start of a block
	BlockIndex    uint32 // for a block's start, in the hashed layout
	BlockHash     uint64 // likewise; 0 for a block that BOLT made
}

// A function is what the fragments of one function share.
type function struct {
	fragments []*Fragment
	starts    []uint32 // the input offsets of its blocks, ascending
	blocks    []block  // by index
}

type block struct{ index, input uint32 }

// Fragment returns the fragment that holds a. Nil means that BOLT did not rewrite
// the code there, so that a is an address of the input too.
func (t *Table) Fragment(a Address) *Fragment {
	i := sort.Search(len(t.Fragments), func(i int) bool { return t.Fragments[i].Address > a })
	if i == 0 {
		return nil
	}
	if f := t.Fragments[i-1]; uint64(a-f.Address) < f.Size {
		return f
	}
	return nil
}

// BlockOffset returns the input offset of a block of the function that holds a.
// The index is the "bid" of a YAML profile written through the note. Only the
// hashed layout records it.
func (t *Table) BlockOffset(a Address, index uint32) (offset uint32, ok bool) {
	f := t.Fragment(a)
	if f == nil {
		return 0, false
	}
	blocks := f.function.blocks
	i, ok := slices.BinarySearchFunc(blocks, index, func(b block, index uint32) int { return cmp.Compare(b.index, index) })
	if !ok {
		return 0, false
	}
	return blocks[i].input, true
}

// Family returns all fragments of f's function: the main one, then the others by
// address. The caller must not change the slice.
func (f *Fragment) Family() []*Fragment { return f.function.fragments }

// Input returns the offset in the input function of the code at a, which must lie in f.
//
// It is exact at an entry. Between entries it drifts, since BOLT drops padding and
// adds and resizes jumps, so it is held within the input block. The note does not
// say where a function's last block ends: that bound is the caller's to apply.
func (f *Fragment) Input(a Address) uint32 {
	offset := uint32(a - f.Address)
	i := sort.Search(len(f.Entries), func(i int) bool { return f.Entries[i].Output > offset })
	if i == 0 {
		// BOLT put code of its own ahead of the first block.
		if f.Kind == Main {
			return 0
		}
		return f.Entries[0].Input
	}
	entry := f.Entries[i-1]
	input := entry.Input + (offset - entry.Output)
	starts := f.function.starts
	if next, _ := slices.BinarySearch(starts, entry.Input+1); next < len(starts) {
		return min(input, starts[next]-1)
	}
	return input
}

// index gathers the blocks of all the function's fragments.
func (fn *function) index() {
	for _, f := range fn.fragments {
		for _, e := range f.Entries {
			if !e.Branch {
				fn.starts = append(fn.starts, e.Input)
			}
			if e.BlockHash != 0 {
				fn.blocks = append(fn.blocks, block{e.BlockIndex, e.Input})
			}
		}
	}
	slices.Sort(fn.starts)
	slices.SortFunc(fn.blocks, func(a, b block) int { return cmp.Compare(a.index, b.index) })
}
