package workspace

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute"
	"github.com/hotlens/hotlens/internal/model/assembly"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/objfile"
	"github.com/hotlens/hotlens/internal/workspace/binaries"
)

// A listedBinary is an open build as an assembly.Binary.
type listedBinary struct {
	loader  *loader
	set     *binaries.Set
	build   *attribute.Build
	file    objfile.File // the binary that ran
	profile *symbolized.Profile
}

func (b *listedBinary) Architecture() objfile.Architecture { return b.file.Header().Architecture }

func (b *listedBinary) NoReturn(callee indexer.Address) bool { return b.build.Ran().NoReturn(callee) }

func (b *listedBinary) Origin(address indexer.Address) indexer.Address {
	_, origin, _ := b.build.Translate(address)
	return origin
}

func (b *listedBinary) Code(counts *symbolized.SymbolCounts) (parts []assembly.Code, err error) {
	ran := b.build.Ran()
	fragments := b.build.Fragments(b.build.Input.Symbols().At(counts.Symbol.Address))
	for _, fragment := range fragments {
		parts = append(parts, assembly.Code{Symbol: *fragment, Rewritten: true, Cold: b.build.IsCold(fragment.Address)})
	}
	var restarts []indexer.Address // for decoding to resume at, after data in the code
	if len(parts) == 0 {
		parts = []assembly.Code{{Symbol: counts.Symbol}}
		for i, site := range counts.Sites {
			if site.Count > 0 {
				restarts = append(restarts, counts.Address(i))
			}
		}
		slices.Sort(restarts)
	}
	for i := range parts {
		part := &parts[i]
		if part.Instructions, err = ran.AppendInstructions(nil, part.Symbol, restarts); err != nil {
			return nil, err
		}
		if part.Bytes, err = b.bytesOf(part.Symbol); err != nil {
			return nil, err
		}
	}
	return parts, nil
}

func (b *listedBinary) bytesOf(symbol indexer.Symbol) ([]byte, error) {
	info := b.build.Ran().Info()
	for _, segment := range info.Segments {
		if at := uint64(symbol.Address - segment.Address); at < segment.Size {
			code, err := b.file.Bytes(uint64(segment.Offset)+at, min(symbol.Size, segment.Size-at))
			return bytes.Clone(code), err
		}
	}
	return nil, fmt.Errorf("%s has no code for %s", info.Path, symbol.Name)
}

// Locate takes a file's path and text from the profile's source for it. A file that has no counts gets only a path.
func (b *listedBinary) Locate(addresses []indexer.Address) ([]indexer.Location, []symbolized.Source, error) {
	locations, err := b.set.Locate(b.set.Of(b.build.Input), addresses)
	if err != nil {
		return nil, nil, err
	}
	known := map[indexer.File]symbolized.Source{}
	for _, source := range b.profile.Sources {
		if other, ok := known[*source.Recorded]; !ok || other.Outdated {
			known[*source.Recorded] = source
		}
	}
	sources := slices.Clone(b.profile.Sources)
	listed := &symbolized.Profile{Symbols: []*symbolized.SymbolCounts{{Locations: locations}}}
	uses := listed.Files()
	recorded := make([]indexer.File, len(uses))
	for i, use := range uses {
		recorded[i] = *use.File
	}
	for i, found := range b.set.Finder.Sources(recorded) {
		source, ok := known[recorded[i]]
		if source.Recorded = uses[i].File; !ok {
			source.Path = found.Path
		}
		sources = append(sources, source)
	}
	markOwn(sources, b.loader.Root, b.loader.Settings)
	return locations, sources, nil
}

func (b *listedBinary) Names(addresses []indexer.Address) map[indexer.Address]assembly.Target {
	addresses = slices.Compact(slices.Sorted(slices.Values(addresses)))
	// A damaged table costs only some names.
	variables, _ := b.file.Variables()
	slots, _ := b.file.Relocations(func(address uint64) bool {
		_, ok := slices.BinarySearch(addresses, indexer.Address(address))
		return ok
	})
	names := map[indexer.Address]assembly.Target{}
	for address, slot := range slots {
		if f := b.build.Ran().Symbols().At(indexer.Address(slot.Addend)); slot.Symbol == "" && f != nil && uint64(f.Address) == slot.Addend {
			slot.Symbol = f.Name
		}
		names[indexer.Address(address)] = assembly.Target{Symbol: slot.Symbol}
	}
	for _, v := range variables {
		i, _ := slices.BinarySearch(addresses, indexer.Address(v.Address))
		for ; i < len(addresses) && uint64(addresses[i])-v.Address < v.Size; i++ {
			names[addresses[i]] = assembly.Target{Symbol: v.Name, Offset: uint64(addresses[i]) - v.Address}
		}
	}
	for _, address := range addresses {
		if f := b.build.Ran().Symbols().At(address); f != nil {
			names[address] = assembly.Target{Symbol: f.Name, Offset: uint64(address - f.Address)}
		}
	}
	return names
}
