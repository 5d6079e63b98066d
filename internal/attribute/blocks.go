package attribute

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/addr"
	"github.com/hotlens/hotlens/internal/flow"
	"github.com/hotlens/hotlens/profile"
)

// offsetPeriod is where the offsets in the hashes of BOLT's blocks wrap around.
const offsetPeriod = 1 << 16

// A blockMap finds the instructions at which the blocks of one graph start.
type blockMap struct {
	*profile.Graph
	places []profile.Place
	f      *indexer.Symbol
	code   flow.Code

	first map[uint32]int // by block index
	// BOLT makes a block of its own for a conditional jump to another function,
	// with the offset of the block that the jump ends. Its first is that jump.
	tailCalls map[uint32]bool
	owners    map[uint32]uint32 // see relabel; nil if each block has its own index
	starts    []int             // see evidentStarts; nil unless the profile was written through BAT
}

// mapBlocks places the blocks of g in f, as far as that can be done for certain.
func (b *Binding) mapBlocks(g *profile.Graph, f *indexer.Symbol) *blockMap {
	m := &blockMap{
		Graph: g, places: b.part.recording.profile.Places, f: f, code: b.Build.Input.code(f),
		first: make(map[uint32]int, len(g.Blocks)+1), tailCalls: map[uint32]bool{},
	}
	if len(m.code) == 0 {
		return m
	}
	m.first[0] = 0
	if b.part.Translated() {
		m.placeByNote(b.Build)
	}
	m.placeListed()
	if b.part.Translated() {
		m.starts = m.evidentStarts()
		m.placeByCounting()
		m.relabel(b.Build)
		m.placeTargets()
	}
	return m
}

func (m *blockMap) placed(index uint32) bool {
	_, ok := m.first[index]
	return ok
}

// start returns the first instruction of the block that b's records are about.
func (m *blockMap) start(b *profile.Block) (first int, placed bool) {
	index, relabeled := m.owners[b.Index]
	if !relabeled {
		index = b.Index
	}
	first, placed = m.first[index]
	return first, placed
}

// at returns the point of a placed block, or of one of its calls.
func (m *blockMap) at(b *profile.Block, id profile.PlaceID) *point {
	first, _ := m.start(b)
	p := &point{f: m.f, at: m.code[first].Address}
	if !m.tailCalls[b.Index] {
		p.at += addr.ELF(m.places[id].Offset)
	}
	return p
}

func (m *blockMap) target(edge profile.Branch) uint32 { return m.places[edge.To].Index }

// placeByNote takes the offsets from the output's translation note. Another
// output of the same input will do, if its note agrees with the profile.
func (m *blockMap) placeByNote(build *Build) {
	main := build.mains[m.f]
	if main == nil || slices.ContainsFunc(m.Blocks, func(b profile.Block) bool {
		offset, ok := build.BAT.BlockOffset(main.Address, b.Index)
		return ok && b.HasOffset && uint16(offset) != b.Offset
	}) {
		return
	}
	for index := range min(m.BlockCount, uint32(len(m.code))) {
		if offset, ok := build.BAT.BlockOffset(main.Address, index); ok {
			if i, starts := m.code.Index(m.f.Address + addr.ELF(offset)); starts {
				m.first[index] = i
			}
		}
	}
}

// placeListed places the blocks that have an offset. In a long function that
// leaves a choice, which the block's length, the jumps to it and its index settle.
func (m *blockMap) placeListed() {
	for k := range m.Blocks {
		if b := &m.Blocks[k]; b.HasOffset && !m.placed(b.Index) {
			if choices := m.choices(b); len(choices) == 1 {
				m.first[b.Index] = choices[0]
			}
		}
	}
	m.followEdges(m.Blocks)
	previous := 0
	for k := range m.Blocks {
		b := &m.Blocks[k]
		if !m.DepthFirst && b.HasOffset && !m.placed(b.Index) {
			choices := m.choices(b)
			if i, _ := slices.BinarySearch(choices, previous+1); i < len(choices) {
				m.first[b.Index] = choices[i]
				m.followEdges(m.Blocks[k : k+1])
			}
		}
		previous = max(previous, m.first[b.Index])
	}
}

// choices returns the instructions that a block may start at, in order.
func (m *blockMap) choices(b *profile.Block) (choices []int) {
	size := uint64(m.code.End(len(m.code)-1) - m.f.Address)
	for offset := uint64(b.Offset); offset < size; offset += offsetPeriod {
		i, starts := m.code.Index(m.f.Address + addr.ELF(offset))
		if starts && (m.f.Size <= offsetPeriod || m.holds(b, i)) {
			choices = append(choices, i)
		}
	}
	return choices
}

// holds reports whether the code from instruction first on has a block's length.
func (m *blockMap) holds(b *profile.Block, first int) bool {
	last := m.code.Terminator(first)
	if m.isPair(last) {
		last++
	}
	return uint64(b.Instructions) <= uint64(last-first+1)
}

// isPair reports whether BOLT may take instruction i and the jump after it for the end of one block.
func (m *blockMap) isPair(i int) bool {
	return m.code[i].Kind == indexer.ConditionalJump && i+1 < len(m.code) && m.code[i+1].Kind == indexer.Jump
}

// followEdges places the listed blocks that the placed ones among some lead to, and so on.
func (m *blockMap) followEdges(blocks []profile.Block) {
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
			if next := &m.Blocks[k]; m.isTailCall(b, next) {
				m.first[next.Index], m.tailCalls[next.Index] = m.code.Terminator(from), true
			} else if next.HasOffset && !m.placed(next.Index) && m.placeAfter(from, next.Index, m.choices(next)) {
				work = append(work, next)
			}
		}
	}
}

func (m *blockMap) isTailCall(from, b *profile.Block) bool {
	if b.Index == from.Index || b.Offset != from.Offset || b.Instructions > 1 || !b.HasOffset {
		return false
	}
	last := m.code.Terminator(m.first[from.Index])
	return m.code[last].Kind == indexer.ConditionalJump && m.code.Target(last) < 0
}

// placeAfter places a block if just one of its choices can follow the block at instruction from.
func (m *blockMap) placeAfter(from int, index uint32, choices []int) bool {
	var reached []int
	for _, to := range choices {
		if m.code.Leads(from, to) {
			reached = append(reached, to)
		}
	}
	if len(reached) == 1 {
		m.first[index] = reached[0]
	}
	return len(reached) == 1
}
