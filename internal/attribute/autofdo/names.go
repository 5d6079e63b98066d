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
	unplaced symbolized.Reason // why its counts cannot be placed

	entries            uint64
	hasEntries         bool
	missingEntries     bool // some calls of it are not in entries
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

// guidsOfSymbol returns the hashes of the names that a profile may have for a symbol.
func guidsOfSymbol(symbol string) []uint64 {
	guids := []uint64{indexer.GUID(symbol), indexer.GUID(symname.Unpromoted(symbol))}
	if plain, _, ok := strings.Cut(symbol, ".__uniq."); ok {
		guids = append(guids, indexer.GUID(plain))
	}
	return slices.Compact(guids)
}

// findFunctions reads the code of the functions that the profile names.
func (res *resolver) findFunctions() error {
	wanted := map[uint64]bool{}
	for _, place := range res.places {
		if place.Kind == profile.WholeFunction {
			wanted[guidOf(place.Symbol)] = true
		}
	}
	symbols := res.symbolsNamed(wanted)
	// A few functions may all have other names in the symbol table, but more mean another program.
	// Reading the debug info of every program in a workspace to be sure would take long.
	const maxRenamed = 8
	if len(symbols) == 0 && len(wanted) > maxRenamed {
		return nil
	}
	find := res.declared
	if res.series.Basis == profile.Probes {
		find = res.probed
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
	symbols = slices.Concat(symbols, known, res.symbolsNamed(renamed))
	slices.SortFunc(symbols, func(a, b *indexer.Symbol) int { return cmp.Compare(a.Address, b.Address) })
	if err := res.readRoutines(slices.Compact(symbols)); err != nil {
		return err
	}
	for _, r := range res.routines {
		r.mergeCoroutineParts(wanted)
		res.register(r)
	}
	return nil
}

// symbolsNamed returns the functions whose symbol is wanted, with or without suffixes such as .cold.
func (res *resolver) symbolsNamed(wanted map[uint64]bool) (symbols []*indexer.Symbol) {
	if len(wanted) == 0 {
		return nil
	}
	for _, s := range res.binary.Symbols.All() {
		for name := s.Name; name != ""; name = name[:max(strings.LastIndexByte(name, '.'), 0)] {
			if wanted[indexer.GUID(name)] {
				symbols = res.appendSymbolAt(symbols, s.Address)
				break
			}
		}
	}
	return symbols
}

func (res *resolver) appendSymbolAt(symbols []*indexer.Symbol, address indexer.Address) []*indexer.Symbol {
	s := res.binary.Symbols.At(address)
	if s == nil || len(symbols) > 0 && symbols[len(symbols)-1] == s {
		return symbols
	}
	return append(symbols, s)
}

// declared returns the functions that debug info calls by a wanted name.
func (res *resolver) declared(wanted map[uint64]bool) (symbols []*indexer.Symbol, err error) {
	declarations, err := res.binary.Declarations(func(symbol string) bool { return wanted[indexer.GUID(symbol)] })
	for _, d := range declarations {
		if d.Address != 0 {
			symbols = res.appendSymbolAt(symbols, d.Address)
		}
	}
	return symbols, err
}

// probed returns the functions whose probes have a wanted name.
func (res *resolver) probed(wanted map[uint64]bool) (symbols []*indexer.Symbol, err error) {
	if res.probes, err = res.binary.Probes(); err != nil {
		return nil, err
	}
	for _, probe := range res.probes.All() {
		if probe.Scope.Parent == nil && wanted[probe.Scope.GUID] {
			symbols = res.appendSymbolAt(symbols, probe.Address)
		}
	}
	return symbols, nil
}

// functionNamed returns the function with a descriptor's or debug info's name, adding it if it is new.
func (res *resolver) functionNamed(guid uint64, name string) *function {
	f := res.names[guid]
	if f == nil {
		f = res.newFunction(name)
		res.names[guid] = f
	}
	return f
}

func (res *resolver) newFunction(name string) *function {
	f := &function{name: name}
	res.functions = append(res.functions, f)
	return f
}

// register makes a routine known by all its names.
func (res *resolver) register(r *routine) {
	if r.root == nil {
		r.function = res.newFunction(symname.Unpromoted(r.symbol.Name))
	} else {
		r.function = res.functionNamed(r.root.guid, r.root.name)
	}
	res.addRoutine(r.function, r)
	for _, f := range r.frames {
		if res.countsAsOutermost(f) {
			root := &res.functionNamed(f.guid, f.name).root
			root.frames = append(root.frames, f)
			f.group = root
		} else {
			res.inlined[f.guid] = append(res.inlined[f.guid], f)
		}
	}
	for _, alias := range res.binary.Symbols.Aliases(r.symbol) {
		for _, guid := range guidsOfSymbol(alias.Name) {
			if known := res.aliases[guid]; known != nil && known != r.function {
				res.aliases[guid] = &function{unplaced: symbolized.Ambiguous}
			} else {
				res.aliases[guid] = r.function
			}
		}
	}
}

// countsAsOutermost reports whether a profile lists a frame under its own function. Besides a routine's
// root, it does so with what is inlined into a coroutine, and with an inlined call that lost its probe.
// A context-sensitive one mixes the latter with counts from elsewhere, which the frame cannot stand for.
func (res *resolver) countsAsOutermost(f *frame) bool {
	return f.parent == nil || res.probes != nil && f.site.index == 0 && !res.series.ContextSensitive
}

func (res *resolver) addRoutine(f *function, r *routine) {
	if slices.ContainsFunc(f.routines, func(other *routine) bool {
		return other.symbol.Name == r.symbol.Name || res.probes == nil && !other.root.sameSource(r.root)
	}) {
		f.unplaced = symbolized.Ambiguous
	}
	// Parts and clones have a suffix.
	f.routines = append(f.routines, r)
	if len(r.symbol.Name) < len(f.routines[0].symbol.Name) {
		f.routines[0], f.routines[len(f.routines)-1] = r, f.routines[0]
	}
}

// outOfLine returns the function with a name, if it has code of its own. The
// name of its descriptor or debug info counts before that of a symbol.
func (res *resolver) outOfLine(guid uint64) *function {
	if d := res.descriptor(guid); d != nil && d.Ambiguous {
		return &function{unplaced: symbolized.Ambiguous}
	}
	return cmp.Or(res.names[guid], res.aliases[guid])
}

// function returns the function with a name. If it has no code of its own, its largest inlined copy stands in.
func (res *resolver) function(guid uint64) *function {
	if f := res.outOfLine(guid); f != nil {
		return f
	}
	copies := res.inlined[guid]
	switch {
	case len(copies) == 0:
		return &function{unplaced: symbolized.NoSymbol}
	case slices.ContainsFunc(copies, func(f *frame) bool { return !f.sameSource(copies[0]) }):
		return &function{unplaced: symbolized.Ambiguous}
	}
	r := res.extract(slices.MaxFunc(copies, func(a, b *frame) int { return cmp.Compare(len(a.instructions), len(b.instructions)) }))
	r.function = res.functionNamed(guid, r.root.name)
	r.function.routines, r.function.root.frames, r.root.group = []*routine{r}, []*frame{r.root}, &r.function.root
	res.routines = append(res.routines, r)
	return r.function
}

func (res *resolver) descriptor(guid uint64) *indexer.Descriptor {
	if res.probes == nil {
		return nil
	}
	return res.probes.Descriptor(guid)
}
