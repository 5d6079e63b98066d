// Package attribute lays a profile's records on the code of its binaries, and
// judges whether they belong there. It opens no files and reads no debug info.
//
// Bind resolves the places that a profile names in one build, and says how well
// they fit. A Join then adds up the profiles, each through its chosen bindings.
package attribute

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/flow"
)

// An Index is what the join needs of a binary; *indexer.Binary is one.
type Index interface {
	Info() indexer.Info
	Symbols() *indexer.Symbols
	Guarded(indexer.Symbol) ([]indexer.Range, error)
	Instructions(s indexer.Symbol, restarts []indexer.Address) ([]indexer.Instruction, error)
}

// A Binary is an Index that decodes each function once. It is not safe for concurrent use.
type Binary struct {
	Index
	decoded map[*indexer.Symbol]flow.Code
	returns map[*indexer.Symbol]bool
}

// NewBinary wraps an index.
func NewBinary(index Index) *Binary {
	return &Binary{Index: index, decoded: map[*indexer.Symbol]flow.Code{}, returns: map[*indexer.Symbol]bool{}}
}

// code returns a function's instructions, or none if they cannot be decoded.
// restarts matter only the first time.
func (b *Binary) code(f *indexer.Symbol, restarts ...indexer.Address) flow.Code {
	code, ok := b.decoded[f]
	if !ok {
		slices.Sort(restarts)
		code, _ = b.Instructions(*f, restarts)
		b.decoded[f] = code
	}
	return code
}
