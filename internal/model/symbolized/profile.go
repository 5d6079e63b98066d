// Package symbolized holds a profile whose places have been resolved to code and source,
// whatever format it came in. Every view is a query over it. It does no I/O.
package symbolized

import (
	"time"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/saturate"
)

// A Profile is one metric of some profile files, placed on the code of their binaries.
// Its parts refer to each other by index, so that it can be stored. It does not change once a snapshot has it.
type Profile struct {
	Metric      Metric
	SampleCount uint64 // how many samples the profiler took; 0 if exact or unknown
	Inputs      []Input

	// The code, with the count of each instruction and edge.
	Symbols      []*SymbolCounts
	Unresolved   []Unresolved
	Calls        []Call
	Accesses     []Access
	Unattributed map[Reason]uint64 // the weight that is in none of Symbols

	// The detail behind sampled counts.
	Stacks  []Stack
	Samples []Sample
	Labels  []Labels

	// What is on this machine now. These are not stored.
	Modules []string // the paths of the binaries, by SymbolCounts.Module
	Sources []Source
}

// An Input is one of the files that a Profile was read from.
type Input struct {
	Path      string
	Elapsed   time.Duration // the length of the recording; 0 if unknown
	TimeSlice time.Duration // the unit of Sample.Slice; 0 if its samples have no times

	// A text profile also says where each place that it names is.
	Places    []Ref           // by profile.PlaceID
	Selectors []FrameSelector // likewise; nil if each place is its site's own line
	Lines     []int32         // the line of the profile that names each
}

// A FrameSelector picks one of the frames at a site. Inlined code has several, and a
// profile entry may be about any of them.
type FrameSelector struct {
	Out         int32 // how many inlined calls to step out of
	Declaration bool  // the declaration of the function there, not the site's line in it

	// GUID, if set, replaces Out: the place is in that function's first code from the site on.
	GUID uint64
}

// A Ref names a site or, if Symbol is 0, an unresolved frame. The zero value names nothing.
type Ref struct {
	Symbol int32 // 1 + the index in Profile.Symbols
	Site   int32 // the index in its Sites, or else 1 + the index in Profile.Unresolved
}

// NoModule is the Module of a symbol that a profile symbolized by itself.
const NoModule = -1

// A SymbolCounts is the code under one symbol: a function, or a part that the compiler split off.
type SymbolCounts struct {
	Module     int    // which binary; the numbering is the caller's
	ModulePath string // with NoModule, the binary that the profile names
	Symbol     indexer.Symbol
	Function   indexer.Symbol // the function that it is part of; usually Symbol
	Sites      []Site         // for executions every instruction, in order; for samples those sampled
	Jumps      []Jump
	Output     *Output // nil unless the profile has addresses in code that BOLT made of it

	// Locations is parallel to Sites. It is nil until debug info has been read.
	Locations []indexer.Location
	// LocatedByAddress says that Locations are what Profile.Locate gave.
	LocatedByAddress bool
	// NoLineReason is why sites have no file, if not for lack of debug info.
	NoLineReason Reason

	// Unplaced is weight that the profile gives the symbol as a whole.
	Unplaced uint64

	Entries    uint64
	HasEntries bool
	Identity   FunctionIdentity
	Shared     bool // folded with other code
	Stale      bool // the counts are from another version of the code
	Uncounted  bool // it ran, or may have, and instrumentation skipped it
	Withheld   bool // it has records that do not fit, so its lines' counts are incomplete
	Coarse     bool // the profile counts its lines or blocks, so a site's count is not that of one instruction
}

// A FunctionIdentity is what it takes to recognise a symbol in a later build.
type FunctionIdentity struct {
	Fingerprint     uint64 // of its machine code; 0 if not taken
	Rank, Namesakes int    // its place among the symbols of its name, and their number
}

// A Site is an instruction and its count.
type Site struct {
	Count       uint64
	Offset      uint32 // from the symbol's symbol
	Never       bool   // Count is 0, and the profile would have seen it run
	Cold        bool   // BOLT moved it to a cold fragment
	Unoptimized bool   // it ran in a BOLT output, in a function that BOLT left as it was
	UnknownCall bool   // it stands for one of the symbol's calls, and so has no line
}

// A Jump is a jump instruction that ran.
type Jump struct {
	Site         int32
	Edges        []Edge
	Mispredicted uint64
}

// An Edge is one direction that a Jump can take.
type Edge struct {
	To    Ref
	Count uint64
	Taken bool
}

// A Call is a call or tail call. An end outside the known binaries is the zero Ref.
type Call struct {
	From, To Ref
	Count    uint64
}

// An Access is a site touching a data symbol, or "" for other memory.
type Access struct {
	At    Ref
	Data  string
	Count uint64
}

// AddSymbol adds a symbol and returns a Ref to its first site.
func (p *Profile) AddSymbol(b *SymbolCounts) Ref {
	p.Symbols = append(p.Symbols, b)
	return Ref{Symbol: int32(len(p.Symbols))}
}

// Symbol returns the symbol that holds a site, or nil for the zero Ref.
func (p *Profile) Symbol(r Ref) *SymbolCounts {
	if r.Symbol == 0 {
		return nil
	}
	return p.Symbols[r.Symbol-1]
}

// AddUnattributed accounts for weight that cannot be placed.
func (p *Profile) AddUnattributed(reason Reason, weight uint64) {
	if weight == 0 {
		return
	}
	if p.Unattributed == nil {
		p.Unattributed = map[Reason]uint64{}
	}
	p.Unattributed[reason] = saturate.Add(p.Unattributed[reason], weight)
}

// At returns a Ref to another site of the same symbol.
func (r Ref) At(site int) Ref { return Ref{r.Symbol, int32(site)} }

// Address returns where a site of the symbol is.
func (b *SymbolCounts) Address(site int) indexer.Address {
	return b.Symbol.Address + indexer.Address(b.Sites[site].Offset)
}

// Weight returns the sum of the symbol's counts.
func (b *SymbolCounts) Weight() uint64 {
	weight := b.Unplaced
	for _, site := range b.Sites {
		saturate.Grow(&weight, site.Count)
	}
	return weight
}

// Location returns the source of a site, which is zero until debug info has been read.
func (b *SymbolCounts) Location(site int) indexer.Location {
	if site >= len(b.Locations) {
		return indexer.Location{}
	}
	return b.Locations[site]
}

// A FunctionKey tells one function from all others in a profile.
type FunctionKey struct {
	Module int
	Symbol indexer.Symbol
}

// FunctionKey returns the key of the function that the symbol is part of.
func (b *SymbolCounts) FunctionKey() FunctionKey { return FunctionKey{b.Module, b.Function} }

// ModuleOf returns the path of the binary that a symbol is in, or "".
func (p *Profile) ModuleOf(b *SymbolCounts) string {
	if b.Module == NoModule || b.Module >= len(p.Modules) {
		return b.ModulePath
	}
	return p.Modules[b.Module]
}

// DeclaredName returns what debug info calls a symbol's function, or "" if it does not tell.
func (b *SymbolCounts) DeclaredName() string {
	if outer := b.outermostScope(); outer != nil && !b.Shared {
		return outer.Function.Symbol
	}
	return ""
}

func (b *SymbolCounts) outermostScope() *indexer.Scope {
	outer := b.Location(0).Scope
	for outer != nil && outer.Parent != nil {
		outer = outer.Parent
	}
	return outer
}
