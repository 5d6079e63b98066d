package blockmap

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
)

// A profile written through BAT has the blocks that return only as the targets of
// edges, with no offset. Without the output's note, they are placed by their indexes.

// A gap is the blocks between two listed ones.
type gap struct {
	before, after uint32 // the indexes of those two
	starts        []int  // the instructions between them that evidently start blocks
}

// gapBefore returns the gap before Blocks[k], or the last gap if there is no such block with an offset.
func (m *Map) gapBefore(k int) gap {
	g, low, high := gap{after: m.BlockCount}, 0, len(m.Code)
	if k > 0 && m.placed(m.Blocks[k-1].Index) {
		g.before, low = m.Blocks[k-1].Index, m.first[m.Blocks[k-1].Index]
	}
	if k < len(m.Blocks) && m.placed(m.Blocks[k].Index) {
		g.after, high = m.Blocks[k].Index, m.first[m.Blocks[k].Index]
	}
	i, _ := slices.BinarySearch(m.starts, low+1)
	j, _ := slices.BinarySearch(m.starts, high)
	g.starts = m.starts[i:max(i, j)]
	return g
}

// placeByCounting fills the gaps that have as many starts as indexes.
func (m *Map) placeByCounting() {
	for k := range len(m.Blocks) + 1 {
		g := m.gapBefore(k)
		if uint64(g.before)+uint64(len(g.starts))+1 != uint64(g.after) {
			continue
		}
		for rank, first := range g.starts {
			if index := g.before + 1 + uint32(rank); !m.placed(index) {
				m.first[index] = first
			}
		}
	}
}

// placeTargets places each remaining target of an edge, if its gap has one start that the edge can lead to.
func (m *Map) placeTargets() {
	for k := range m.Blocks {
		from, placed := m.First(&m.Blocks[k])
		for _, edge := range m.Blocks[k].Successors {
			if index := m.target(edge); placed && !m.placed(index) {
				next, _ := m.Find(index)
				m.placeAfter(from, index, slices.DeleteFunc(slices.Clone(m.gapBefore(next).starts), m.isPadding))
			}
		}
	}
}

func (m *Map) isPadding(i int) bool { return m.Code[i].Kind == indexer.Nop }

// visibleStarts returns the block starts that the instructions alone show. It omits those that take a
// jump table, an exception table or a symbol to find, and those after traps, where BOLT varies.
func (m *Map) visibleStarts() []int {
	starts := []int{0}
	for i := range m.Code {
		if target := m.Code.Target(i); target >= 0 {
			starts = append(starts, target)
		}
		if i+1 < len(m.Code) && m.Code.EndsBlock(i) && m.Code[i].Kind != indexer.Trap && (!m.isJumpPair(i) || m.Code.Target(i) < 0) {
			starts = append(starts, i+1)
		}
	}
	slices.Sort(starts)
	return slices.Compact(starts)
}
