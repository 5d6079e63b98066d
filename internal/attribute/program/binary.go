// Package program answers questions about the machine code of one binary: a function's
// instructions, whether a call returns, and which symbols are one function. It knows no profile.
package program

import (
	"maps"
	"slices"
	"sync"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute/cfg"
	"github.com/hotlens/hotlens/internal/base/parallel"
)

// An Index is what the join needs of a binary; *indexer.Binary is one.
// It must be safe for concurrent use.
type Index interface {
	Info() indexer.Info
	Symbols() *indexer.Symbols
	DataNamesakes() (map[string][]indexer.Address, error)
	Guarded(indexer.Symbol) ([]indexer.Range, error)
	AppendInstructions(list []indexer.Instruction, s indexer.Symbol, restarts []indexer.Address) ([]indexer.Instruction, error)
}

// A Binary is an Index that decodes each function once. It is not safe for concurrent use.
type Binary struct {
	Index
	data     map[string][]indexer.Address // see DataNamed
	decoded  map[*indexer.Symbol]cfg.Code
	noReturn sync.Map // address to bool; see NoReturn
	exits    map[exitSearch]bool
}

// New wraps an index.
func New(index Index) *Binary {
	return &Binary{Index: index, decoded: map[*indexer.Symbol]cfg.Code{}, exits: map[exitSearch]bool{}}
}

// Code returns a function's instructions, or none if they cannot be decoded.
func (b *Binary) Code(f *indexer.Symbol) cfg.Code {
	code, ok := b.decoded[f]
	if !ok {
		code, _ = b.AppendInstructions(nil, *f, nil)
		b.decoded[f] = code
	}
	return code
}

// DecodeAll decodes functions in parallel. Each comes with addresses that are known to
// start instructions, where decoding resumes if it meets data in the code.
func (b *Binary) DecodeAll(restarts map[*indexer.Symbol][]indexer.Address) {
	functions := slices.DeleteFunc(slices.Collect(maps.Keys(restarts)), func(f *indexer.Symbol) bool {
		_, ok := b.decoded[f]
		return ok
	})
	for i, code := range parallel.Map(functions, func(f *indexer.Symbol) cfg.Code {
		slices.Sort(restarts[f])
		code, _ := b.AppendInstructions(nil, *f, restarts[f])
		return code
	}) {
		b.decoded[functions[i]] = code
	}
}
