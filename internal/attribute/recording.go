package attribute

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/internal/attribute/bolt"
	"github.com/hotlens/hotlens/internal/attribute/program"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/profile"
)

// A Recording is one series of a profile, divided by binary.
type Recording struct {
	Path  string
	Parts []*Part // heaviest first

	profile *profile.Profile
	series  *profile.Series
	slots   []slot // by place
	weight  uint64 // of all its records, in a binary or not
}

// A Part is what a recording says about one binary.
type Part struct {
	Module profile.Module
	Weight uint64 // of the records that start in it

	recording *Recording
	places    []profile.PlaceID
}

type slot struct {
	part  *Part // nil for a place that needs no binary, or has none
	index int32 // in part.places
}

// NewRecording divides one series of the profile at path.
func NewRecording(path string, p *profile.Profile, series *profile.Series) *Recording {
	r := &Recording{Path: path, profile: p, series: series, slots: make([]slot, len(p.Places))}
	parts := map[profile.Module]*Part{}
	var part *Part // of the last new place
	r.eachPlace(func(id profile.PlaceID, weight uint64) {
		saturate.Grow(&r.weight, weight)
		if r.slots[id].part == nil {
			place := &p.Places[id]
			if unbound(place.Kind) != "" || place.Kind == profile.Source {
				return
			}
			if part == nil || part.Module != place.Module {
				part = parts[place.Module]
			}
			if part == nil {
				part = &Part{Module: place.Module, recording: r}
				parts[place.Module] = part
				r.Parts = append(r.Parts, part)
			}
			r.slots[id] = slot{part, int32(len(part.places))}
			part.places = append(part.places, id)
		}
		saturate.Grow(&r.slots[id].part.Weight, weight)
	})
	slices.SortStableFunc(r.Parts, func(a, b *Part) int { return cmp.Compare(b.Weight, a.Weight) })
	return r
}

// eachPlace visits every use of a place, with the weight of the record if it starts there.
func (r *Recording) eachPlace(visit func(id profile.PlaceID, weight uint64)) {
	for _, branch := range r.series.Branches {
		visit(branch.From, branch.Count)
		visit(branch.To, 0)
	}
	for _, run := range r.series.Runs {
		visit(run.First, run.Count)
		visit(run.Last, 0)
	}
	for _, sample := range r.series.Samples {
		weight := sample.Weight
		for _, id := range sample.Stack {
			visit(id, weight)
			weight = 0
		}
	}
	for _, stretch := range r.series.Stretches {
		visit(stretch.First, weightOf(stretch))
	}
	for _, access := range r.series.Accesses {
		visit(access.At, 0)
	}
	r.eachContextPlace(visit)
	r.eachGraphPlace(visit)
}

// unbound returns why a kind of place is in no binary, or "".
func unbound(kind profile.PlaceKind) symbolized.Reason {
	switch kind {
	case profile.Outside, profile.RuntimeAddress:
		return symbolized.Outside
	case profile.Kernel:
		return symbolized.Kernel
	case profile.JIT:
		return symbolized.JIT
	}
	return ""
}

// Share returns a part's share, from 0 to 1, of the weight that starts in any binary.
func (r *Recording) Share(part *Part) float64 {
	var total float64
	for _, p := range r.Parts {
		total += float64(p.Weight)
	}
	return float64(part.Weight) / max(total, 1)
}

// ShareOfProfile turns a share of the binding's part into one of the whole profile.
func (b *Binding) ShareOfProfile(ofPart float64) float64 {
	r := b.part.recording
	return min(ofPart, 1) * float64(b.part.Weight) / float64(max(saturate.Add(r.weight, r.series.Lost), 1))
}

// Metric returns what the recording counts.
func (r *Recording) Metric() symbolized.Metric {
	s := r.series
	return symbolized.Metric{Name: s.Metric, Basis: symbolized.Basis(s.Basis), Unit: s.Unit, Event: s.Event, Method: symbolized.Method(s.Method)}
}

func (r *Recording) executions() bool { return r.series.Basis != profile.Samples }

// BoltNames reports whether the part names places by BOLT's function names,
// and so in the terms of a binary that BOLT has not rewritten.
func (p *Part) BoltNames() bool {
	return len(p.recording.series.Graphs) > 0 || p.kind() == profile.SymbolOffset && p.Module.Path == ""
}

// kind returns how the part names its places.
func (p *Part) kind() profile.PlaceKind { return p.recording.profile.Places[p.places[0]].Kind }

// Translated reports whether BOLT collected the part on one of its outputs and translated it.
func (p *Part) Translated() bool { return p.recording.profile.Translated }

// CountsExecutions reports whether the part's counts have to be worked out from the code.
func (p *Part) CountsExecutions() bool { return p.recording.executions() }

// IsUnrelatedTo reports whether the part is large and a binary has none of a
// sample of the functions that it names. That is far cheaper to find out than a Fit.
func (p *Part) IsUnrelatedTo(b *Binary) bool {
	const large, tries = 4096, 128 // a smaller part is quick to bind in full
	if !p.BoltNames() || len(p.places) < large {
		return false
	}
	for i := range tries {
		name := p.recording.profile.Places[p.places[i*len(p.places)/tries]].Symbol
		if !program.IsStub(name) && len(bolt.Named(b, name, false)) > 0 {
			return false
		}
	}
	return true
}
