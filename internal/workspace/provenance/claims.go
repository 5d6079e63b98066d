package provenance

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/order"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/profile"
)

// Claims are what debug info says about the text of one file.
type Claims struct {
	Positions    []indexer.Position  // where it has code, ascending
	Declarations []*indexer.Function // by line
}

// maxDeclarations is how many of a file's declarations are checked. An edit moves
// all that follow it, so a few will do, and each costs a demangling.
const maxDeclarations = 12

// gathered is the claims about one file, as they come.
type gathered struct {
	points    []uint64   // line and column, packed for a quick sort
	recent    [32]uint64 // some of those
	functions map[uint32]*indexer.Function
}

// add leaves out most repeats of a point, of which inlined code has thousands.
func (g *gathered) add(point uint64) {
	if recent := &g.recent[(point>>32+point)%uint64(len(g.recent))]; *recent != point {
		*recent, g.points = point, append(g.points, point)
	}
}

// ClaimsOf gathers the claims that lists of locations make about the wanted files.
func ClaimsOf(lists [][]indexer.Location, wanted map[*indexer.File]bool) map[*indexer.File]Claims {
	files := map[*indexer.File]*gathered{}
	for file := range wanted {
		files[file] = &gathered{functions: map[uint32]*indexer.Function{}}
	}
	var file *indexer.File
	current := files[file]
	add := func(p indexer.Position) {
		if p.File != file {
			file, current = p.File, files[p.File]
		}
		if current != nil && p.Line != 0 {
			current.add(uint64(p.Line)<<32 | uint64(p.Column))
		}
	}
	var stack symbolized.InlineStack
	var previous indexer.Location
	for _, list := range lists {
		for _, l := range list {
			if l.Position != previous.Position {
				add(l.Position)
			}
			if l.Scope != previous.Scope {
				kept := stack.MoveTo(l.Scope)
				for _, s := range stack.Scopes[kept:] {
					add(s.Call)
					if g := files[s.Function.File]; g != nil && s.Function.Line != 0 {
						g.functions[s.Function.Line] = s.Function
					}
				}
			}
			previous = l
		}
	}
	claims := map[*indexer.File]Claims{}
	for file, g := range files {
		var c Claims
		slices.Sort(g.points)
		g.points = slices.Compact(g.points)
		c.Positions = slices.Grow(c.Positions, len(g.points))
		for _, n := range g.points {
			c.Positions = append(c.Positions, indexer.Position{File: file, Line: uint32(n >> 32), Column: uint32(n)})
		}
		all := slices.SortedFunc(maps.Values(g.functions), func(a, b *indexer.Function) int { return cmp.Compare(a.Line, b.Line) })
		for i, n := 0, min(len(all), maxDeclarations); i < n; i++ {
			c.Declarations = append(c.Declarations, all[(i+1)*len(all)/n-1]) // evenly spread, with the last
		}
		claims[file] = c
	}
	return claims
}

// ExtraAddresses returns addresses in and after a module's heaviest sampled functions, ascending. Samples
// fall on a few instructions, whose columns alone could fit an edited text by chance.
func ExtraAddresses(p *symbolized.Profile, module int) (addresses []indexer.Address) {
	const functions, perFunction, leastStep = 64, 64, 3 // few enough to add no noticeable time
	if p.Metric.Basis != symbolized.Basis(profile.Samples) {
		return nil
	}
	symbols := slices.DeleteFunc(slices.Clone(p.Symbols), func(s *symbolized.SymbolCounts) bool { return s.Module != module })
	symbols = order.ByKey(symbols, func(s **symbolized.SymbolCounts) uint64 { return math.MaxUint64 - (*s).Weight() }, nil)
	for _, s := range symbols[:min(len(symbols), functions)] {
		step := max(s.Symbol.Size/perFunction, leastStep)
		for i := range s.Symbol.Size / step {
			addresses = append(addresses, s.Symbol.Address+indexer.Address(i*step))
		}
		for _, past := range []uint64{16, 64, 256, 1024} { // The functions that follow are mostly of the same file.
			addresses = append(addresses, s.Symbol.Address+indexer.Address(s.Symbol.Size+past))
		}
	}
	slices.Sort(addresses)
	return slices.Compact(addresses)
}
