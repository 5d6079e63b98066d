package attribute

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/profile"
)

// checkGraphs checks the blocks, edges, calls and probe checksums of each graph against its function.
func (b *Binding) checkGraphs() {
	for i, m := range b.blocks {
		g := &b.part.recording.series.Graphs[i]
		if m == nil {
			b.note(g.Start, 0, unchecked)
			continue
		}
		b.note(g.Start, 0, b.checkChecksums(g))
		b.note(g.Start, 0, m.checkStarts())
		for k := range g.Blocks {
			block := &g.Blocks[k]
			b.note(g.Start, blockWeight(block), m.checkBlock(block))
			first, placed := m.start(block)
			if !placed {
				continue
			}
			for _, edge := range block.Successors {
				b.note(g.Start, 0, b.lenient(m.checkEdge(first, edge)))
			}
			for _, call := range block.Calls {
				b.note(g.Start, 0, b.lenient(b.checkCall(m.at(block, call.From), b.point(call.To))))
			}
		}
	}
}

// lenient allows for BOLT's passes, which change the edges and calls of a translated profile but not its blocks.
func (b *Binding) lenient(found finding) finding {
	if found == refuted && b.part.Translated() {
		return odd
	}
	return found
}

func (b *Binding) checkChecksums(g *profile.Graph) finding {
	if b.Build.Probes == nil {
		return unchecked
	}
	return findingIfNot(slices.ContainsFunc(g.Probes, func(probe profile.Probe) bool {
		d := b.Build.Probes.Descriptor(b.part.recording.profile.Places[probe.At].Offset)
		return d != nil && !d.Ambiguous && probe.Checksum != 0 && probe.Checksum != d.Checksum
	}))
}

// findingIfNot is for a test that can refute but, as much else passes it, not confirm.
func findingIfNot(wrong bool) finding {
	if wrong {
		return refuted
	}
	return unchecked
}

// checkStarts checks the blocks of a profile that does not say how long they are.
// Between two of them the code cannot show more blocks than their indexes leave room for.
func (m *blockMap) checkStarts() finding {
	if m.starts == nil {
		return unchecked
	}
	for k := range len(m.Blocks) + 1 {
		if g := m.gapBefore(k); g.after > g.before && uint64(len(g.starts)) >= uint64(g.after-g.before) {
			return refuted
		}
	}
	return unchecked
}

func (m *blockMap) checkBlock(b *profile.Block) finding {
	first, placed := m.start(b)
	switch {
	case len(m.code) == 0 || m.tailCalls[b.Index]:
		return unchecked
	case !placed:
		return findingIfNot(b.HasOffset && len(m.choices(b)) == 0)
	case b.HasOffset && m.owners == nil && uint16(m.code[first].Address-m.f.Address) != b.Offset:
		return refuted
	case b.Instructions == 0:
		return unchecked
	case !m.holds(b, first):
		return refuted
	}
	// A block ends in a jump or return, or else the next block starts after it.
	last := first + int(b.Instructions) - 1
	if m.code.EndsBlock(last) {
		return confirmed
	}
	return findingIfNot(len(b.Successors) > 1 || slices.ContainsFunc(b.Successors, func(edge profile.Branch) bool {
		next, placed := m.first[m.target(edge)]
		return placed && next != last+1
	}))
}

func (m *blockMap) checkEdge(from int, edge profile.Branch) finding {
	to, placed := m.first[m.target(edge)]
	if !placed || m.tailCalls[m.target(edge)] {
		return unchecked
	}
	return findingOf(m.code.Leads(from, to))
}

func (b *Binding) checkCall(from, to *point) finding {
	code, i := b.instruction(from)
	switch {
	case i < 0:
		return refuted
	case to != nil && to.f == from.f && code[i].Kind != indexer.Call:
		return findingOf(code.Leads(i, 0))
	case to != nil && to.f != nil:
		return b.checkDeparture(code, i, to)
	}
	return findingIfNot(code[i].Kind != indexer.Call && !code.IsJump(i) && !b.part.Translated())
}
