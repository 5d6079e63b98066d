package attribute

import (
	"cmp"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute/bolt"
	"github.com/hotlens/hotlens/internal/attribute/program"
	"github.com/hotlens/hotlens/internal/base/addr"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// A Binary is the machine code of one file.
type Binary = program.Binary

// NewBinary wraps an index, such as an *indexer.Binary.
func NewBinary(index program.Index) *Binary { return program.New(index) }

// A Build is a binary that ran, and the way from its addresses to source.
type Build struct {
	// Input is the binary whose debug info applies. It is the one that ran unless there is an Output.
	Input *Binary
	// Output is what BOLT made of Input.
	Output *Binary
	// Probes are Input's. Only a part that MentionsProbes needs them.
	Probes *indexer.Probes

	bolt *bolt.Translation
}

// NewBuild returns the build of a binary that ran as it is.
func NewBuild(binary *Binary) *Build { return &Build{Input: binary, bolt: bolt.Identity(binary)} }

// NewBoltedBuild pairs a BOLT output with an input, and reports whether it was made from that input.
func NewBoltedBuild(output *Binary, table *bolt.Table, input *Binary) (*Build, bool) {
	translation, ok := bolt.New(output, table, input)
	return &Build{Input: input, Output: output, bolt: translation}, ok
}

// Ran returns the binary that ran.
func (b *Build) Ran() *Binary { return cmp.Or(b.Output, b.Input) }

// A point is a place of a profile, resolved in a build.
type point struct {
	f    *indexer.Symbol   // in the input; nil if the place is lost
	at   indexer.Address   // in the input
	lost symbolized.Reason // why there is no f, or why its counts are withheld

	// For a place that was given as an address, that address and its function in the binary that ran.
	ran     bolt.Address
	ranFunc *indexer.Symbol

	mistranslated bool // by perf2bolt
}

// resolve turns an address of the binary that ran into a point.
func (b *Build) resolve(address bolt.Address) point {
	f, at, lost := b.bolt.Resolve(address)
	return point{f: f, at: at, lost: lost, ran: address, ranFunc: b.bolt.FunctionAt(address)}
}

// translatedSample returns the point of a sample that perf2bolt has translated to an offset in f.
func (b *Build) translatedSample(f *indexer.Symbol, offset uint64) point {
	if address, mistranslated, ok := b.bolt.Sampled(f, offset); ok {
		p := b.resolve(address)
		p.mistranslated = mistranslated
		return p
	}
	if offset >= f.Size {
		return point{lost: symbolized.Untranslated, mistranslated: true}
	}
	return point{f: f, at: f.Address + addr.ELF(offset)}
}

// Translate returns the input's function and address for an address of the
// binary that ran, and whether BAT gave them. The function is nil if there is none.
func (b *Build) Translate(address indexer.Address) (f *indexer.Symbol, at indexer.Address, translated bool) {
	if !b.bolt.Wrote(bolt.Address(address)) {
		return b.Input.Symbols().At(address), address, false
	}
	f, at, _ = b.bolt.Resolve(bolt.Address(address))
	return f, at, f != nil
}
