// Package export writes a snapshot's stacks for other programs: as pprof, as folded stacks,
// and as a flame graph for an editor or a browser. It reads no files.
package export

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/workspace"
)

// profileOf returns the profile that the exports are made from.
func profileOf(s *workspace.Snapshot) *symbolized.Profile {
	return onLinesOf(s.Heat, asSamples(s.Profile))
}

// onLinesOf moves p's frames to the versions of the sources that h has followed them to.
func onLinesOf(h *heat.Heat, p *symbolized.Profile) *symbolized.Profile {
	moved := *p
	moved.Sources = nil
	for _, source := range p.Sources {
		if f := h.Files[source.Path]; f != nil && f.Source != nil && f.Source != source.Text {
			current := source
			current.Recorded, current.Text, current.Outdated, source.Outdated = new(indexer.File), f.Source, false, true
			moved.Sources = append(moved.Sources, current)
		}
		moved.Sources = append(moved.Sources, source)
	}
	return &moved
}

// asSamples returns a copy of p whose samples add up to its total. Weight that was in no stack
// gets a stack of one frame: its instruction, its function, or the reason why it is on no code.
func asSamples(p *symbolized.Profile) *symbolized.Profile {
	all := *p
	all.Stacks, all.Samples, all.Unresolved = slices.Clip(p.Stacks), slices.Clip(p.Samples), slices.Clip(p.Unresolved)
	all.Labels = append(slices.Clip(p.Labels), symbolized.Labels{})
	addSample := func(stack int, weight uint64) {
		all.Samples = append(all.Samples, symbolized.Sample{Stack: uint32(stack), Labels: uint32(len(p.Labels)), Weight: weight})
	}
	add := func(at symbolized.Ref, weight uint64) {
		addSample(len(all.Stacks), weight)
		all.Stacks = append(all.Stacks, symbolized.Stack{Frames: []symbolized.Ref{at}, Weight: weight})
	}

	sampled := make([]uint64, len(p.Stacks))
	for _, sample := range p.Samples {
		saturate.Grow(&sampled[sample.Stack], sample.Weight)
	}
	stacked, stackedByReason := 0, map[symbolized.Reason]uint64{}
	for i, stack := range p.Stacks {
		if stack.Weight > sampled[i] {
			addSample(i, stack.Weight-sampled[i])
		}
		if stack.Weight > 0 {
			stacked++
		}
		if leaf := stack.Frames[0]; p.Symbol(leaf) == nil {
			reason := p.UnresolvedAt(leaf).Reason
			stackedByReason[reason] = saturate.Add(stackedByReason[reason], stack.Weight)
		}
	}
	for stack := range p.AllStacks() {
		if stacked--; stacked < 0 { // p.Stacks come first
			add(stack.Frames[0], stack.Weight)
		}
	}
	for _, symbol := range p.Symbols {
		if symbol.Unplaced > 0 {
			function := symbolized.Unresolved{Module: p.ModuleOf(symbol), Symbol: symbol.Function.Name, Reason: symbolized.FunctionOnly}
			add(all.AddUnresolved(function), symbol.Unplaced)
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(p.Unattributed)) {
		if rest := saturate.Sub(p.Unattributed[reason], stackedByReason[reason]); rest > 0 {
			add(all.AddUnresolved(symbolized.Unresolved{Reason: reason}), rest)
		}
	}
	return &all
}

// nameOf returns a function's name as spell writes symbols. Code in no known function is
// named in brackets, as perf does, by its binary or else by what it is.
func nameOf(f *symbolized.Function, spell func(symbol string) string) string {
	switch {
	case f.Symbol != "":
		return spell(f.Symbol)
	case f.Module != "" && f.Reason != symbolized.Kernel:
		return "[" + strings.Trim(filepath.Base(f.Module), "[]") + "]"
	}
	return "[" + string(f.Reason) + "]"
}
