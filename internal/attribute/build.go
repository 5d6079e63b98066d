package attribute

import (
	"slices"

	"github.com/hotlens/hotlens/bat"
	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/addr"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// A Build is a binary that ran, and the way from its addresses to source.
type Build struct {
	// Input is the binary whose debug info applies. It is the one that ran unless there is an Output.
	Input *Binary
	// Output is what BOLT made of Input, with its translation table.
	Output *Binary
	BAT    *bat.Table
	// Probes are Input's. Only a part that MentionsProbes needs them.
	Probes *indexer.Probes

	inputs map[*bat.Fragment]*indexer.Symbol // by main fragment
	mains  map[*indexer.Symbol]*bat.Fragment // by input function
}

// NewBuild returns the build of a binary that ran as it is.
func NewBuild(binary *Binary) *Build { return &Build{Input: binary} }

// NewBoltedBuild pairs a BOLT output with an input, and reports whether it was made from that input.
func NewBoltedBuild(output *Binary, table *bat.Table, input *Binary) (*Build, bool) {
	b := &Build{
		Input: input, Output: output, BAT: table,
		inputs: map[*bat.Fragment]*indexer.Symbol{}, mains: map[*indexer.Symbol]*bat.Fragment{},
	}
	unpaired := 0
	for _, fragment := range table.Fragments {
		if fragment.Parent != fragment {
			continue
		}
		f := b.counterpart(b.outputSymbol(fragment))
		if f == nil || !covers(f, fragment) {
			unpaired++
			continue
		}
		b.inputs[fragment], b.mains[f] = f, fragment
	}
	// BOLT adds a few functions of its own.
	return b, unpaired <= len(b.inputs)/20 && b.blocksFit()
}

// covers reports whether the blocks of a fragment's family lie within f.
func covers(f *indexer.Symbol, main *bat.Fragment) bool {
	for _, fragment := range main.Family() {
		if slices.ContainsFunc(fragment.Entries, func(e bat.Entry) bool { return !e.Branch && uint64(e.Input) > f.Size }) {
			return false
		}
	}
	return true
}

// blocksFit checks, on a spread of functions, that the table's offsets are those of the input's instructions.
func (b *Build) blocksFit() bool {
	const sampled = 64
	var hits, misses int
	for i := 0; i < len(b.BAT.Fragments); i += len(b.BAT.Fragments)/sampled + 1 {
		fragment := b.BAT.Fragments[i]
		f := b.inputs[fragment.Parent]
		if f == nil || len(b.Input.code(f)) == 0 {
			continue
		}
		for _, entry := range fragment.Entries {
			if at, starts := b.Input.code(f).Index(f.Address + addr.ELF(entry.Input)); starts {
				hits++
			} else if at >= 0 {
				misses++
			}
		}
	}
	return misses <= hits/100
}

// Ran returns the binary that ran.
func (b *Build) Ran() *Binary {
	if b.Output != nil {
		return b.Output
	}
	return b.Input
}

func (b *Build) outputSymbol(fragment *bat.Fragment) *indexer.Symbol {
	return b.Output.Symbols().At(addr.ELF(fragment.Address))
}

// counterpart returns the input's function for a symbol of the output. BOLT
// keeps the symbols in their order, which tells same-named statics apart.
func (b *Build) counterpart(symbol *indexer.Symbol) *indexer.Symbol {
	if symbol == nil {
		return nil
	}
	rank := slices.Index(b.Output.Symbols().Named(symbol.Name), symbol)
	namesakes := b.Input.Symbols().Named(symbol.Name)
	if rank < 0 || rank >= len(namesakes) {
		return nil
	}
	return b.Input.Symbols().At(namesakes[rank].Address)
}

// foldedByBolt reports whether BOLT folded another function of the input into f, or f into another.
func (b *Build) foldedByBolt(f *indexer.Symbol) bool {
	if b.Output == nil {
		return false
	}
	namesakes := b.Output.Symbols().Named(f.Name)
	rank := slices.Index(b.Input.Symbols().Named(f.Name), f)
	if rank < 0 || rank >= len(namesakes) {
		return false
	}
	return slices.ContainsFunc(b.Output.Symbols().Aliases(namesakes[rank]), func(alias *indexer.Symbol) bool {
		twin := b.counterpart(alias)
		return twin != nil && twin != f
	})
}

// A point is a place, resolved.
type point struct {
	f    *indexer.Symbol   // in the input; nil if the place is lost
	at   indexer.Address   // in the input
	lost symbolized.Reason // why there is no f, or why its counts are withheld

	// For a place that was given as an address, that address and its function in the binary that ran.
	ran     indexer.Address
	ranFunc *indexer.Symbol

	tangled bool // perf2bolt mistranslated it
}

// resolve turns an address of the binary that ran into a point. This is the one place where BAT is applied.
func (b *Build) resolve(address indexer.Address) point {
	p := point{ran: address, ranFunc: b.Ran().Symbols().At(address)}
	f := p.ranFunc
	if b.Output != nil {
		f = b.Input.Symbols().At(address)
	}
	switch fragment := b.fragmentAt(address); {
	case fragment != nil && b.inputs[fragment.Parent] != nil:
		p.f = b.inputs[fragment.Parent]
		p.at = b.inputAddress(p.f, fragment, address)
	case fragment != nil, b.mains[f] != nil: // the latter is what is left at the old address of a function that moved
		p.lost = symbolized.Untranslated
	case f == nil:
		p.at, p.lost = address, symbolized.NoSymbol
	default:
		p.f, p.at = f, address
	}
	return p
}

// fragmentAt returns the fragment that holds an address of the binary that ran, or nil if BOLT did not write that code.
func (b *Build) fragmentAt(address indexer.Address) *bat.Fragment {
	if b.Output == nil {
		return nil
	}
	return b.BAT.Fragment(addr.Bolted(address))
}

// Translate returns the input's function and address for an address of the
// binary that ran, and whether BAT gave them. The function is nil if there is none.
func (b *Build) Translate(address indexer.Address) (f *indexer.Symbol, at indexer.Address, translated bool) {
	if b.fragmentAt(address) == nil {
		return b.Input.Symbols().At(address), address, false
	}
	p := b.resolve(address)
	return p.f, p.at, p.f != nil
}

// isCold reports whether an address of the binary that ran is in one of BOLT's cold fragments.
func (b *Build) isCold(address indexer.Address) bool {
	fragment := b.fragmentAt(address)
	return fragment != nil && fragment.Kind == bat.Cold
}
