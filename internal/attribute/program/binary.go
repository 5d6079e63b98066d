// Package program answers questions about the machine code of one binary: a function's
// instructions, whether a call returns, and which symbols are one function. It knows no profile.
package program

import (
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
	outlines sync.Map // *indexer.Symbol to *outline
	// room has *cfg.Code for code that is not kept. The runtime holds on to a pool for two
	// collections, so one that was part of the Binary would keep all the decoded code that long.
	room  *sync.Pool
	exits map[*indexer.Symbol]*exitSearch
}

// New wraps an index.
func New(index Index) *Binary {
	return &Binary{
		Index: index, decoded: map[*indexer.Symbol]cfg.Code{}, exits: map[*indexer.Symbol]*exitSearch{},
		room: &sync.Pool{New: func() any { return new(cfg.Code) }},
	}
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

// DecodeAll decodes functions, which may repeat, in parallel. If it meets data in the code, it asks once
// for addresses that are known to start instructions, and resumes there.
func (b *Binary) DecodeAll(functions []*indexer.Symbol, restarts func() map[*indexer.Symbol][]indexer.Address) {
	var fresh []*indexer.Symbol
	for _, f := range functions {
		if _, ok := b.decoded[f]; !ok {
			fresh, b.decoded[f] = append(fresh, f), nil
		}
	}
	restarts = sync.OnceValue(restarts)
	for i, code := range parallel.Map(fresh, func(f *indexer.Symbol) (code cfg.Code) {
		code, _ = b.AppendInstructions(nil, *f, nil)
		if len(code) == 0 || uint64(code.End(len(code)-1)-f.Address) < f.Size {
			code, _ = b.AppendInstructions(nil, *f, slices.Sorted(slices.Values(restarts()[f])))
		}
		return code
	}) {
		b.decoded[fresh[i]] = code
	}
}
