package attribute

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/profile"
)

// evidence is the findings on one function.
type evidence struct {
	confirmed, refuted, odd int
	weight, refutedWeight   uint64
}

// judge checks every record against the code, and withholds the functions that cannot be trusted.
func (b *Binding) judge() {
	b.evidence = map[*indexer.Symbol]*evidence{}
	b.decode()
	series := b.part.recording.series
	for _, branch := range series.Branches {
		from, to := b.point(branch.From), b.point(branch.To)
		if from != nil {
			b.note(branch.From, branch.Count, b.checkBranch(from, to))
		}
		if to != nil && (from == nil || to.f != from.f) {
			b.note(branch.To, 0, b.checkArrival(to))
		}
	}
	for _, run := range series.Runs {
		if first := b.point(run.First); first != nil {
			b.note(run.First, run.Count, b.checkRun(first, b.point(run.Last)))
		}
	}
	b.checkSamples()
	b.checkGraphs()
	b.withhold()
}

// checkSamples checks each sampled place once.
func (b *Binding) checkSamples() {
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
		b.note(b.part.places[i], weights[i], findings[i])
	}
}

func (b *Binding) note(id profile.PlaceID, weight uint64, found finding) {
	p := b.point(id)
	if p.f == nil {
		if b.isUnnamed(id) {
			b.Fit.Unnamed++
			b.Fit.UnnamedShare += float64(weight) / float64(cmp.Or(b.part.Weight, 1))
		}
		return
	}
	e := b.evidence[p.f]
	if e == nil {
		e = &evidence{}
		b.evidence[p.f] = e
	}
	saturate.Grow(&e.weight, weight)
	switch found {
	case confirmed:
		e.confirmed++
		b.Fit.Confirmed++
	case odd:
		e.odd++
		b.Fit.Suspect++
	case refuted:
		e.refuted++
		b.Fit.Refuted++
		saturate.Grow(&e.refutedWeight, weight)
	}
}

// isUnnamed reports whether a place that has no function should have had one.
func (b *Binding) isUnnamed(id profile.PlaceID) bool {
	p, place := b.point(id), &b.part.recording.profile.Places[id]
	switch {
	case p.lost == symbolized.Ambiguous || p.lost == symbolized.Untranslated && (p.ran == 0 || p.ranFunc != nil):
		return false
	case place.Kind == profile.SymbolOffset, place.Kind == profile.BlockIndex:
		return !isStub(place.Symbol)
	case p.lost == symbolized.Untranslated:
		return true
	case b.Build.Output != nil && !inSegments(b.Build.Input.Info(), p.ran):
		return true // all the code that BOLT adds has symbols
	}
	// Stubs and stripped functions have no symbol, but they are code.
	return !inSegments(b.Build.Ran().Info(), p.ran)
}

func inSegments(binary indexer.Info, address indexer.Address) bool {
	return slices.ContainsFunc(binary.Segments, func(s indexer.Segment) bool { return address >= s.Address && uint64(address-s.Address) < s.Size })
}

// fails reports whether a function's records are not of its code. Hardware
// slips now and then; instrumentation does not.
func (e *evidence) fails(exact bool) bool {
	const slip = 200 // one in so many
	tooOdd := e.odd > 1 && e.odd*3 > e.confirmed
	moreThanSlips := e.refutedWeight > e.weight/slip || e.refuted*10 > e.confirmed
	return tooOdd || e.refuted > 0 && (exact || moreThanSlips)
}

// withhold decides which functions to trust, and sets the verdict.
func (b *Binding) withhold() {
	recording := b.part.recording
	exact := recording.series.Basis == profile.Counted || len(recording.series.Graphs) > 0
	var checked, failing int
	for _, e := range b.evidence {
		if e.confirmed+e.refuted+e.odd > 0 {
			checked++
		}
		if e.fails(exact) {
			failing++
		}
	}
	byAddress := !b.part.BoltNames() && recording.profile.Places[b.part.places[0]].Kind != profile.SymbolOffset

	// A small function may fit another build by chance. It is trusted on its
	// name when few others fail, but a function's address moves with any change.
	needed := 0
	if failing*4 > checked || byAddress && failing*100 > checked {
		needed = 3
		if !recording.executions() {
			needed = 8 // an x86 address is that of an instruction one time in four
		}
	}
	b.Fit.WrongBuild = b.isWrongBuild(byAddress, checked, failing)

	// Bare sample addresses may have been rounded or written by hand, and nothing else says what they belong to.
	if b.Fit.WrongBuild && byAddress && !recording.executions() && b.part.Module == (profile.Module{}) {
		b.stale, b.Fit.Withheld = true, 1
		return
	}
	var withheld uint64
	distrusted := map[*indexer.Symbol]bool{}
	for f, e := range b.evidence {
		if b.Fit.WrongBuild || e.fails(exact) || e.confirmed < needed {
			distrusted[f] = true
			saturate.Grow(&withheld, max(e.weight, 1))
		}
	}
	for i := range b.points {
		if p := &b.points[i]; b.Fit.WrongBuild || distrusted[p.f] {
			p.lost = symbolized.Mismatched
		}
	}
	b.Fit.Withheld = min(float64(withheld)/float64(cmp.Or(b.part.Weight, 1)), 1)
	if b.Fit.WrongBuild {
		b.Fit.Withheld = 1 // with the records that are in no function
	}
}

// isWrongBuild reports whether the part is on the whole from another build, given
// how many functions could be checked and how many of them failed.
func (b *Binding) isWrongBuild(byAddress bool, checked, failing int) bool {
	fit, recording := b.Fit, b.part.recording
	mostlyUnnamed := fit.Unnamed > cmp.Or(len(recording.series.Graphs), len(b.points))*3/4
	onlyUnnamed := fit.Unnamed > 0 && len(b.evidence) == 0
	switch {
	case !b.mappingsFit(), mostlyUnnamed, onlyUnnamed:
		return true
	case byAddress && !recording.executions():
		// Two outputs of one input can agree on some functions and have nothing where the others ran.
		otherOutput := b.Build.Output != nil && b.part.Module.Path != "" && fit.Unnamed*20 > len(b.points)
		return fit.Refuted*10 > fit.Confirmed || otherOutput
	}
	return fit.misfits() > fit.Confirmed && failing > 0 && failing*3 >= checked*2
}

// mappingsFit reports whether the code that the profile saw in memory had the
// size of this binary's. That is all that tells two BOLT outputs of one input apart at sight.
func (b *Binding) mappingsFit() bool {
	p := b.part.recording.profile
	i := slices.IndexFunc(p.Modules, func(m profile.ModuleInfo) bool { return m.Module == b.part.Module })
	if i < 0 || p.Format == profile.Pprof { // pprof's producers merge and round mappings
		return true
	}
	for _, segment := range b.Build.Ran().Info().Segments {
		var seen, fits bool
		for _, page := range []uint64{4 << 10, 16 << 10, 64 << 10} {
			start, end := uint64(segment.Offset)&^(page-1), (uint64(segment.Offset)+segment.Size+page-1)&^(page-1)
			for _, m := range p.Modules[i].Mappings {
				seen = seen || page == 4<<10 && m.Offset == start
				fits = fits || m.Offset >= start && m.Offset+m.Size == end
			}
		}
		if seen && !fits {
			return false
		}
	}
	return true
}
