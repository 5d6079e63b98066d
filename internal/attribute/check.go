package attribute

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute/bolt"
	"github.com/hotlens/hotlens/internal/attribute/cfg"
	"github.com/hotlens/hotlens/internal/attribute/fit"
	"github.com/hotlens/hotlens/internal/attribute/program"
	"github.com/hotlens/hotlens/internal/base/order"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/profile"
)

// judge checks every record against the code, and withholds the functions that cannot be trusted.
func (b *Binding) judge() {
	part, series := b.part, b.part.recording.series
	traits := fit.Part{
		Weight: part.Weight, Places: cmp.Or(len(series.Graphs), len(b.points)),
		Exact:     series.Basis == profile.Counted || len(series.Graphs) > 0,
		ByAddress: !part.BoltNames() && part.kind() != profile.SymbolOffset, Samples: !part.CountsExecutions(),
		BoltOutput: b.Build.Output != nil && part.Module.Path != "", MappingsDiffer: !b.mappingsFit(),
	}
	judge := fit.NewJudge(traits)
	b.decode()
	if part.recording.isSimulated() {
		b.checkSimulated(judge)
	} else {
		b.checkRecords(judge)
	}
	result, distrusted := judge.Verdict()
	result.Mistranslated = b.Fit.Mistranslated
	b.Fit, b.distrusted = result, distrusted
	// Sampled addresses with no module may have been rounded or written by hand, so they are shown as stale.
	b.stale = result.WrongBuild && traits.ByAddress && traits.Samples && part.Module == (profile.Module{})
	for i := range b.points {
		b.withholdIfDistrusted(&b.points[i])
	}
}

func (b *Binding) withholdIfDistrusted(p *point) {
	if !b.stale && (b.Fit.WrongBuild || b.distrusted[p.f]) {
		p.lost = symbolized.Mismatched
	}
}

func (b *Binding) checkRecords(judge *fit.Judge) {
	series := b.part.recording.series
	for _, branch := range series.Branches {
		from, to := b.point(branch.From), b.point(branch.To)
		if from != nil {
			b.note(judge, branch.From, branch.Count, b.checkBranch(from, to))
		}
		if to != nil && (from == nil || to.f != from.f) {
			b.note(judge, branch.To, 0, b.checkArrival(to))
		}
	}
	for _, run := range series.Runs {
		if first := b.point(run.First); first != nil {
			b.note(judge, run.First, run.Count, b.checkRun(first, b.point(run.Last)))
		}
	}
	b.checkSamples(judge)
	b.checkGraphs(judge)
}

// checkSamples checks each sampled place once.
func (b *Binding) checkSamples(judge *fit.Judge) {
	recording := b.part.recording
	if len(recording.series.Samples) == 0 {
		return
	}
	sampled, weights := make([]bool, len(b.points)), make([]uint64, len(b.points))
	for _, sample := range recording.series.Samples {
		if len(sample.Stack) > 0 && b.point(sample.Stack[0]) != nil {
			i := recording.slots[sample.Stack[0]].index
			sampled[i], weights[i] = true, saturate.Add(weights[i], sample.Weight)
		}
	}
	indexes := make([]int, 0, len(sampled))
	for i := range sampled {
		if sampled[i] {
			indexes = append(indexes, i)
		}
	}
	findings := b.checkStarts(indexes)
	for _, i := range indexes {
		b.note(judge, b.part.places[i], weights[i], findings[i])
	}
}

func (b *Binding) note(judge *fit.Judge, id profile.PlaceID, weight uint64, found fit.Finding) {
	if f := b.point(id).f; f != nil {
		judge.Note(f, weight, found)
	} else if b.isUnnamed(id) {
		judge.NoteUnnamed(weight)
	}
}

// isUnnamed reports whether a place that has no function should have had one.
func (b *Binding) isUnnamed(id profile.PlaceID) bool {
	p, place := b.point(id), &b.part.recording.profile.Places[id]
	switch {
	case p.lost == symbolized.Ambiguous || p.lost == symbolized.Kernel || p.lost == symbolized.Untranslated && (p.ran == 0 || p.ranFunc != nil):
		return false
	case place.Kind == profile.SymbolOffset, place.Kind == profile.BlockIndex:
		return !program.IsStub(place.Symbol)
	case p.lost == symbolized.Untranslated:
		return true
	case b.Build.Output != nil && !inSegments(b.Build.Input.Info(), p.ran):
		return true // all the code that BOLT adds has symbols
	}
	// Stubs and stripped functions have no symbol, but they are code.
	return !inSegments(b.Build.Ran().Info(), p.ran)
}

