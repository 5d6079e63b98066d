package autofdo

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/profile"
)

// A function is all the code that a profile knows by one name: the function
// itself, the parts that were split off, and its clones.
type function struct {
	name     string
	routines []*routine // the one with the entry first
	root     group
	lost     symbolized.Reason // why its counts cannot be placed

	entries            uint64
	hasEntries         bool
	headless           bool // some calls of it are not in entries
	confirmed, refuted int
	stale              bool
}

// guidOf returns the hash of a name in a profile, which may be the hash already.
func guidOf(name string) uint64 {
	if name != "" && name[0] <= '9' {
		if guid, err := strconv.ParseUint(name, 10, 64); err == nil {
			return guid
		}
	}
	return indexer.GUID(symname.Unpromoted(name))
}

// spellings returns the hashes of the names that a profile may have for a symbol.
func spellings(symbol string) []uint64 {
	guids := []uint64{indexer.GUID(symbol), indexer.GUID(symname.Unpromoted(symbol))}
	if plain, _, ok := strings.Cut(symbol, ".__uniq."); ok {
		guids = append(guids, indexer.GUID(plain))
	}
	return slices.Compact(guids)
}

// findFunctions reads the code of the functions that the profile names.
func (l *layer) findFunctions() error {
	wanted := map[uint64]bool{}
	for _, place := range l.places {
		if place.Kind == profile.WholeFunction {
			wanted[guidOf(place.Symbol)] = true
		}
	}
	symbols := l.symbolsNamed(wanted)
	// Reading all the debug info of each program in a workspace would take long.
	const fewNames = 8
	if len(symbols) == 0 && len(wanted) > fewNames {
		return nil
	}
	find := l.declared
	if l.series.Basis == profile.Probes {
		find = l.probed
	}
	known, err := find(wanted)
	if err != nil {
		return err
	}
	// A function with another name in the symbol table may have parts under that name.
	renamed := map[uint64]bool{}
	for _, s := range known {
		if guid := indexer.GUID(s.Name); !wanted[guid] {
			renamed[guid] = true
		}
	}
	symbols = slices.Concat(symbols, known, l.symbolsNamed(renamed))
	slices.SortFunc(symbols, func(a, b *indexer.Symbol) int { return cmp.Compare(a.Address, b.Address) })
	if err := l.readRoutines(slices.Compact(symbols)); err != nil {
		return err
	}
	for _, r := range l.routines {
		l.register(r)
	}
	return nil
}

// symbolsNamed returns the functions whose symbol is wanted, or is so without some of its suffixes.
func (l *layer) symbolsNamed(wanted map[uint64]bool) (symbols []*indexer.Symbol) {
	if len(wanted) == 0 {
		return nil
	}
	for _, s := range l.binary.Symbols.All() {
		for name := s.Name; name != ""; name = name[:max(strings.LastIndexByte(name, '.'), 0)] {
			if wanted[indexer.GUID(name)] {
				symbols = l.appendHolder(symbols, s.Address)
				break
			}
		}
	}
	return symbols
}

func (l *layer) appendHolder(symbols []*indexer.Symbol, address indexer.Address) []*indexer.Symbol {
	s := l.binary.Symbols.At(address)
	if s == nil || len(symbols) > 0 && symbols[len(symbols)-1] == s {
		return symbols
	}
	return append(symbols, s)
}

// declared returns the functions that debug info calls by a wanted name.
func (l *layer) declared(wanted map[uint64]bool) (symbols []*indexer.Symbol, err error) {
	declarations, err := l.binary.Declarations(func(symbol string) bool { return wanted[indexer.GUID(symbol)] })
	for _, d := range declarations {
		if d.Address != 0 {
			symbols = l.appendHolder(symbols, d.Address)
		}
	}
	return symbols, err
}

// probed returns the functions whose probes have a wanted name.
func (l *layer) probed(wanted map[uint64]bool) (symbols []*indexer.Symbol, err error) {
	if l.probes, err = l.binary.Probes(); err != nil {
		return nil, err
	}
	for _, probe := range l.probes.All() {
		if probe.Scope.Parent == nil && wanted[probe.Scope.GUID] {
			symbols = l.appendHolder(symbols, probe.Address)
		}
	}
	return symbols, nil
}

