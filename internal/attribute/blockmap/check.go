package blockmap

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/profile"
)

// HasExtraBlocks reports whether the code shows more blocks between two listed ones than
// their indexes leave room for. It is the only check of a profile that has no block lengths.
func (m *Map) HasExtraBlocks() bool {
	if m.starts == nil {
		return false
	}
	for k := range len(m.Blocks) + 1 {
		if g := m.gapBefore(k); g.after > g.before && uint64(len(g.starts)) >= uint64(g.after-g.before) {
			return true
		}
	}
	return false
}

// CheckBlock reports whether a block's offset and length fit the code, and whether that can be known.
func (m *Map) CheckBlock(b *profile.Block) (fits, known bool) {
	first, placed := m.First(b)
	switch {
	case len(m.Code) == 0 || m.tailCalls[b.Index]:
		return false, false
	case !placed:
		nowhere := b.HasOffset && len(m.candidates(b)) == 0
		return false, nowhere
	case b.HasOffset && m.trueIndex == nil && uint16(m.Code[first].Address-m.Symbol.Address) != b.Offset:
		return false, true
	case b.Instructions == 0:
		return false, false
	case !m.hasRoomFor(b, first):
		return false, true
	}
	// A block ends in a jump or return, or else the next block starts after it.
	last := first + int(b.Instructions) - 1
	if m.Code.EndsBlock(last) {
		return true, true
	}
	leadsElsewhere := len(b.Successors) > 1 || slices.ContainsFunc(b.Successors, func(edge profile.Branch) bool {
		next, placed := m.Target(edge)
		return placed && next != last+1
	})
	return false, leadsElsewhere
}

// CheckEdge is CheckBlock for an edge out of the block at instruction from.
func (m *Map) CheckEdge(from int, edge profile.Branch) (fits, known bool) {
	to, placed := m.Target(edge)
	if !placed || m.IsTailCall(edge) {
		return false, false
	}
	return m.Code.Leads(from, to), true
}

// Misfits counts the blocks that have no place, or whose records are not of the code there.
func (m *Map) Misfits() (n int) {
	for k := range m.Blocks {
		if first, placed := m.First(&m.Blocks[k]); !placed || !m.fits(&m.Blocks[k], first) {
			n++
		}
	}
	return n
}

func (m *Map) fits(b *profile.Block, first int) bool {
	for _, edge := range b.Successors {
		if to, placed := m.Target(edge); placed && !m.Code.Leads(first, to) {
			return false
		}
	}
	for _, call := range b.Calls {
		offset := indexer.Address(m.places[call.From].Offset)
		// A jump's record is put at the start of its block.
		if i, starts := m.Code.Index(m.Code[first].Address + offset); !starts || m.Code[i].Kind != indexer.Call && !m.Code.IsJump(m.Code.Terminator(i)) {
			return false
		}
	}
	return true
}

// IsOnlyEntered reports whether no code of the function leads or returns to the block at instruction first.
func (m *Map) IsOnlyEntered(first int) bool {
	for _, in := range m.Code[first:m.Code.Terminator(first)] {
		if in.Kind == indexer.Call {
			return false
		}
	}
	return m.Code.Stops(first-1) && !slices.ContainsFunc(m.Code, func(in indexer.Instruction) bool { return in.Target == m.Code[first].Address })
}
