package attribute

import (
	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute/autofdo"
	"github.com/hotlens/hotlens/internal/attribute/blockmap"
	"github.com/hotlens/hotlens/internal/attribute/bolt"
	"github.com/hotlens/hotlens/internal/attribute/fit"
	"github.com/hotlens/hotlens/internal/base/addr"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/profile"
)

// A Binding is one part of a profile, resolved in one build.
type Binding struct {
	Build *Build
	Fit   fit.Result

	part       *Part
	points     []point                  // parallel to part.places, and then the adopted ones
	adopted    map[profile.PlaceID]int  // the indexes in points of run-time addresses; nil if it is unknown where the binary was loaded
	distrusted map[*indexer.Symbol]bool // the functions whose records do not fit
	stale      bool                     // it does not fit, and is shown as stale rather than withheld
	contexts   *autofdo.Resolved        // of a part that has contexts
	blocks     []*blockmap.Map          // by graph; nil for a function that the binary lacks
}

// Bind resolves a part's places in a build and checks its records against the
// code. verified means that a build ID has already proved them to belong together.
func Bind(part *Part, build *Build, verified bool) *Binding {
	b := &Binding{Build: build, part: part, points: make([]point, len(part.places))}
	type name struct {
		symbol string
		start  uint32
	}
	named, printed := map[name]*point{}, perfNames{symbols: build.Ran().Symbols()}
	var last name // consecutive places mostly share their symbol
	var start *point
	for i, id := range part.places {
		switch place := &part.recording.profile.Places[id]; place.Kind {
		case profile.FileOffset:
			if address, ok := build.Ran().Info().AddressOf(addr.FileOffset(place.Offset)); ok {
				b.points[i] = build.resolve(bolt.Address(address))
			} else {
				b.points[i].lost = symbolized.NoSymbol
			}
		case profile.Address:
			b.points[i] = build.resolve(bolt.Address(place.Offset))
			if p := &b.points[i]; p.f == nil && int64(p.ran) < 0 && !inSegments(build.Ran().Info(), p.ran) {
				p.lost = symbolized.Kernel // the upper half of the address space, in a profile that names no binaries
			}
		case profile.ImageOffset:
			b.points[i] = build.resolve(bolt.Address(build.Ran().Info().ImageBase) + bolt.Address(place.Offset))
		case profile.SymbolOffset:
			if start == nil || last != (name{place.Symbol, place.Index}) {
				last = name{place.Symbol, place.Index}
				switch start = named[last]; {
				case start != nil:
				case part.BoltNames():
					start = new(b.resolveName(place.Symbol))
				default:
					start = new(b.startOf(printed.find(place.Symbol, place.Index)))
				}
				named[last] = start
			}
			b.points[i] = b.offsetFrom(*start, place.Offset)
		default:
			b.points[i].lost = symbolized.NoSymbol
		}
	}
	b.adoptRuntimeAddresses()
	b.resolveGraphs()
	b.checkMistranslated()
	if !verified || len(part.recording.series.Graphs) > 0 { // a build ID does not prove that the blocks were found in the right places
		b.judge()
	}
	return b
}

// startOf returns the point at which a symbol of the binary that ran starts, if there is just one.
func (b *Binding) startOf(symbols []*indexer.Symbol) point {
	switch len(symbols) {
	case 0:
		return point{lost: symbolized.NoSymbol}
	case 1:
		return b.Build.resolve(bolt.Address(symbols[0].Address))
	}
	return point{lost: symbolized.Ambiguous}
}

// resolveName returns the point at which a function starts, given BOLT's name for it.
func (b *Binding) resolveName(name string) point {
	build, translated := b.Build, b.part.recording.profile.Translated
	var symbols []*indexer.Symbol
	switch {
	case translated && build.Output != nil:
		symbols = bolt.Named(build.Output, name, true)
	default:
		symbols = bolt.Named(build.Input, name, !translated)
	}
	if len(symbols) != 1 {
		return b.startOf(symbols)
	}
	p := point{at: symbols[0].Address}
	if translated && build.Output != nil {
		p.f = build.bolt.Counterpart(symbols[0])
		if p.f == nil { // a PLT stub has the same address in both
			p.f = build.Input.Symbols().At(p.at)
		} else {
			p.at = p.f.Address
		}
	} else {
		p.f = build.Input.Symbols().At(p.at)
	}
	if p.f == nil {
		p.lost = symbolized.NoSymbol
	}
	return p
}

func (b *Binding) offsetFrom(start point, offset uint64) point {
	switch {
	case start.ran != 0:
		return b.Build.resolve(start.ran + bolt.Address(offset))
	case start.f == nil:
		return start
	case b.part.Translated() && !b.part.recording.executions():
		return b.Build.translatedSample(start.f, uint64(start.at-start.f.Address)+offset)
	}
	start.at += addr.ELF(offset)
	return start
}

// point returns what a place resolved to, or nil if it is in another part.
func (b *Binding) point(id profile.PlaceID) *point {
	if slot := b.part.recording.slots[id]; slot.part == b.part {
		return &b.points[slot.index]
	} else if i, ok := b.adopted[id]; ok {
		return &b.points[i]
	}
	return nil
}

// Stale reports whether the part is shown as stale because it does not fit.
func (b *Binding) Stale() bool { return b.stale || b.contexts != nil && !b.Fit.WrongBuild }

// IsOtherBuildOf reports whether the binding's binary is another build of the
// same program as a given one: a different file with most of the same functions.
func (b *Binding) IsOtherBuildOf(build *Build) bool {
	ours, theirs := b.Build.Input.Info(), build.Input.Info()
	if ours.Path == theirs.Path || ours.BuildID != "" && ours.BuildID == theirs.BuildID {
		return false
	}
	var common, all int
	for _, p := range b.points {
		if p.f != nil {
			all++
			if len(build.Input.Symbols().Named(p.f.Name)) > 0 {
				common++
			}
		}
	}
	return fit.IsSameProgram(common, all)
}

// checkMistranslated gives up on the samples that perf2bolt mistranslated, unless this output puts them right.
func (b *Binding) checkMistranslated() {
	var all, unresolved int
	for _, p := range b.points {
		if p.mistranslated {
			all++
			if p.f == nil {
				unresolved++
			}
		}
	}
	if fit.IsCorrected(unresolved, all) {
		return
	}
	b.Fit.Mistranslated = all
	for i, p := range b.points {
		if p.mistranslated {
			b.points[i] = point{lost: symbolized.Untranslated}
		}
	}
}
