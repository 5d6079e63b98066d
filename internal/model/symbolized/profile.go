// Package symbolized holds counts on machine code, whatever profile they came from,
// and sums them into heat. It knows nothing of profile formats and does no I/O.
package symbolized

import (
	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/saturate"
)

// A Profile is one metric of some profiles, laid on the code of their binaries.
// Its parts refer to each other by index, so that it can be stored.
type Profile struct {
	Metric       Metric
	Samples      uint64
	Symbols      []*SymbolCounts
	Calls        []Call
	Stacks       []Stack
	Accesses     []Access
	Unattributed map[Reason]uint64 // weight that is on no SymbolCounts
	Inputs       []Input
}

// An Input says where the places that one text profile names are. Any other has only its Path.
type Input struct {
	Path      string
	Places    []Ref           // by profile.PlaceID
	Selectors []FrameSelector // likewise; nil if each place is its site's own line
	Lines     []int32         // the line of the profile that names each
}

// A FrameSelector says which of the lines that a site belongs to a place stands for.
type FrameSelector struct {
	Out         int32 // how many inlined calls to step out of
	Declaration bool  // the declaration of the function there, not the site's line in it

	// GUID, if set, replaces Out: the place is in that function's first code from the site on.
	GUID uint64
}

// A Ref names a site. The zero value names none.
type Ref struct {
	Symbol int32 // 1 + the index in Profile.Symbols
	Site   int32
}

// NoModule is the Module of a body that a profile symbolized by itself.
const NoModule = -1

// A SymbolCounts is the code under one symbol: a function, or a part that the compiler split off.
type SymbolCounts struct {
	Module   int // which binary; the numbering is the caller's
	Symbol   indexer.Symbol
	Function indexer.Symbol // the function that it is part of; usually Symbol
	Sites    []Site         // for executions every instruction, in order; for samples those sampled
	Jumps    []Jump

	// Locations is parallel to Sites. It is nil until debug info has been read.
	Locations []indexer.Location
	// NoLineReason is why sites have no file, if not for lack of debug info.
	NoLineReason Reason

	// Unplaced is weight that the profile gives the body as a whole.
	Unplaced uint64

	Entries    uint64
	HasEntries bool
	Identity   FunctionIdentity
	Shared     bool // folded with other code
	Stale      bool // the counts are from another version of the code
	Uncounted  bool // it ran, or may have, and instrumentation skipped it
	Withheld   bool // it has records that do not fit, so its lines' counts are incomplete
}

// A FunctionIdentity is what it takes to recognise a body in a later build.
type FunctionIdentity struct {
	Fingerprint     uint64 // of its machine code; 0 if not taken
	Rank, Namesakes int    // its place among the symbols of its name, and their number
}

// A Site is an instruction and its count.
type Site struct {
	Count  uint64
	Offset uint32 // from the body's symbol
	Never  bool   // Count is 0, and the profile would have seen it run
	Cold   bool   // BOLT moved it to a cold fragment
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

// A Stack is the callers of some samples, whose weight Frames[0] has in its Count as well.
type Stack struct {
	Frames []Ref
	Weight uint64
}

// An Access is a site touching a data symbol, or "" for other memory.
type Access struct {
	At    Ref
	Data  string
	Count uint64
}

// AddSymbol adds a body and returns a Ref to its first site.
func (p *Profile) AddSymbol(b *SymbolCounts) Ref {
	p.Symbols = append(p.Symbols, b)
	return Ref{Symbol: int32(len(p.Symbols))}
}

// Symbol returns the body that holds a site, or nil for the zero Ref.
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

// At returns a Ref to another site of the same body.
func (r Ref) At(site int) Ref { return Ref{r.Symbol, int32(site)} }

// Address returns where a site of the body is.
func (b *SymbolCounts) Address(site int) indexer.Address {
	return b.Symbol.Address + indexer.Address(b.Sites[site].Offset)
}

// Weight returns the sum of the body's counts.
func (b *SymbolCounts) Weight() uint64 {
	weight := b.Unplaced
	for _, site := range b.Sites {
		saturate.Grow(&weight, site.Count)
	}
	return weight
}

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