func inSegments(binary indexer.Info, ran bolt.Address) bool {
	address := indexer.Address(ran)
	return slices.ContainsFunc(binary.Segments, func(s indexer.Segment) bool { return address >= s.Address && uint64(address-s.Address) < s.Size })
}

func (b *Binding) mappingsFit() bool {
	p := b.part.recording.profile
	i := slices.IndexFunc(p.Modules, func(m profile.ModuleInfo) bool { return m.Module == b.part.Module })
	return i < 0 || !p.ExactAddresses() || fit.MappingsFit(p.Modules[i].Mappings, b.Build.Ran().Info().Segments)
}

// decode decodes the functions with records, resuming at a record after any data in the code.
func (b *Binding) decode() {
	if !b.part.recording.executions() {
		return
	}
	inInput := func(p *point) bool { return p.f != nil && (p.ran == 0 || b.Build.Output == nil) }
	var functions []*indexer.Symbol
	for i := range b.points {
		if p := &b.points[i]; inInput(p) && (len(functions) == 0 || functions[len(functions)-1] != p.f) {
			functions = append(functions, p.f)
		}
	}
	b.Build.Input.DecodeAll(functions, func() map[*indexer.Symbol][]indexer.Address {
		restarts := map[*indexer.Symbol][]indexer.Address{}
		for i := range b.points {
			if p := &b.points[i]; inInput(p) {
				restarts[p.f] = append(restarts[p.f], p.at)
			}
		}
		return restarts
	})
}

// origin returns the binary, function and address that a point was recorded on.
func (b *Binding) origin(p *point) (*Binary, *indexer.Symbol, indexer.Address) {
	if p.ran != 0 {
		return b.Build.Ran(), p.ranFunc, indexer.Address(p.ran)
	}
	return b.Build.Input, p.f, p.at
}

// codeAt returns the code that a point was recorded on, and its index
// there: -1 if no instruction starts at it. The code is empty if it cannot be decoded.
func (b *Binding) codeAt(p *point) (cfg.Code, int) {
	binary, f, address := b.origin(p)
	if f == nil {
		return nil, -1
	}
	code := binary.Code(f)
	if i, starts := code.Index(address); starts {
		return code, i
	}
	return code, -1
}

// checkStarts finds out, by index, whether some points are at the start of an instruction.
// Samples have no further use for the code, so it takes one function at a time and keeps none.
func (b *Binding) checkStarts(indexes []int) []fit.Finding {
	findings := make([]fit.Finding, len(b.points))
	// BOLT's translation of an address within a block is only approximate.
	if b.part.Translated() || !b.part.recording.profile.ExactAddresses() {
		return findings
	}
	indexes = order.ByKey(indexes, func(i *int) uint64 {
		_, _, address := b.origin(&b.points[*i])
		return uint64(address)
	}, nil)
	var decoded *indexer.Symbol
	var code cfg.Code
	for _, i := range indexes {
		binary, f, address := b.origin(&b.points[i])
		if f != nil && f != decoded {
			code, _ = binary.AppendInstructions(code[:0], *f, nil)
			decoded = f
		}
		if f != nil && len(code) > 0 {
			_, starts := code.Index(address)
			findings[i] = fit.Of(starts)
		}
	}
	return findings
}

func (b *Binding) checkArrival(p *point) fit.Finding {
	if code, i := b.codeAt(p); len(code) > 0 && i < 0 && !b.part.Translated() {
		return fit.Refuted
	}
	return fit.Unchecked
}

func (b *Binding) checkRun(first, last *point) fit.Finding {
	code, i := b.codeAt(first)
	if len(code) == 0 || last == nil || last.ranFunc != first.ranFunc {
		return fit.Unchecked
	}
	if _, j := b.codeAt(last); i < 0 || j < 0 {
		return fit.Refuted
	}
	return fit.Unchecked // the branches at its ends have confirmed it already
}

func (b *Binding) checkBranch(from, to *point) fit.Finding {
	code, i := b.codeAt(from)
	switch {
	case len(code) == 0:
		return fit.Unchecked
	case i < 0 && b.part.Translated() && from.at < from.f.Address+indexer.Address(from.f.Size):
		return fit.Suspect
	case i < 0:
		return fit.Refuted
	case to == nil || to.f == nil && to.ranFunc == nil:
		return fit.Unchecked
	case from.ran != 0:
		return fit.CheckTaken(code[i], indexer.Address(to.ran))
	case to.f == from.f && !isCallOf(code[i], to):
		return fit.CheckEdge(code, i, to.at, b.part.Translated())
	}
	return fit.CheckDeparture(b.Build.Input.Symbols(), code, i, to.f, b.part.Translated())
}
