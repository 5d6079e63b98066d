// Package blockmap finds the instructions at which the basic blocks of a BOLT YAML
// profile start, in one function. Such a profile numbers its blocks, and has at
// most the low bits of their offsets.
//
// The package knows nothing of counts, of other functions or of source.
package blockmap

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute/cfg"
	"github.com/hotlens/hotlens/internal/base/addr"
	"github.com/hotlens/hotlens/profile"
)

// offsetPeriod is where the offsets in the hashes of BOLT's blocks wrap around.
const offsetPeriod = 1 << 16

// A Map has the instructions at which the blocks of one graph start.
type Map struct {
	*profile.Graph
	Symbol *indexer.Symbol
	Code   cfg.Code // empty if it cannot be decoded

	places []profile.Place
	note   Note
	first  map[uint32]int // by block index
	// BOLT makes a block of its own for a conditional jump to another function,
	// with the offset of the block that the jump ends. We place it at that jump.
	tailCalls map[uint32]bool
	trueIndex map[uint32]uint32 // see relabel; nil if each block has its own index
	starts    []int             // see visibleStarts; nil unless the profile was written through BAT
}

// A Note returns the offset that a BOLT output's translation note has for a block of the function.
type Note func(index uint32) (offset uint32, ok bool)

// New places the blocks of one of p's graphs in a function, as far as that can be done
// for certain. note may be nil.
func New(p *profile.Profile, g *profile.Graph, f *indexer.Symbol, code cfg.Code, note Note) *Map {
	m := &Map{
		Graph: g, Symbol: f, Code: code, places: p.Places, note: note,
		first: make(map[uint32]int, len(g.Blocks)+1), tailCalls: map[uint32]bool{},
	}
	if len(m.Code) == 0 {
		return m
	}
	m.first[0] = 0
	if p.Translated {
		m.placeByNote()
	}
	m.placeListed()
	if p.Translated {
		m.starts = m.visibleStarts()
		m.placeByCounting()
		m.relabel()
		m.placeTargets()
	}
	return m
}

func (m *Map) placed(index uint32) bool {
	_, ok := m.first[index]
	return ok
}

// First returns the first instruction of the block that b's records are about.
func (m *Map) First(b *profile.Block) (first int, placed bool) {
	index, relabeled := m.trueIndex[b.Index]
	if !relabeled {
		index = b.Index
	}
	first, placed = m.first[index]
	return first, placed
}

// Address returns where a placed block is, or one of its calls.
func (m *Map) Address(b *profile.Block, id profile.PlaceID) indexer.Address {
	first, _ := m.First(b)
	if m.tailCalls[b.Index] {
		return m.Code[first].Address
	}
	return m.Code[first].Address + addr.ELF(m.places[id].Offset)
}

// Target returns the instruction that an edge leads to.
func (m *Map) Target(edge profile.Branch) (first int, placed bool) {
	first, placed = m.first[m.target(edge)]
	return first, placed
}

// IsTailCall reports whether an edge stands for a conditional jump to another function.
func (m *Map) IsTailCall(edge profile.Branch) bool { return m.tailCalls[m.target(edge)] }

func (m *Map) target(edge profile.Branch) uint32 { return m.places[edge.To].Index }

// placeByNote takes the offsets from the output's translation note. Another
// output of the same input will do, if its note agrees with the profile.
func (m *Map) placeByNote() {
	if m.note == nil || slices.ContainsFunc(m.Blocks, func(b profile.Block) bool {
		offset, ok := m.note(b.Index)
		return ok && b.HasOffset && uint16(offset) != b.Offset
	}) {
		return
	}
	for index := range min(m.BlockCount, uint32(len(m.Code))) {
		if offset, ok := m.note(index); ok {
			if i, starts := m.Code.Index(m.Symbol.Address + addr.ELF(offset)); starts {
				m.first[index] = i
			}
		}
	}
}

// placeListed places the blocks that have an offset. In a function over 64 KiB an offset
// has several candidates; the block's length, the jumps to it and its index decide among them.
func (m *Map) placeListed() {
	for k := range m.Blocks {
		if b := &m.Blocks[k]; b.HasOffset && !m.placed(b.Index) {
			if candidates := m.candidates(b); len(candidates) == 1 {
				m.first[b.Index] = candidates[0]
			}
		}
	}
	m.followEdges(m.Blocks)
	previous := 0
	for k := range m.Blocks {
		b := &m.Blocks[k]
		if !m.DepthFirst && b.HasOffset && !m.placed(b.Index) {
			candidates := m.candidates(b)
			if i, _ := slices.BinarySearch(candidates, previous+1); i < len(candidates) {
				m.first[b.Index] = candidates[i]
				m.followEdges(m.Blocks[k : k+1])
			}
		}
		previous = max(previous, m.first[b.Index])
	}
}

// candidates returns the instructions that a block may start at, in order.
func (m *Map) candidates(b *profile.Block) (candidates []int) {
	size := uint64(m.Code.End(len(m.Code)-1) - m.Symbol.Address)
	for offset := uint64(b.Offset); offset < size; offset += offsetPeriod {
		i, starts := m.Code.Index(m.Symbol.Address + addr.ELF(offset))
		if starts && (m.Symbol.Size <= offsetPeriod || m.hasRoomFor(b, i)) {
			candidates = append(candidates, i)
		}
	}
	return candidates
}

// hasRoomFor reports whether the code from instruction first on has a block's length.
func (m *Map) hasRoomFor(b *profile.Block, first int) bool {
	last := m.Code.Terminator(first)
	if m.isJumpPair(last) {
		last++
	}
	return uint64(b.Instructions) <= uint64(last-first+1)
}

// isJumpPair reports whether BOLT may take instruction i and the jump after it for the end of one block.
func (m *Map) isJumpPair(i int) bool {
	return m.Code[i].Kind == indexer.ConditionalJump && i+1 < len(m.Code) && m.Code[i+1].Kind == indexer.Jump
}

// followEdges places the listed blocks that can be reached from those of blocks that are placed.
func (m *Map) followEdges(blocks []profile.Block) {
	var work []*profile.Block
	for k := range blocks {
		if m.placed(blocks[k].Index) {
			work = append(work, &blocks[k])
		}
	}
	for len(work) > 0 {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		from := m.first[b.Index]
		for _, edge := range b.Successors {
			k, listed := m.Find(m.target(edge))
			if !listed {
				continue
			}
			if next := &m.Blocks[k]; m.isTailCallBlock(b, next) {
				m.first[next.Index], m.tailCalls[next.Index] = m.Code.Terminator(from), true
			} else if next.HasOffset && !m.placed(next.Index) && m.placeAfter(from, next.Index, m.candidates(next)) {
				work = append(work, next)
			}
		}
	}
}

func (m *Map) isTailCallBlock(from, b *profile.Block) bool {
	if b.Index == from.Index || b.Offset != from.Offset || b.Instructions > 1 || !b.HasOffset {
		return false
	}
	last := m.Code.Terminator(m.first[from.Index])
	return m.Code[last].Kind == indexer.ConditionalJump && m.Code.Target(last) < 0
}

// placeAfter places a block if just one of its candidates can follow the block at instruction from.
func (m *Map) placeAfter(from int, index uint32, candidates []int) bool {
	var reached []int
	for _, to := range candidates {
		if m.Code.Leads(from, to) {
			reached = append(reached, to)
		}
	}
	if len(reached) == 1 {
		m.first[index] = reached[0]
	}
	return len(reached) == 1
}
