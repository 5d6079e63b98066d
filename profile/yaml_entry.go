package profile

import (
	"fmt"
	"slices"

	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/profile/internal/boltyaml"
)

func yamlEntry(span boltyaml.Span, name string, p Place, count uint64) Entry {
	return Entry{Start: span.Start, End: span.End, Name: name, Place: p, Count: count}
}

// yamlOutline counts a function by its entries.
func yamlOutline(text string) []Entry {
	doc := boltyaml.Skim(text, -1)
	y := newYAMLPlaces(doc)
	var o outline
	for _, f := range doc.Functions {
		if f.Name != "" {
			o.add(y.functionEntry(doc, &f))
		}
	}
	return o.entries
}

func (y yamlPlaces) functionEntry(doc *boltyaml.Document, f *boltyaml.Function) Entry {
	e := yamlEntry(f.NameSpan, f.Name, y.block(f.Name, 0, 0), f.Exec)
	if slices.Contains(doc.Flags, "sample") {
		e.Count = 0 // exec is then BOLT's guess, on a scale of its own
	}
	return e
}

func yamlEntryAt(text string, offset int) (Entry, bool) {
	// The indentation and the dash go with what follows them.
	start, line := lineAt(text, offset)
	for offset < start+len(line) && (text[offset] == ' ' || text[offset] == '-') {
		offset++
	}
	offset = min(offset, start+len(line))

	doc := boltyaml.Skim(text, offset)
	y := newYAMLPlaces(doc)
	for _, d := range doc.Descriptors {
		if d.Holds(offset) {
			return y.probeEntry(d.Span, d.GUID, 0, 0), true
		}
	}
	for _, f := range doc.Functions {
		if f.Holds(offset) && f.Name != "" {
			return y.entryIn(doc, &f, offset), true
		}
	}
	return Entry{}, false
}

func (y yamlPlaces) entryIn(doc *boltyaml.Document, f *boltyaml.Function, offset int) Entry {
	for _, b := range f.Blocks {
		if b.Holds(offset) {
			return y.entryInBlock(f, &b, offset, max(yamlSamples(doc, &b), blockCount(f, &b)))
		}
	}
	for _, node := range f.Inlined {
		if node.Holds(offset) && node.GUID != 0 {
			return y.probeEntry(node.Span, node.GUID, 0, 0)
		}
	}
	return y.functionEntry(doc, f)
}

func (y yamlPlaces) entryInBlock(f *boltyaml.Function, b *boltyaml.Block, offset int, count uint64) Entry {
	for _, s := range b.Successors {
		if s.Holds(offset) {
			return yamlEntry(s.Span, f.Name, y.block(f.Name, s.Block, 0), s.Count)
		}
	}
	for _, c := range b.Calls {
		if callee := y.callee(&c); c.CalleeSpan.Holds(offset) && callee.Kind != Outside {
			return yamlEntry(c.CalleeSpan, callee.Symbol, callee, c.Count)
		} else if c.Holds(offset) {
			return yamlEntry(c.Span, f.Name, y.block(f.Name, b.ID, c.Offset), c.Count)
		}
	}
	for _, p := range slices.Backward(b.Probes) { // a number before the item that holds it
		if p.Holds(offset) && p.GUID != 0 {
			return y.probeEntry(p.Span, p.GUID, p.Index, count)
		}
	}
	return yamlEntry(b.Span, f.Name, y.block(f.Name, b.ID, 0), count)
}

func (y yamlPlaces) probeEntry(span boltyaml.Span, guid uint64, index uint32, count uint64) Entry {
	name := fmt.Sprintf("GUID 0x%X", guid)
	if index != 0 {
		name = fmt.Sprintf("probe %d of %s", index, name)
	}
	return yamlEntry(span, name, y.probe(guid, index), count)
}

// blockCount returns how often a block ran, by the records on either side of it.
func blockCount(f *boltyaml.Function, b *boltyaml.Block) uint64 {
	in, out := b.Exec, uint64(0)
	for _, from := range f.Blocks {
		for _, s := range from.Successors {
			if s.Block == b.ID && b.ID != 0 {
				saturate.Grow(&in, s.Count)
			}
			if from.ID == b.ID {
				saturate.Grow(&out, s.Count)
			}
		}
	}
	return max(in, out)
}
