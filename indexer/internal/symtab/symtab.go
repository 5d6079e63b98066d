// Package symtab says which symbol holds each address of code, where symbols overlap,
// have aliases or lack a size. It knows nothing of debug info or of what names mean.
package symtab

import (
	"cmp"
	"math"
	"sort"

	"github.com/hotlens/hotlens/internal/base/order"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/objfile"
)

// A Layout is where symbols lie in memory. It refers to them by index.
type Layout struct {
	byAddress []entry     // aliases side by side, the preferred one first
	spans     []span      // disjoint and ascending
	starts    order.Index // of the spans
}

type entry struct {
	address uint64
	rank    int32
	symbol  int32
}

// A span is the addresses from start up to end, which one symbol holds.
type span struct {
	start, end uint64
	symbol     int32
}

// Arrange gives a size to each symbol that has none, and returns their layout.
func Arrange(symbols []objfile.Symbol) *Layout {
	l := &Layout{byAddress: make([]entry, len(symbols)), spans: make([]span, 0, len(symbols))}
	for i := range symbols {
		l.byAddress[i] = entry{symbols[i].Address, rank(&symbols[i]), int32(i)}
	}
	l.byAddress = order.ByKey(l.byAddress, func(e *entry) uint64 { return e.address }, func(a, b entry) int { return cmp.Compare(a.rank, b.rank) })
	l.fill(symbols)
	starts := make([]uint64, len(l.spans))
	for i, s := range l.spans {
		starts[i] = s.start
	}
	l.starts = order.NewIndex(starts)
	return l
}

// rank orders the aliases of one address, best first.
func rank(s *objfile.Symbol) int32 {
	var r int32
	if s.Untyped {
		r += 8
	}
	if s.Size == 0 {
		r += 4
	}
	return r + int32(s.Binding)
}

func (l *Layout) fill(symbols []objfile.Symbol) {
	var open []span // the functions that hold the current address, outermost first
	for rest := l.byAddress; len(rest) > 0; {
		var aliases []entry
		aliases, rest = cutAliases(rest)
		first := &symbols[aliases[0].symbol]
		open = l.advance(open, first.Address)

		var size uint64
		for _, p := range aliases {
			size = max(size, symbols[p.symbol].Size)
		}
		isLabel := len(open) > 0 && (size == 0 || first.Untyped)
		switch {
		case size > 0:
		case isLabel:
			size = open[len(open)-1].end - first.Address
			if len(rest) > 0 {
				size = min(size, rest[0].address-first.Address)
			}
		default:
			size = unsizedEnd(symbols, rest, first.SectionEnd) - first.Address
		}
		for _, p := range aliases {
			symbols[p.symbol].Size = cmp.Or(symbols[p.symbol].Size, size)
		}
		if !isLabel {
			open = append(open, span{first.Address, saturate.Add(first.Address, size), aliases[0].symbol})
		}
	}
	l.advance(open, math.MaxUint64)
}

func cutAliases(all []entry) (aliases, rest []entry) {
	n := 1
	for n < len(all) && all[n].address == all[0].address {
		n++
	}
	return all[:n], all[n:]
}

// unsizedEnd returns where a function without a size ends. BOLT does not let a local label end it, so neither does this.
func unsizedEnd(symbols []objfile.Symbol, following []entry, sectionEnd uint64) uint64 {
	for _, p := range following {
		if p.address >= sectionEnd {
			break
		}
		if s := &symbols[p.symbol]; !s.Untyped || s.Size > 0 || s.Binding != objfile.Local {
			return p.address
		}
	}
	return sectionEnd
}

// advance records the spans of the open functions up to an address, and returns those still open there.
func (l *Layout) advance(open []span, to uint64) []span {
	for len(open) > 0 {
		inner := open[len(open)-1]
		part := span{inner.start, min(inner.end, to), inner.symbol}
		if n := len(l.spans); n > 0 {
			part.start = max(part.start, l.spans[n-1].end)
		}
		if part.start < part.end {
			l.spans = append(l.spans, part)
		}
		if inner.end > to {
			break
		}
		open = open[:len(open)-1]
	}
	return open
}

// At returns the innermost function that holds an address.
func (l *Layout) At(address uint64) (symbol int, ok bool) {
	i := l.starts.Floor(address)
	if i < 0 || address >= l.spans[i].end {
		return 0, false
	}
	return int(l.spans[i].symbol), true
}

// StartingAt returns the symbols whose address is the given one, the preferred one first.
func (l *Layout) StartingAt(address uint64) []int {
	var symbols []int
	i := sort.Search(len(l.byAddress), func(i int) bool { return l.byAddress[i].address >= address })
	for ; i < len(l.byAddress) && l.byAddress[i].address == address; i++ {
		symbols = append(symbols, int(l.byAddress[i].symbol))
	}
	return symbols
}

// Ascending yields the symbols in the order of their addresses.
func (l *Layout) Ascending(yield func(symbol int) bool) {
	for _, e := range l.byAddress {
		if !yield(int(e.symbol)) {
			return
		}
	}
}
