package attribute

import (
	"slices"

	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/profile"
)

type sampledKey struct {
	body   int32
	offset uint32
	cold   bool
}

func (a *joining) addSamples() {
	a.eachPlace(func(id profile.PlaceID, _ uint64) {
		if a.refs[id] == (symbolized.Ref{}) {
			a.refs[id] = a.frameOf(id)
		}
	})
	p := a.Symbolized
	firstStack, firstLabels := uint32(len(p.Stacks)), uint32(len(p.Labels))
	p.Stacks = slices.Grow(p.Stacks, len(a.series.Samples))
	for _, sample := range a.series.Samples {
		frames := make([]symbolized.Ref, max(len(sample.Stack), 1))
		for i, id := range sample.Stack {
			frames[i] = a.refs[id]
		}
		p.AddStack(symbolized.Stack{Frames: frames, Weight: sample.Weight})
	}
	a.addLabels()
	p.Samples = slices.Grow(p.Samples, len(a.series.Observations))
	for _, o := range a.series.Observations {
		p.Samples = append(p.Samples, symbolized.Sample{
			Stack: firstStack + o.Sample, Labels: firstLabels + o.Labels, Slice: o.Slice, Count: o.Count, Weight: o.Weight,
		})
	}
}

func (a *joining) addLabels() {
	for _, set := range a.profile.Labels {
		labels := symbolized.Labels{Input: len(a.Symbolized.Inputs)}
		for _, label := range set {
			labels.List = append(labels.List, symbolized.Label(label))
		}
		a.Symbolized.Labels = append(a.Symbolized.Labels, labels)
	}
}

// frameOf returns the site of a place, or else an unresolved frame that keeps what the profile says of it.
func (a *joining) frameOf(id profile.PlaceID) symbolized.Ref {
	ref, reason := a.sampledSite(id)
	if ref.Symbol != 0 {
		return ref
	}
	place := &a.profile.Places[id]
	return a.Symbolized.AddUnresolved(symbolized.Unresolved{Module: place.Module.Path, Symbol: place.Symbol, Offset: place.Offset, Reason: reason})
}

// sampledSite returns the site of a place, adding it if it is new, or else why there is none.
func (a *joining) sampledSite(id profile.PlaceID) (symbolized.Ref, symbolized.Reason) {
	if place := a.profile.Places[id]; place.Kind == profile.Source {
		return a.named.site(a.Symbolized, place, a.profile.SourceModules[place.Symbol]), ""
	}
	return a.sampledSiteAt(a.resolve(id))
}

func (a *joining) sampledSiteAt(p *point, binding *Binding) (symbolized.Ref, symbolized.Reason) {
	switch {
	case p.lost == symbolized.Mismatched && p.f != nil && !binding.Fit.WrongBuild:
		_, body, _ := a.wholeBodyOf(binding, p.f)
		body.Withheld = true
		fallthrough
	case p.lost != "":
		return symbolized.Ref{}, p.lost
	}
	ref, body := a.bodyOf(binding, p.f)
	if len(body.Sites) == 0 { // where debug info declares no function, its first instruction says where it is
		a.addSite(ref, symbolized.Site{})
	}
	return a.addSite(ref, symbolized.Site{Offset: uint32(p.at - p.f.Address), Cold: binding.isCold(p)}), ""
}

// addSite adds a site to the body that ref is in, unless it is there.
func (a *joining) addSite(ref symbolized.Ref, site symbolized.Site) symbolized.Ref {
	const scanned = 64 // most bodies have fewer, and a scan of them is quicker than a large map
	body, key := a.Symbolized.Symbol(ref), sampledKey{ref.Symbol, site.Offset, site.Cold}
	for i, known := range body.Sites[:min(len(body.Sites), scanned)] {
		if known.Offset == site.Offset && known.Cold == site.Cold {
			return ref.At(i)
		}
	}
	if len(body.Sites) >= scanned {
		if i, ok := a.sampled[key]; ok {
			return ref.At(i)
		}
		a.sampled[key] = len(body.Sites)
	}
	body.Sites = append(body.Sites, site)
	return ref.At(len(body.Sites) - 1)
}

func (b *Binding) isCold(p *point) bool { return p.ran != 0 && b.Build.bolt.IsCold(p.ran) }
