package callchain

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/profile"
)

// maxOffsetsTried is plenty: under the wrong reading, two offsets in three are in the midst of an instruction.
const maxOffsetsTried = 64

// correctImageOffsets finds the modules whose offsets in memory are really offsets in the file, and says so in their places.
// With lld the two differ, and samply confuses them if it cannot open the binary, or if the code starts in the file's first page.
func (c *checker) correctImageOffsets() {
	byModule := map[profile.Module][]*profile.Place{}
	for i := range c.Places {
		if p := &c.Places[i]; p.Kind == profile.ImageOffset {
			byModule[p.Module] = append(byModule[p.Module], p)
		}
	}
	for module, places := range byModule {
		b := c.binaries[module]
		if b == nil || !b.movesCode() || b.countPlausible(places, profile.FileOffset) <= b.countPlausible(places, profile.ImageOffset) {
			continue
		}
		for _, p := range places {
			p.Kind = profile.FileOffset
		}
	}
}

// movesCode reports whether any code is at another offset in memory than in the file.
func (b *Binary) movesCode() bool {
	info := b.code.Info()
	return slices.ContainsFunc(info.Segments, func(s indexer.Segment) bool { return uint64(s.Address-info.ImageBase) != uint64(s.Offset) })
}

// countPlausible takes some places to be of a kind, and counts those that then start an instruction or end a call.
func (b *Binary) countPlausible(places []*profile.Place, kind profile.PlaceKind) (n int) {
	tries := min(len(places), maxOffsetsTried)
	for i := range tries {
		address, ok := b.addressOf(&profile.Place{Kind: kind, Offset: places[i*len(places)/tries].Offset})
		f := b.functionAt(address)
		if !ok || f.End == 0 {
			continue
		}
		// Code that cannot be read speaks for neither kind.
		b.decoded, _ = b.code.AppendInstructions(b.decoded[:0], indexer.Symbol{Address: indexer.Address(f.Start), Size: f.End - f.Start}, nil)
		if slices.ContainsFunc(b.decoded, func(in indexer.Instruction) bool {
			return uint64(in.Address) == address || in.Kind == indexer.Call && uint64(in.Address)+uint64(in.Size)-1 == address
		}) {
			n++
		}
	}
	return n
}
