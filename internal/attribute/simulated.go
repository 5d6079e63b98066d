package attribute

import (
	"iter"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute/bolt"
	"github.com/hotlens/hotlens/internal/attribute/fit"
	"github.com/hotlens/hotlens/internal/attribute/program"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/profile"
)

// isSimulated reports whether a simulator counted the recording's events at each instruction.
func (r *Recording) isSimulated() bool { return r.series.Method == profile.Simulation }

// weightOf returns the executions of all of a stretch's instructions.
func weightOf(s profile.Stretch) uint64 { return saturate.Mul(s.Count, uint64(len(s.Steps))+1) }

// pointsOf yields the point of each instruction of a stretch, given that of the first. Each is valid until the next.
func (b *Binding) pointsOf(first *point, s profile.Stretch) iter.Seq[*point] {
	return func(yield func(*point) bool) {
		p := *first
		for i := 0; yield(&p) && i < len(s.Steps); i++ {
			next := p.ran + bolt.Address(s.Steps[i])
			if f := p.f; f != nil && b.Build.Output == nil && uint64(next)-uint64(f.Address) < f.Size {
				p.ran, p.at = next, indexer.Address(next)
			} else {
				p = b.Build.resolve(next)
				b.withholdIfDistrusted(&p)
			}
		}
	}
}

// adoptRuntimeAddresses resolves the places that the profile gives in no binary, but that lie in this one.
// valgrind knows a binary only by its .text, which leaves out stubs and most of the sections that BOLT writes.
func (b *Binding) adoptRuntimeAddresses() {
	r := b.part.recording
	if !r.isSimulated() {
		return
	}
	bias, ok := b.loadBias()
	if !ok {
		return
	}
	b.adopted = map[profile.PlaceID]int{}
	binary := b.Build.Ran().Info()
	for id := range r.profile.Places {
		place := &r.profile.Places[id]
		if address := bolt.Address(place.Offset - bias); place.Kind == profile.RuntimeAddress && inSegments(binary, address) {
			b.adopted[profile.PlaceID(id)] = len(b.points)
			b.points = append(b.points, b.Build.resolve(address))
		}
	}
}

// loadBias returns how far above its own addresses the binary was loaded. Each direct
// branch to a run-time address tells that, and so does each function that is named at one.
func (b *Binding) loadBias() (bias uint64, ok bool) {
	const smallestPage = 4096
	p, ran := b.part.recording.profile, b.Build.Ran()
	votes := map[uint64]int{}
	vote := func(runtime uint64, own indexer.Address) {
		candidate := runtime - uint64(own)
		if own == 0 || runtime < uint64(own) || candidate%smallestPage != 0 {
			return
		}
		votes[candidate]++
		if lead := votes[candidate] - votes[bias]; lead > 0 || lead == 0 && candidate < bias {
			bias = candidate
		}
	}
	for _, branch := range p.Series[0].Branches { // the executions, whichever metric is shown
		from, to := &p.Places[branch.From], &p.Places[branch.To]
		if to.Kind == profile.RuntimeAddress && from.Module == b.part.Module {
			if code, i := b.codeAt(new(b.Build.resolve(bolt.Address(from.Offset)))); i >= 0 {
				vote(to.Offset, code[i].Target)
			}
		}
	}
	for id, name := range p.Names {
		if symbols := ran.Symbols().Named(name); len(symbols) == 1 {
			vote(p.Places[id].Offset, symbols[0].Address)
		}
	}
	return bias, len(votes) > 0
}

// adopter returns the point and binding of a run-time address, or nil if it is in no known binary.
func (a *addition) adopter(id profile.PlaceID) (*point, *Binding) {
	for _, part := range a.Parts {
		if b := a.bindings[part]; b != nil && b.point(id) != nil {
			return b.point(id), b
		}
	}
	return nil, nil
}

// checkSimulated checks a simulator's records against the code.
func (b *Binding) checkSimulated(judge *fit.Judge) {
	series := b.part.recording.series
	for _, sample := range series.Samples {
		if p := b.point(sample.Stack[0]); p != nil {
			code, i := b.codeAt(p)
			b.note(judge, sample.Stack[0], sample.Weight, fit.IfKnown(i >= 0, len(code) > 0))
		}
	}
	for _, stretch := range series.Stretches {
		first := b.point(stretch.First)
		if first == nil {
			continue
		} else if first.f == nil {
			b.note(judge, stretch.First, weightOf(stretch), fit.Unchecked)
		}
		for p := range b.pointsOf(first, stretch) {
			// Branches are better evidence than an address that starts an instruction, as one in four does by chance.
			if code, i := b.codeAt(p); p.f != nil {
				judge.Note(p.f, stretch.Count, fit.IfKnown(i >= 0, len(code) > 0 && (i < 0 || code[i].Kind == indexer.Return)))
			}
		}
	}
	for _, branch := range series.Branches {
		if from := b.point(branch.From); from != nil {
			b.note(judge, branch.From, branch.Count, b.checkSimulatedBranch(from, b.point(branch.To)))
		}
	}
}

func (b *Binding) checkSimulatedBranch(from, to *point) fit.Finding {
	code, i := b.codeAt(from)
	if i < 0 || to == nil || to == from || indexer.Address(to.ran) == code.End(i) { // a repeated instruction, or one that runs on into another function
		return fit.Unchecked
	}
	if target := code[i].Target; target != indexer.Address(to.ran) && b.isStub(target) {
		return fit.Unchecked // by default, callgrind leaves stubs out
	}
	return fit.CheckTaken(code[i], indexer.Address(to.ran))
}

// isStub reports whether the target of a direct branch may be one of the linker's stubs. Not all have a name.
func (b *Binding) isStub(target indexer.Address) bool {
	f := b.Build.Ran().Symbols().At(target)
	return target != 0 && (f == nil || program.IsStub(f.Name))
}
