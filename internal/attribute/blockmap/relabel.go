package blockmap

import (
	"slices"

	"github.com/hotlens/hotlens/profile"
)

// relabel undoes a fault of perf2bolt 19 and 22. They file a block's records under
// its index, but hand out the indexes and hashes of the translation note in turn.
// If the note lacks a deleted block, each block after it gets the label of a later
// one, and the last get none. The targets of edges are right.
func (m *Map) relabel() {
	before := m.Misfits()
	if before == 0 {
		return
	}
	missing := m.missingFromNote()
	m.trueIndex = map[uint32]uint32{}
	next := m.BlockCount - min(m.BlockCount, uint32(len(missing)))
	for k := range m.Blocks {
		b := &m.Blocks[k]
		if b.HasOffset {
			shift, _ := slices.BinarySearch(missing, b.Index)
			m.trueIndex[b.Index] = b.Index - uint32(shift)
			continue
		}
		for ; next < m.BlockCount && !m.isRelabeled(b); next++ {
			if first, placed := m.first[next]; placed && m.fits(b, first) {
				m.trueIndex[b.Index] = next
			}
		}
	}
	if m.Misfits() >= before {
		m.trueIndex = nil
	}
}

func (m *Map) isRelabeled(b *profile.Block) bool {
	_, ok := m.trueIndex[b.Index]
	return ok
}

// missingFromNote returns the indexes that the note has no entry for, in order.
// Without the note they are taken to be those of the padding, which BOLT deletes.
func (m *Map) missingFromNote() (indexes []uint32) {
	for index := range min(m.BlockCount, uint32(len(m.Code))) {
		first, placed := m.first[index]
		lacks := placed && first > 0 && m.isPadding(first) && m.Code.Stops(first-1)
		if m.note != nil {
			_, has := m.note(index)
			lacks = !has
		}
		if lacks {
			indexes = append(indexes, index)
		}
	}
	return indexes
}
