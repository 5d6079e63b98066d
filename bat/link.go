package bat

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"
)

// link makes a table of records: it names and sizes them, and groups them into functions.
func link(layout Layout, records []record, symbols []Symbol) (*Table, error) {
	l := linker{table: symbols, symbols: slices.Clone(symbols)}
	slices.SortStableFunc(l.symbols, func(a, b Symbol) int { return cmp.Compare(a.Address, b.Address) })
	slices.SortFunc(records, func(a, b record) int { return cmp.Compare(a.Address, b.Address) })
	for i, r := range records {
		if i > 0 && r.Address == records[i-1].Address {
			return nil, fmt.Errorf("two records describe the code at %#x", r.Address)
		}
		l.all = append(l.all, r.Fragment)
		if r.Kind == Main {
			r.Parent, r.function = r.Fragment, &function{fragments: []*Fragment{r.Fragment}}
			l.mains = append(l.mains, r.Fragment)
		} else {
			l.split = append(l.split, r)
		}
	}
	l.nameFragments()
	if err := l.linkParents(layout); err != nil {
		return nil, err
	}
	for _, f := range l.mains {
		f.function.index()
	}
	// BOLT 15 writes empty records for code that it left alone.
	rewritten := slices.DeleteFunc(l.all, func(f *Fragment) bool { return len(f.Entries) == 0 })
	return &Table{Layout: layout, Fragments: rewritten}, nil
}

// A linker holds symbols and records, each by address.
type linker struct {
	table      []Symbol // the symbols in their own order
	symbols    []Symbol
	all, mains []*Fragment
	split      []record // the fragments that are not main ones
}

// symbolsAt splits the symbols into those at a and those above it.
func (l *linker) symbolsAt(a Address) (at, above []Symbol) {
	start := sort.Search(len(l.symbols), func(i int) bool { return l.symbols[i].Address >= a })
	end := sort.Search(len(l.symbols), func(i int) bool { return l.symbols[i].Address > a })
	return l.symbols[start:end], l.symbols[end:]
}

// nameFragments gives each fragment its name and size.
func (l *linker) nameFragments() {
	for i, f := range l.all {
		at, above := l.symbolsAt(f.Address)
		if len(at) > 0 {
			symbol := at[max(0, slices.IndexFunc(at, func(s Symbol) bool { return s.Size > 0 }))]
			f.Name, f.Size = symbol.Name, symbol.Size
		}
		if f.Kind == Cold && strings.HasSuffix(f.Name, ".warm") {
			f.Kind = Warm
		}
		if f.Size > 0 {
			continue
		}
		var ends []Address
		if len(above) > 0 {
			ends = append(ends, above[0].Address)
		}
		if i+1 < len(l.all) {
			ends = append(ends, l.all[i+1].Address)
		}
		if len(ends) > 0 {
			f.Size = uint64(slices.Min(ends) - f.Address)
		} else if len(f.Entries) > 0 {
			f.Size = uint64(f.Entries[len(f.Entries)-1].Output) + 1
		}
	}
}

// linkParents ties each split fragment to its main one.
func (l *linker) linkParents(layout Layout) error {
	var parents []*Fragment // parallel to l.split
	switch layout {
	case Fixed:
		parents = l.parentsByAddress()
	case Hashed:
		// BOLT 22 counts main fragments and 19 counts all. That differs only when
		// a split fragment lies below a split function; then the names decide.
		parents = l.parentsByIndex(l.mains)
		if other := l.parentsByIndex(l.all); l.mismatches(other) < l.mismatches(parents) {
			parents = other
		}
	default:
		parents = l.parentsByName()
		l.correctByTableOrder(parents)
	}
	for i, r := range l.split {
		parent := parents[i]
		if !l.fits(r.Fragment, parent) {
			return fmt.Errorf("cannot tell which function the fragment %q at %#x was split from; use the binary with its symbols as BOLT wrote them", r.Name, r.Address)
		}
		r.Parent, r.function = parent, parent.function
		r.function.fragments = append(r.function.fragments, r.Fragment)
	}
	return nil
}

