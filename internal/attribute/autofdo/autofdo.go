// Package autofdo resolves an LLVM sample profile to the instructions of one binary.
//
// Such a profile has no addresses. It names a function, the calls that were inlined
// into it, and in each of those a line (the line form) or a pseudo-probe. So the
// package works out the name that the profile would give each instruction, and
// looks its count up. It opens no files, and knows nothing of BOLT.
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

// Resolved holds the counts of a profile by instruction.
type Resolved struct {
	// Symbolized has one input. Its symbols have their source locations, but no module yet.
	Symbolized symbolized.Profile
	// Symbols is parallel to Symbolized.Symbols, with nil for counts that do not cover a whole symbol.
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

// A resolver is the state of one call of Resolve.
type resolver struct {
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
	listsZeros bool // it has records of sites that never ran
}

// Resolve turns a series of contexts into counts of the instructions of a binary.
func Resolve(p *profile.Profile, series *profile.Series, binary Binary) (*Resolved, error) {
	res := &resolver{
		binary: binary, places: p.Places, series: series, rearranged: series.ContextSensitive,
		names: map[uint64]*function{}, aliases: map[uint64]*function{}, inlined: map[uint64][]*frame{},
	}
	res.Symbolized.Inputs = []symbolized.Input{{Places: make([]symbolized.Ref, len(p.Places)), Selectors: make([]symbolized.FrameSelector, len(p.Places))}}
	if err := res.findFunctions(); err != nil {
		return nil, err
	}
	targets := res.resolveContexts()
	if res.probes != nil {
		res.countProbes()
	} else {
		res.countLines()
	}
	res.addCalls()
	if p.Lines != nil {
		res.addPlaces(targets)
	}
	res.storeCounts()
	return new(res.Resolved), nil
}
