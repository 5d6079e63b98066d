package profile

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/internal/base/saturate"
)

// A Graph is a function as BOLT divides it into basic blocks. Its places are of
// the kinds BlockIndex, SecondaryEntry and ProbeOfGUID.
type Graph struct {
	Start      PlaceID
	Blocks     []Block // by index; BOLT leaves out those that it has nothing to say of
	BlockCount uint32  // with those left out
	DepthFirst bool    // the indexes follow a depth-first search, not the addresses
	Probes     []Probe

	// Arrivals is how often control got to the start: by a call, or by a loop.
	Arrivals uint64
}

// A Block is a basic block. The profile does not say where it ends.
type Block struct {
	At    PlaceID
	Index uint32

	// Offset is the low 16 bits of the block's offset in its function, if HasOffset.
	// BOLT 15 and 16 give none. Through BAT, a block that has none has an Index past BlockCount.
	Offset    uint16
	HasOffset bool

	Instructions uint32 // 0 if unknown
	Arrivals     uint64 // from other functions; in the first block, as for the Graph
	Samples      uint64 // if the basis is Samples
	Successors   []Branch
	Calls        []Branch // and jumps to other functions
}

// A Probe is a pseudo-probe in a Graph, or a function that has some there.
type Probe struct {
	At       PlaceID
	Checksum uint64 // of the control flow of the function that it was placed in; 0 if unknown
}

// Find returns the position in Blocks of the block with an index.
func (g *Graph) Find(index uint32) (int, bool) {
	return slices.BinarySearchFunc(g.Blocks, index, func(b Block, index uint32) int { return cmp.Compare(b.Index, index) })
}

// Flows returns how often control entered and left each of a graph's Blocks.
func (p *Profile) Flows(g *Graph) (in, out []uint64) {
	in, out = make([]uint64, len(g.Blocks)), make([]uint64, len(g.Blocks))
	for i, b := range g.Blocks {
		saturate.Grow(&in[i], b.Arrivals)
		for _, edge := range b.Successors {
			saturate.Grow(&out[i], edge.Count)
			if j, ok := g.Find(p.Places[edge.To].Index); ok && g.Blocks[j].Index != 0 {
				saturate.Grow(&in[j], edge.Count)
			}
		}
	}
	return in, out
}
