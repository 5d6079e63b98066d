// Package autofdo lays an LLVM sample profile on the machine code of one binary.
//
// Such a profile has no addresses. It names a function, the calls that were
// inlined into it, and in each of those a line or a pseudo-probe. So the way
// leads backwards: from each instruction to the name that the profile would
// have given it. The package opens no files, and knows nothing of BOLT.
package autofdo

import (
	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute/cfg"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/profile"
)

// A Binary is the code that a profile may be about.
type Binary struct {
	Symbols  *indexer.Symbols
	Code     func(*indexer.Symbol) cfg.Code
	NoReturn func(callee indexer.Address) bool
	Debug
}

// Debug reads what a compiler recorded about a binary, in the manner of an indexer.Binary.
type Debug interface {
	Locate([]indexer.Address) ([]indexer.Location, error)
	Declarations(wanted func(symbol string) bool) ([]indexer.Declaration, error)
	Probes() (*indexer.Probes, error)
}

// A Resolved is a profile on a binary.
type Resolved struct {
	// Symbolized has one profile, and located bodies of no module.
	Symbolized symbolized.Profile
	// Symbols is parallel to the bodies. It has nil for one that is not the whole of a symbol's code.
	Symbols []*indexer.Symbol
	Fit     Fit
}

// A Fit counts the records by how they bear on whether the binary is the profiled build.
type Fit struct {
	Confirmed int // the code has that line or probe
	Refuted   int // it is of other code
	Suspect   int // its function is here, but cannot be checked or has more code
	Unnamed   int // its function is not here

	Verified bool    // all functions are here, with the checksums of the profile
	Stale    float64 // the share of the weight that is stale or withheld
}

// A layer is the state of one call of Lay.
type layer struct {
	Resolved
	binary Binary
	places []profile.Place
	series *profile.Series
	probes *indexer.Probes // nil in the line form

	routines  []*routine
	functions []*function
	names     map[uint64]*function // by descriptor or debug info
	aliases   map[uint64]*function // by symbol
	inlined   map[uint64][]*frame
	records   []*record

	// rearranged means that the profile does not group the counts as the binary's inlining does.
	rearranged bool
	listsZeros bool
}

// Lay lays a series of contexts on a binary.
func Resolve(p *profile.Profile, series *profile.Series, binary Binary) (*Resolved, error) {
	l := &layer{
		binary: binary, places: p.Places, series: series, rearranged: series.ContextSensitive,
		names: map[uint64]*function{}, aliases: map[uint64]*function{}, inlined: map[uint64][]*frame{},
	}
	l.Symbolized.Inputs = []symbolized.Input{{Places: make([]symbolized.Ref, len(p.Places)), Selectors: make([]symbolized.FrameSelector, len(p.Places))}}
	if err := l.findFunctions(); err != nil {
		return nil, err
	}
	targets := l.resolveContexts()
	if l.probes != nil {
		l.countProbes()
	} else {
		l.countLines()
	}
	l.addCalls()
	if p.Lines != nil {
		l.addPlaces(targets)
	}
	l.finishBodies()
	return new(l.Resolved), nil
}
