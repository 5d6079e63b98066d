package symbolized

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/parallel"
)

// A Build is what it takes to compare functions across builds; *indexer.Binary is one.
// It must be safe for concurrent use.
type Build interface {
	Symbols() *indexer.Symbols
	Fingerprint(indexer.Symbol) (uint64, error)
}

// Identify notes what the code of a module's symbols looks like, for Carry.
func (p *Profile) Identify(module int, build Build) {
	parallel.Each(p.Symbols, func(b *SymbolCounts) {
		if b.Module != module || b.Identity != (FunctionIdentity{}) {
			return
		}
		namesakes := build.Symbols().Named(b.Symbol.Name)
		b.Identity.Namesakes = len(namesakes)
		b.Identity.Rank = slices.IndexFunc(namesakes, func(s *indexer.Symbol) bool { return *s == b.Symbol })
		b.Identity.Fingerprint, _ = build.Fingerprint(b.Symbol) // without one the symbol goes stale at any rebuild
	})
}

// Carry moves the identified symbols of a module to a later build, numbered next.
//
// A function whose machine code is unchanged keeps its counts, and has to be
// located again. Any other stays on the lines that it had, and is stale.
func (p *Profile) Carry(module, next int, build Build) Moves {
	symbols := slices.DeleteFunc(slices.Clone(p.Symbols), func(b *SymbolCounts) bool { return b.Module != module })
	successors := parallel.Map(symbols, func(b *SymbolCounts) *indexer.Symbol { return b.successor(build) })
	changed := map[indexer.Symbol]bool{}
	for i, b := range symbols {
		changed[b.Function] = changed[b.Function] || successors[i] == nil
	}
	var moves Moves
	for i, b := range symbols {
		if changed[b.Function] {
			b.Stale = true
		} else {
			moves = append(moves, move{symbol: b, before: *b})
			b.Module, b.Symbol, b.Locations = next, *successors[i], nil
		}
	}
	return moves
}

// Moves are the symbols that Carry moved to a later build.
type Moves []move

type move struct {
	symbol *SymbolCounts
	before SymbolCounts
}

// UndoUnsure puts a function back on the lines of the earlier build if the later
// one's are in a file whose text is not certain. It reports whether it moved any.
func (m Moves) UndoUnsure(sources []Source) bool {
	unsure := map[*indexer.File]bool{}
	for _, source := range sources {
		unsure[source.Recorded] = source.Unsure
	}
	undone := map[FunctionKey]bool{}
	for _, move := range m {
		if slices.ContainsFunc(move.symbol.Locations, func(l indexer.Location) bool { return unsure[l.File] }) {
			undone[FunctionKey{move.before.Module, move.before.Function}] = true
		}
	}
	for _, move := range m {
		if undone[FunctionKey{move.before.Module, move.before.Function}] {
			*move.symbol = move.before
		}
	}
	return len(undone) > 0
}

// successor returns the symbol that has the symbol's code in a later build, or nil.
func (b *SymbolCounts) successor(build Build) *indexer.Symbol {
	namesakes := build.Symbols().Named(b.Symbol.Name)
	if b.Identity.Fingerprint == 0 || b.Identity.Rank < 0 || len(namesakes) != b.Identity.Namesakes {
		return nil
	}
	next := namesakes[b.Identity.Rank]
	if len(namesakes) > 1 && next.File != b.Symbol.File {
		return nil
	}
	if fingerprint, err := build.Fingerprint(*next); err != nil || fingerprint != b.Identity.Fingerprint {
		return nil
	}
	return next
}

// Stale returns how many of a module's functions are stale, and their share of all the symbols' weight.
func (p *Profile) Stale(module int) (functions int, share float64) {
	stale := map[indexer.Symbol]bool{}
	var weight, total float64
	for _, b := range p.Symbols {
		w := float64(b.Weight())
		total += w
		if b.Module == module && b.Stale {
			stale[b.Function], weight = true, weight+w
		}
	}
	return len(stale), weight / max(total, 1)
}
