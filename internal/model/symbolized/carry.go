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

// Mark notes what the code of a module's bodies looks like, for Carry.
func (t *Tally) Mark(module int, build Build) {
	parallel.Each(t.Bodies, func(b *Body) {
		if b.Module != module || b.Mark != (Mark{}) {
			return
		}
		namesakes := build.Symbols().Named(b.Symbol.Name)
		b.Mark.Namesakes = len(namesakes)
		b.Mark.Rank = slices.IndexFunc(namesakes, func(s *indexer.Symbol) bool { return *s == b.Symbol })
		b.Mark.Fingerprint, _ = build.Fingerprint(b.Symbol) // without one the body goes stale at any rebuild
	})
}

// Carry moves the marked bodies of a module to a later build, numbered next.
//
// A function whose machine code is unchanged keeps its counts, and has to be
// located again. Any other stays on the lines that it had, and is stale.
func (t *Tally) Carry(module, next int, build Build) Moves {
	bodies := slices.DeleteFunc(slices.Clone(t.Bodies), func(b *Body) bool { return b.Module != module })
	successors := parallel.Map(bodies, func(b *Body) *indexer.Symbol { return b.successor(build) })
	changed := map[indexer.Symbol]bool{}
	for i, b := range bodies {
		changed[b.Function] = changed[b.Function] || successors[i] == nil
	}
	var moves Moves
	for i, b := range bodies {
		if changed[b.Function] {
			b.Stale = true
		} else {
			moves = append(moves, move{body: b, before: *b})
			b.Module, b.Symbol, b.Locations = next, *successors[i], nil
		}
	}
	return moves
}

// Moves are the bodies that Carry moved to a later build.
type Moves []move

type move struct {
	body   *Body
	before Body
}

// UndoUnsure puts a function back on the lines of the earlier build if the later
// one's are in a file whose text is not certain. It reports whether it moved any.
func (m Moves) UndoUnsure(sources []Source) bool {
	unsure := map[*indexer.File]bool{}
	for _, source := range sources {
		unsure[source.Recorded] = source.Unsure
	}
	undone := map[functionKey]bool{}
	for _, move := range m {
		if slices.ContainsFunc(move.body.Locations, func(l indexer.Location) bool { return unsure[l.File] }) {
			undone[functionKey{move.before.Module, move.before.Function}] = true
		}
	}
	for _, move := range m {
		if undone[functionKey{move.before.Module, move.before.Function}] {
			*move.body = move.before
		}
	}
	return len(undone) > 0
}

// successor returns the symbol that has the body's code in a later build, or nil.
func (b *Body) successor(build Build) *indexer.Symbol {
	namesakes := build.Symbols().Named(b.Symbol.Name)
	if b.Mark.Fingerprint == 0 || b.Mark.Rank < 0 || len(namesakes) != b.Mark.Namesakes {
		return nil
	}
	symbol := namesakes[b.Mark.Rank]
	if len(namesakes) > 1 && symbol.File != b.Symbol.File {
		return nil
	}
	if fingerprint, err := build.Fingerprint(*symbol); err != nil || fingerprint != b.Mark.Fingerprint {
		return nil
	}
	return symbol
}

// Stale returns how many of a module's functions are stale, and their share of all the bodies' weight.
func (t *Tally) Stale(module int) (functions int, share float64) {
	stale := map[indexer.Symbol]bool{}
	var weight, total float64
	for _, b := range t.Bodies {
		w := float64(b.Weight())
		total += w
		if b.Module == module && b.Stale {
			stale[b.Function], weight = true, weight+w
		}
	}
	return len(stale), weight / max(total, 1)
}