func (l *linker) parentsByAddress() []*Fragment {
	parents := make([]*Fragment, len(l.split))
	for i, r := range l.split {
		at, ok := slices.BinarySearchFunc(l.mains, Address(r.parent), func(f *Fragment, a Address) int { return cmp.Compare(f.Address, a) })
		if ok {
			parents[i] = l.mains[at]
		}
	}
	return parents
}

func (l *linker) parentsByIndex(counted []*Fragment) []*Fragment {
	parents := make([]*Fragment, len(l.split))
	for i, r := range l.split {
		if r.parent < uint64(len(counted)) {
			parents[i] = counted[r.parent]
		}
	}
	return parents
}

// parentsByName serves the delta layouts, whose index may be the fragment's own rank
// and not its parent's. Fragments of one name pair up in order, which BOLT keeps between sections,
// provided that all of them were split.
func (l *linker) parentsByName() []*Fragment {
	if parents := l.parentsByIndex(l.mains); len(l.symbols) > 0 && l.mismatches(parents) == 0 {
		return parents
	}
	mains := map[string][]*Fragment{}
	for _, f := range l.mains {
		at, _ := l.symbolsAt(f.Address)
		for _, s := range at {
			mains[s.Name] = append(mains[s.Name], f)
		}
	}
	byName := map[string][]int{}
	for i, r := range l.split {
		byName[r.Name] = append(byName[r.Name], i)
	}
	parents := make([]*Fragment, len(l.split))
	for name, split := range byName {
		if base, ok := parentName(name); ok && len(mains[base]) == len(split) {
			for k, i := range split {
				parents[i] = mains[base][k]
			}
		}
	}
	return parents
}

// correctByTableOrder tells namesakes apart in the output of BOLT 18, which puts a fragment's
// symbol right before that of its function. A global function comes later, after all its local namesakes.
func (l *linker) correctByTableOrder(parents []*Fragment) {
	mains := make(map[Address]*Fragment, len(l.mains))
	for _, f := range l.mains {
		mains[f.Address] = f
	}
	following, last := map[Address]*Fragment{}, map[string]*Fragment{}
	var next Symbol // the nearest later one that is a main fragment's
	for _, s := range slices.Backward(l.table) {
		if mains[s.Address] != nil {
			next, last[s.Name] = s, cmp.Or(last[s.Name], mains[s.Address])
		} else if name, ok := parentName(s.Name); ok && name == next.Name {
			following[s.Address] = mains[next.Address]
		}
	}
	for i, r := range l.split {
		name, _ := parentName(r.Name)
		if parent := following[r.Address]; parent != nil {
			parents[i] = parent
		} else if parents[i] == nil && !sharesBlock(r.Fragment, last[name]) {
			parents[i] = last[name]
		}
	}
}

// sharesBlock reports whether two fragments start a block at one input offset, as those of one function seldom do.
func sharesBlock(a, b *Fragment) bool {
	starts := map[uint32]bool{}
	for _, e := range a.Entries {
		starts[e.Input] = starts[e.Input] || !e.Branch
	}
	return b != nil && slices.ContainsFunc(b.Entries, func(e Entry) bool { return !e.Branch && starts[e.Input] })
}

func (l *linker) mismatches(parents []*Fragment) int {
	n := 0
	for i, r := range l.split {
		if !l.fits(r.Fragment, parents[i]) {
			n++
		}
	}
	return n
}

// fits reports whether f can have been split from parent, as far as their names tell.
func (l *linker) fits(f, parent *Fragment) bool {
	if parent == nil || parent.Kind != Main {
		return false
	}
	name, ok := parentName(f.Name)
	aliases, _ := l.symbolsAt(parent.Address)
	return !ok || len(aliases) == 0 || slices.ContainsFunc(aliases, func(s Symbol) bool { return s.Name == name })
}

// parentName returns "f" for "f.warm", "f.cold" and "f.cold.3".
func parentName(fragment string) (string, bool) {
	if name, ok := strings.CutSuffix(fragment, ".warm"); ok {
		return name, true
	}
	return strings.CutSuffix(strings.TrimSuffix(strings.TrimRight(fragment, "0123456789"), "."), ".cold")
}
