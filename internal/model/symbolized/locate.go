package symbolized

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/indexer"
)

// A Locator returns the source of each of some ascending, distinct addresses of one binary.
type Locator func([]indexer.Address) ([]indexer.Location, error)

// Locate gives the symbols of a module that lack them their locations, in one batch.
func (p *Profile) Locate(module int, locate Locator) error {
	var symbols []*SymbolCounts
	sites := 0
	for _, b := range p.Symbols {
		if b.Module == module && b.Locations == nil && len(b.Sites) > 0 {
			symbols = append(symbols, b)
			sites += len(b.Sites)
		}
	}
	slices.SortFunc(symbols, func(a, b *SymbolCounts) int { return cmp.Compare(a.Symbol.Address, b.Symbol.Address) })
	addresses := make([]indexer.Address, 0, sites)
	for _, b := range symbols {
		for i := range b.Sites {
			addresses = append(addresses, b.Address(i))
		}
	}
	if len(addresses) == 0 {
		return nil
	}
	slices.Sort(addresses)
	addresses = slices.Compact(addresses)
	locations, err := locate(addresses)
	if err != nil {
		return err
	}
	for _, b := range symbols {
		b.Locations, b.LocatedByAddress = b.pick(addresses, locations), true
		b.unlocateUnknownCalls()
	}
	return nil
}

// pick returns the symbol's own locations from a batch: where it can, without a copy.
func (b *SymbolCounts) pick(addresses []indexer.Address, locations []indexer.Location) []indexer.Location {
	start, _ := slices.BinarySearch(addresses, b.Address(0))
	n := 0
	for n < len(b.Sites) && start+n < len(addresses) && addresses[start+n] == b.Address(n) {
		n++
	}
	picked := slices.Grow(locations[start:start+n:start+n], len(b.Sites)-n)
	for i := n; i < len(b.Sites); i++ {
		at, _ := slices.BinarySearch(addresses, b.Address(i))
		picked = append(picked, locations[at])
	}
	return picked
}

// unlocateUnknownCalls leaves such sites their function, and takes the line and inlined calls of their address away.
func (b *SymbolCounts) unlocateUnknownCalls() {
	for i, site := range b.Sites {
		if !site.UnknownCall {
			continue
		}
		at := b.Locations[i]
		for at.Scope != nil && at.Scope.Parent != nil {
			at = indexer.Location{Position: at.Scope.Call, Scope: at.Scope.Parent}
		}
		b.Locations = slices.Clone(b.Locations) // they may be part of the batch
		b.Locations[i] = indexer.Location{Position: indexer.Position{File: at.File}, Scope: at.Scope}
	}
}

// A FileUse is a source file that the debug info of a module names.
type FileUse struct {
	File       *indexer.File
	Module     int
	ModulePath string // see SymbolCounts
}

// Files returns the source files that the locations refer to, each once.
func (p *Profile) Files() []FileUse {
	var uses []FileUse
	var stack InlineStack
	files := map[*indexer.File]bool{nil: true}
	for _, b := range p.Symbols {
		add := func(f *indexer.File) {
			if !files[f] {
				files[f] = true
				uses = append(uses, FileUse{f, b.Module, b.ModulePath})
			}
		}
		var previous indexer.Location
		for _, l := range b.Locations {
			if l.File != previous.File {
				add(l.File)
			}
			if l.Scope != previous.Scope {
				kept := stack.MoveTo(l.Scope)
				for _, s := range slices.Backward(stack.Scopes[kept:]) {
					add(s.Call.File)
					add(cmp.Or(s.Function.File, s.Function.ClassFile))
				}
			}
			previous = l
		}
	}
	return uses
}
