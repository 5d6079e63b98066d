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
		b.note(g.Start, 0, findingIfNot(m.HasExtraBlocks()))
		for k := range g.Blocks {
			block := &g.Blocks[k]
			b.note(g.Start, blockWeight(block), findingIfKnown(m.CheckBlock(block)))
			first, placed := m.First(block)
			if !placed {
				continue
			}
			for _, edge := range block.Successors {
				b.note(g.Start, 0, b.lenient(findingIfKnown(m.CheckEdge(first, edge))))
			}
			for _, call := range block.Calls {
				b.note(g.Start, 0, b.lenient(b.checkCall(pointIn(m, block, call.From), b.point(call.To))))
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
