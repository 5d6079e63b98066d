package attribute

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/profile"
)

// relabel undoes a fault of perf2bolt 19 and 22. They file a block's records under
// its index, but hand out the indexes and hashes of the translation note in turn.
// If the note lacks a deleted block, each block after it gets the label of a later
// one, and the last get none. The targets of edges are right.
func (m *blockMap) relabel(build *Build) {
	before := m.misfits()
	if before == 0 {
		return
	}
	lacking := m.lackingFromNote(build)
	m.owners = map[uint32]uint32{}
	next := m.BlockCount - min(m.BlockCount, uint32(len(lacking)))
	for k := range m.Blocks {
		b := &m.Blocks[k]
		if b.HasOffset {
			shift, _ := slices.BinarySearch(lacking, b.Index)
			m.owners[b.Index] = b.Index - uint32(shift)
			continue
		}
		for ; next < m.BlockCount && !m.isOwned(b); next++ {
			if first, placed := m.first[next]; placed && m.fits(b, first) {
				m.owners[b.Index] = next
			}
		}
	}
	if m.misfits() >= before {
		m.owners = nil
	}
}

func (m *blockMap) isOwned(b *profile.Block) bool {
	_, ok := m.owners[b.Index]
	return ok
}

// lackingFromNote returns the indexes that the note has no entry for, in order.
// Without the note they are taken to be those of the padding, which BOLT deletes.
func (m *blockMap) lackingFromNote(build *Build) (indexes []uint32) {
	main := build.mains[m.f]
	for index := range min(m.BlockCount, uint32(len(m.code))) {
		first, placed := m.first[index]
		lacks := placed && first > 0 && m.isPadding(first) && m.code.Stops(first-1)
		if main != nil {
			_, has := build.BAT.BlockOffset(main.Address, index)
			lacks = !has
		}
		if lacks {
			indexes = append(indexes, index)
		}
	}
	return indexes
}

// misfits counts the blocks that have no place, or whose records are not of the code there.
func (m *blockMap) misfits() (n int) {
	for k := range m.Blocks {
		if first, placed := m.start(&m.Blocks[k]); !placed || !m.fits(&m.Blocks[k], first) {
			n++
		}
	}
	return n
}

func (m *blockMap) fits(b *profile.Block, first int) bool {
	for _, edge := range b.Successors {
		if to, placed := m.first[m.target(edge)]; placed && !m.code.Leads(first, to) {
			return false
		}
	}
	for _, call := range b.Calls {
		offset := indexer.Address(m.places[call.From].Offset)
		// A jump's record is put at the start of its block.
		if i, starts := m.code.Index(m.code[first].Address + offset); !starts || m.code[i].Kind != indexer.Call && !m.code.IsJump(m.code.Terminator(i)) {
			return false
		}
	}
	return true
}
