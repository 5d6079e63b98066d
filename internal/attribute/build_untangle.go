package attribute

import (
	"github.com/hotlens/hotlens/bat"
	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/addr"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// translatedSample returns the point of a sample that perf2bolt has translated
// to an offset in f. It goes back to the address that ran, if it can, because
// perf2bolt's offsets drift, and from 19 to 22 are wrong in cold fragments.
func (b *Build) translatedSample(f *indexer.Symbol, offset uint64) point {
	if main := b.mains[f]; main != nil {
		if address, ok := b.sourceOf(main, offset); ok {
			return b.resolve(address)
		}
		if address, ok := b.untangle(main, offset); ok {
			p := b.resolve(address)
			p.tangled = true
			return p
		}
		for _, fragment := range main.Family()[1:] {
			if address, ok := b.sourceOf(fragment, offset); ok {
				return b.resolve(address)
			}
		}
	}
	if offset >= f.Size {
		return point{lost: symbolized.Untranslated, tangled: true}
	}
	return point{f: f, at: f.Address + addr.ELF(offset)}
}

// sourceOf returns the instruction of a fragment that lies as far from an entry as offset does from the entry's input.
func (b *Build) sourceOf(fragment *bat.Fragment, offset uint64) (indexer.Address, bool) {
	for i, entry := range fragment.Entries {
		end := fragment.Size
		if i+1 < len(fragment.Entries) {
			end = min(end, uint64(fragment.Entries[i+1].Output))
		}
		at := uint64(entry.Output) + offset - uint64(entry.Input)
		address := fragment.Address + addr.Bolted(at)
		// A jump that BOLT added may seem to be in the next block, which has the better claim.
		if offset >= uint64(entry.Input) && at < end && uint64(fragment.Input(address)) == offset && b.startsInstruction(fragment, address) {
			return addr.ELF(address), true
		}
	}
	return 0, false
}

// untangle undoes the fault of perf2bolt 19 and 22, which translate a sample in
// a cold fragment as if it lay beyond the main fragment's last entry.
func (b *Build) untangle(main *bat.Fragment, offset uint64) (indexer.Address, bool) {
	if len(main.Entries) == 0 || b.BAT.Layout == bat.Fixed {
		return 0, false
	}
	last := main.Entries[len(main.Entries)-1]
	address := main.Address + addr.Bolted(offset) + addr.Bolted(last.Output) - addr.Bolted(last.Input)
	fragment := b.BAT.Fragment(address)
	return addr.ELF(address), fragment != nil && fragment.Parent == main && fragment != main && b.startsInstruction(fragment, address)
}

func (b *Build) startsInstruction(fragment *bat.Fragment, address addr.Bolted) bool {
	symbol := b.outputSymbol(fragment)
	if symbol == nil {
		return false
	}
	_, starts := b.Output.code(symbol).Index(addr.ELF(address))
	return starts
}

// checkTangled gives up on all the mistranslated samples unless nearly all came
// undone. Otherwise the output is not the one that ran, and some did so by chance.
func (b *Binding) checkTangled() {
	var tangled, left int
	for _, p := range b.points {
		if p.tangled {
			tangled++
			if p.f == nil {
				left++
			}
		}
	}
	if left*10 <= tangled {
		return
	}
	b.Fit.Mistranslated = tangled
	for i, p := range b.points {
		if p.tangled {
			b.points[i] = point{lost: symbolized.Untranslated}
		}
	}
}
