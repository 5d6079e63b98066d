package attribute

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute/fit"
	"github.com/hotlens/hotlens/profile"
)

// checkGraphs checks the blocks, edges, calls and probe checksums of each graph against its function.
func (b *Binding) checkGraphs(judge *fit.Judge) {
	for i, m := range b.blocks {
		g := &b.part.recording.series.Graphs[i]
		if m == nil {
			b.note(judge, g.Start, 0, fit.Unchecked)
			continue
		}
		b.note(judge, g.Start, 0, b.checkChecksums(g))
		b.note(judge, g.Start, 0, fit.RefutedIf(m.HasExtraBlocks()))
		for k := range g.Blocks {
			block := &g.Blocks[k]
			b.note(judge, g.Start, blockWeight(block), fit.IfKnown(m.CheckBlock(block)))
			first, placed := m.First(block)
			if !placed {
				continue
			}
			for _, edge := range block.Successors {
				b.note(judge, g.Start, 0, b.allowForBolt(fit.IfKnown(m.CheckEdge(first, edge))))
			}
			for _, call := range block.Calls {
				b.note(judge, g.Start, 0, b.allowForBolt(b.checkCall(pointIn(m, block, call.From), b.point(call.To))))
			}
		}
	}
}

// lenient allows for BOLT's passes, which change the edges and calls of a translated profile but not its blocks.
func (b *Binding) allowForBolt(found fit.Finding) fit.Finding {
	if found == fit.Refuted && b.part.Translated() {
		return fit.Suspect
	}
	return found
}

func (b *Binding) checkChecksums(g *profile.Graph) fit.Finding {
	if b.Build.Probes == nil {
		return fit.Unchecked
	}
	return fit.RefutedIf(slices.ContainsFunc(g.Probes, func(probe profile.Probe) bool {
		d := b.Build.Probes.Descriptor(b.part.recording.profile.Places[probe.At].Offset)
		return d != nil && !d.Ambiguous && probe.Checksum != 0 && probe.Checksum != d.Checksum
	}))
}

func (b *Binding) checkCall(from, to *point) fit.Finding {
	code, i := b.codeAt(from)
	switch {
	case i < 0:
		return fit.Refuted
	case to != nil && to.f == from.f && code[i].Kind != indexer.Call:
		return fit.Of(code.Leads(i, 0))
	case to != nil && to.f != nil:
		return fit.CheckDeparture(b.Build.Input.Symbols(), code, i, to.f, b.part.Translated())
	}
	return fit.RefutedIf(code[i].Kind != indexer.Call && !code.IsJump(i) && !b.part.Translated())
}