// functionNamed returns the function with a descriptor's or debug info's name, adding it if it is new.
func (l *layer) functionNamed(guid uint64, name string) *function {
	f := l.names[guid]
	if f == nil {
		f = l.newFunction(name)
		l.names[guid] = f
	}
	return f
}

func (l *layer) newFunction(name string) *function {
	f := &function{name: name}
	l.functions = append(l.functions, f)
	return f
}

// register makes a routine known by all its names.
func (l *layer) register(r *routine) {
	if r.root == nil {
		r.function = l.newFunction(symname.Unpromoted(r.symbol.Name))
	} else {
		r.function = l.functionNamed(r.root.guid, r.root.name)
	}
	l.addRoutine(r.function, r)
	for _, f := range r.frames {
		if l.countsAsOutermost(f) {
			root := &l.functionNamed(f.guid, f.name).root
			root.frames = append(root.frames, f)
			f.group = root
		} else {
			l.inlined[f.guid] = append(l.inlined[f.guid], f)
		}
	}
	for _, alias := range l.binary.Symbols.Aliases(r.symbol) {
		for _, guid := range spellings(alias.Name) {
			if known := l.aliases[guid]; known != nil && known != r.function {
				l.aliases[guid] = &function{lost: symbolized.Ambiguous}
			} else {
				l.aliases[guid] = r.function
			}
		}
	}
}

// countsAsOutermost reports whether a profile lists a frame under its own function. Besides a routine's
// root, it does so with what is inlined into a coroutine, and with an inlined call that lost its probe.
// A context-sensitive one mixes the latter with counts from elsewhere, which the frame cannot stand for.
func (l *layer) countsAsOutermost(f *frame) bool {
	return f.parent == nil || l.probes != nil && f.site.index == 0 && !l.series.ContextSensitive
}

func (l *layer) addRoutine(f *function, r *routine) {
	if slices.ContainsFunc(f.routines, func(other *routine) bool {
		return other.symbol.Name == r.symbol.Name || l.probes == nil && !other.root.sameSource(r.root)
	}) {
		f.lost = symbolized.Ambiguous
	}
	// Parts and clones have a suffix.
	f.routines = append(f.routines, r)
	if len(r.symbol.Name) < len(f.routines[0].symbol.Name) {
		f.routines[0], f.routines[len(f.routines)-1] = r, f.routines[0]
	}
}

// outOfLine returns the function with a name, if it has code of its own. The
// name of its descriptor or debug info counts before that of a symbol.
func (l *layer) outOfLine(guid uint64) *function {
	if d := l.descriptor(guid); d != nil && d.Ambiguous {
		return &function{lost: symbolized.Ambiguous}
	}
	return cmp.Or(l.names[guid], l.aliases[guid])
}

// function is outOfLine, or failing that a function made of one of its inlined copies.
func (l *layer) function(guid uint64) *function {
	if f := l.outOfLine(guid); f != nil {
		return f
	}
	copies := l.inlined[guid]
	switch {
	case len(copies) == 0:
		return &function{lost: symbolized.NoSymbol}
	case slices.ContainsFunc(copies, func(f *frame) bool { return !f.sameSource(copies[0]) }):
		return &function{lost: symbolized.Ambiguous}
	}
	r := l.borrow(slices.MaxFunc(copies, func(a, b *frame) int { return cmp.Compare(len(a.marks), len(b.marks)) }))
	r.function = l.functionNamed(guid, r.root.name)
	r.function.routines, r.function.root.frames, r.root.group = []*routine{r}, []*frame{r.root}, &r.function.root
	l.routines = append(l.routines, r)
	return r.function
}

func (l *layer) descriptor(guid uint64) *indexer.Descriptor {
	if l.probes == nil {
		return nil
	}
	return l.probes.Descriptor(guid)
}
