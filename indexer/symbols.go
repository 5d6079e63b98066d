package indexer

import (
	"sync"

	"github.com/hotlens/hotlens/indexer/internal/symtab"
	"github.com/hotlens/hotlens/internal/objfile"
)

// Symbols are the functions of a binary. They outlive it, and are safe for
// concurrent use as long as nobody changes what the methods return.
type Symbols struct {
	all    []Symbol
	layout *symtab.Layout
	byName func() map[string][]*Symbol
}

func newSymbols(table []objfile.Symbol) *Symbols {
	s := &Symbols{all: make([]Symbol, len(table)), layout: symtab.Arrange(table)}
	for i, t := range table {
		s.all[i] = Symbol{Name: t.Name, Address: Address(t.Address), Size: t.Size, Local: t.Binding == objfile.Local, File: t.File}
	}
	s.byName = sync.OnceValue(func() map[string][]*Symbol {
		byName := make(map[string][]*Symbol, len(s.all))
		alone := make([]*Symbol, len(s.all)) // most names have one symbol, and these lists share an allocation
		for i := range s.all {
			alone[i] = &s.all[i]
			if name := s.all[i].Name; byName[name] == nil {
				byName[name] = alone[i : i+1 : i+1]
			} else {
				byName[name] = append(byName[name], alone[i])
			}
		}
		return byName
	})
	return s
}

// All returns the defined functions and the untyped labels in code, in symbol
// table order, and then the PLT stubs, with names like "puts@PLT".
func (s *Symbols) All() []Symbol { return s.all }

// At returns the function that holds an address, or nil. Of several aliases it is
// always the same one: a function before a label, then global before weak before
// local. It never returns a label that lies within a function.
func (s *Symbols) At(a Address) *Symbol {
	if i, ok := s.layout.At(uint64(a)); ok {
		return &s.all[i]
	}
	return nil
}

// Named returns the symbols of that name, in table order.
func (s *Symbols) Named(name string) []*Symbol { return s.byName()[name] }

// Aliases returns all symbols at the address of one, itself included, in the order that At prefers.
func (s *Symbols) Aliases(of *Symbol) []*Symbol {
	var aliases []*Symbol
	for _, i := range s.layout.StartingAt(uint64(of.Address)) {
		aliases = append(aliases, &s.all[i])
	}
	return aliases
}

// DataNamesakes returns, by name, the addresses of the local data symbols that share
// their name with a function. BOLT counts them when it numbers local functions.
func (b *Binary) DataNamesakes() (map[string][]Address, error) {
	namesakes, file := map[string][]Address{}, b.symbolFile()
	err := b.read(file, func() error {
		data, err := file.LocalData()
		for _, s := range data {
			if functions := b.symbols.Named(s.Name); len(functions) > 0 {
				namesakes[functions[0].Name] = append(namesakes[functions[0].Name], Address(s.Address))
			}
		}
		return err
	})
	return namesakes, err
}
