// Package bolt leads from the code that BOLT wrote back to the code that it was given. It is the
// only part of the join that reads BOLT's address translation table (BAT), and it knows no profile.
package bolt

import (
	"slices"

	"github.com/hotlens/hotlens/bat"
	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute/cfg"
	"github.com/hotlens/hotlens/internal/attribute/program"
	"github.com/hotlens/hotlens/internal/base/addr"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// An Address is in the binary that ran. It says nothing of the source until Resolve has translated it.
type Address = addr.Bolted

// A Table is a decoded BAT note.
type Table = bat.Table

// A Translation ties the binary that ran, the output, to the one whose debug info applies, the input.
type Translation struct {
	input, output *program.Binary
	table         *bat.Table
	inputs        map[*bat.Fragment]*indexer.Symbol // by main fragment
	mains         map[*indexer.Symbol]*bat.Fragment // by input function
}

// Identity returns the translation for a binary that ran as it is, and so is its own output.
func Identity(binary *program.Binary) *Translation {
	return &Translation{input: binary, output: binary, table: &bat.Table{}}
}

// New pairs a BOLT output with an input, and reports whether it was made from that input.
func New(output *program.Binary, table *Table, input *program.Binary) (*Translation, bool) {
	t := &Translation{input, output, table, map[*bat.Fragment]*indexer.Symbol{}, map[*indexer.Symbol]*bat.Fragment{}}
	unpaired := 0
	for _, fragment := range table.Fragments {
		if fragment.Parent != fragment {
			continue
		}
		if f := t.Counterpart(t.FunctionAt(fragment.Address)); f != nil && covers(f, fragment) {
			t.inputs[fragment], t.mains[f] = f, fragment
		} else {
			unpaired++
		}
	}
	hits, misses := t.checkOffsets()
	return t, isPair(len(t.inputs), unpaired, hits, misses)
}

// isPair judges an input by the output's functions that it has and lacks, and by checkOffsets.
func isPair(paired, unpaired, hits, misses int) bool {
	const (
		pairedPerUnpaired = 20  // BOLT adds a few functions of its own
		hitsPerMiss       = 100 // data in the code can put the decoder out of step
	)
	return unpaired*pairedPerUnpaired <= paired && misses*hitsPerMiss <= hits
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

// checkOffsets counts, in a sample of functions, the table's offsets that do and do not start an instruction of the input.
func (t *Translation) checkOffsets() (hits, misses int) {
	const sampled = 64
	for i := 0; i < len(t.table.Fragments); i += len(t.table.Fragments)/sampled + 1 {
		fragment := t.table.Fragments[i]
		f := t.inputs[fragment.Parent]
		if f == nil || len(t.input.Code(f)) == 0 {
			continue
		}
		for _, entry := range fragment.Entries {
			if at, starts := t.input.Code(f).Index(f.Address + addr.ELF(entry.Input)); starts {
				hits++
			} else if at >= 0 {
				misses++
			}
		}
	}
	return hits, misses
}

// FunctionAt returns the output's symbol that holds an address, or nil.
func (t *Translation) FunctionAt(a Address) *indexer.Symbol {
	return t.output.Symbols().At(addr.ELF(a))
}

// Code is the instructions of one of the output's symbols.
type Code struct{ cfg.Code }

// Code decodes one of the output's symbols, which may be nil.
func (t *Translation) Code(symbol *indexer.Symbol) Code {
	if symbol == nil {
		return Code{}
	}
	return Code{t.output.Code(symbol)}
}

// Index returns the instruction that holds an address, and whether it starts there.
func (c Code) Index(a Address) (int, bool) { return c.Code.Index(addr.ELF(a)) }

// End returns the address after an instruction.
func (c Code) End(i int) Address { return Address(c.Code.End(i)) }

// Counterpart returns the input's function for a symbol of the output. BOLT
// keeps the symbols in their order, which tells same-named statics apart.
func (t *Translation) Counterpart(symbol *indexer.Symbol) *indexer.Symbol {
	if symbol == nil {
		return nil
	}
	rank := slices.Index(t.output.Symbols().Named(symbol.Name), symbol)
	namesakes := t.input.Symbols().Named(symbol.Name)
	if rank < 0 || rank >= len(namesakes) {
		return nil
	}
	return t.input.Symbols().At(namesakes[rank].Address)
}

// Folded reports whether BOLT folded another function of the input into f, or f into another.
func (t *Translation) Folded(f *indexer.Symbol) bool {
	if t.output == t.input {
		return false
	}
	namesakes := t.output.Symbols().Named(f.Name)
	rank := slices.Index(t.input.Symbols().Named(f.Name), f)
	if rank < 0 || rank >= len(namesakes) {
		return false
	}
	return slices.ContainsFunc(t.output.Symbols().Aliases(namesakes[rank]), func(alias *indexer.Symbol) bool {
		twin := t.Counterpart(alias)
		return twin != nil && twin != f
	})
}

// Resolve returns the input's function and address for an address that ran, or else why there is none.
func (t *Translation) Resolve(a Address) (*indexer.Symbol, indexer.Address, symbolized.Reason) {
	if fragment := t.table.Fragment(a); fragment != nil {
		f := t.inputs[fragment.Parent]
		if f == nil {
			return nil, 0, symbolized.Untranslated
		}
		return f, t.inputAddress(f, fragment, a), ""
	}
	same := addr.ELF(a) // code that BOLT did not write is where the input has it
	switch f := t.input.Symbols().At(same); {
	case f == nil:
		return nil, same, symbolized.NoSymbol
	case t.Moved(f): // this is what is left at its old address
		return nil, 0, symbolized.Untranslated
	default:
		return f, same, ""
	}
}

// Wrote reports whether BOLT wrote the code at an address.
func (t *Translation) Wrote(a Address) bool { return t.table.Fragment(a) != nil }

// Moved reports whether BOLT rewrote a function of the input.
func (t *Translation) Moved(f *indexer.Symbol) bool { return t.mains[f] != nil }

// Fragments returns the output's symbols for a function of the input, the main one first, or nil if it did not move.
func (t *Translation) Fragments(f *indexer.Symbol) (symbols []*indexer.Symbol) {
	if !t.Moved(f) {
		return nil
	}
	for _, fragment := range t.mains[f].Family() {
		if symbol := t.FunctionAt(fragment.Address); symbol != nil {
			symbols = append(symbols, symbol)
		}
	}
	return symbols
}

// IsCold reports whether an address is in one of BOLT's cold fragments.
func (t *Translation) IsCold(a Address) bool {
	fragment := t.table.Fragment(a)
	return fragment != nil && fragment.Kind == bat.Cold
}
