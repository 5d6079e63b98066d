package assembly

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/disasm"
	"github.com/hotlens/hotlens/internal/model/linemap"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// List returns the code of a copy, which must be in binary.
func List(p *symbolized.Profile, c Copy, binary Binary, syntax disasm.Syntax) (*Listing, error) {
	main := p.Symbols[c.Symbols[0]]
	l := &Listing{Symbol: main.Function.Name, Excerpt: c.Inlined}
	for _, index := range c.Symbols {
		symbol := p.Symbols[index]
		parts, err := binary.Code(symbol)
		if err != nil {
			return nil, err
		}
		var list []Instruction
		for _, code := range parts {
			list = appendDecoded(list, code, binary, syntax)
		}
		counts := newCounter(p, index, list, len(parts) > 0 && parts[0].Rewritten)
		counts.count()
		l.Instructions = append(l.Instructions, list...)
		l.Shared, l.Translated = l.Shared || symbol.Shared, l.Translated || counts.translated()
	}
	if err := l.locate(p, main, binary); err != nil {
		return nil, err
	}
	l.nameTargets(binary)
	loops := findLoops(l.Instructions, binary.NoReturn)
	for _, loop := range loops {
		listed := Loop{Head: l.Instructions[loop.head].Address, Depth: loop.depth}
		for _, i := range loop.body {
			l.Instructions[i].LoopDepth++
			saturate.Grow(&listed.Weight, l.Instructions[i].Count)
		}
		if !c.Inlined || c.holds(l.Instructions[loop.head]) {
			l.Loops = append(l.Loops, listed)
		}
	}
	if c.Inlined {
		l.Instructions = slices.DeleteFunc(l.Instructions, func(in Instruction) bool { return !c.holds(in) })
	}
	for _, in := range l.Instructions {
		saturate.Grow(&l.Weight, in.Count)
	}
	return l, nil
}

// appendDecoded appends the instructions of some code, and the bytes between them.
func appendDecoded(list []Instruction, code Code, binary Binary, syntax disasm.Syntax) []Instruction {
	const bytesPerRow = 8
	next := code.Instructions
	for rest, at := code.Bytes, code.Symbol.Address; len(rest) > 0; {
		in := Instruction{Address: uint64(at), Part: code.Symbol.Name, Cold: code.Cold, origin: binary.Origin(at)}
		var decoded disasm.Instruction
		if len(next) > 0 && next[0].Address == at {
			in.Size, in.Kind, in.Refers = min(int(next[0].Size), len(rest)), next[0].Kind, uint64(next[0].Target)
			in.Direct = in.Refers != 0
			decoded, next = disasm.Decode(binary.Architecture(), rest[:in.Size], in.Address, syntax), next[1:]
		} else {
			if in.Size = min(bytesPerRow, len(rest)); len(next) > 0 {
				in.Size = min(in.Size, int(next[0].Address-at))
			}
			decoded, in.Kind = disasm.Bytes(rest[:in.Size]), indexer.Trap // where control goes from here is not known
		}
		if in.Text, in.Undecoded = decoded.Text, decoded.Undecoded; !in.Direct {
			in.Refers = decoded.Data
		}
		list = append(list, in)
		rest, at = rest[in.Size:], at+indexer.Address(in.Size)
	}
	return list
}

// locate gives every instruction its frames. The profile has only those of its sites.
func (l *Listing) locate(p *symbolized.Profile, main *symbolized.SymbolCounts, binary Binary) error {
	var origins []indexer.Address
	for _, in := range l.Instructions {
		origins = append(origins, in.origin)
	}
	slices.Sort(origins)
	origins = slices.Compact(origins)
	locations, sources, err := binary.Locate(origins)
	if err != nil {
		return err
	}
	symbol := &symbolized.SymbolCounts{
		Module: main.Module, Symbol: main.Symbol, Function: main.Function,
		Sites: make([]symbolized.Site, len(origins)), Locations: locations,
	}
	frames := symbolized.NewFrameTable(&symbolized.Profile{Symbols: []*symbolized.SymbolCounts{symbol}, Modules: p.Modules, Sources: sources})
	texts := map[string]*linemap.Text{}
	for _, version := range p.Versions() {
		texts[version.Shown.Path] = version.Shown.Text
	}
	l.Texts = map[string]*linemap.Text{}
	for i := range l.Instructions {
		in := &l.Instructions[i]
		site, _ := slices.BinarySearch(origins, in.origin)
		in.Frames = slices.Clone(frames.At(symbolized.Ref{Symbol: 1, Site: int32(site)}))
		for _, frame := range in.Frames {
			if texts[frame.Path] != nil {
				l.Texts[frame.Path] = texts[frame.Path]
			}
		}
	}
	return nil
}

func (l *Listing) nameTargets(binary Binary) {
	var addresses []indexer.Address
	for _, in := range l.Instructions {
		if in.Refers != 0 {
			addresses = append(addresses, indexer.Address(in.Refers))
		}
	}
	names := binary.Names(addresses)
	for i, in := range l.Instructions {
		l.Instructions[i].Target = names[indexer.Address(in.Refers)]
	}
}
