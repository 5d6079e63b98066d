package attribute

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/internal/attribute/callchain"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/profile"
)

type sampledKey struct {
	totals            int32
	offset            uint32
	cold, unoptimized bool
}

func (a *addition) addSamples() {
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
		p.AddStack(symbolized.Stack{Frames: frames, Weight: sample.Weight, End: symbolized.StackEnd(sample.End)})
	}
	a.addLabels()
	p.Samples = slices.Grow(p.Samples, len(a.series.Observations))
	for _, o := range a.series.Observations {
		p.Samples = append(p.Samples, symbolized.Sample{
			Stack: firstStack + o.Sample, Labels: firstLabels + o.Labels, Slice: o.Slice, Count: o.Count, Weight: o.Weight,
		})
	}
}

func (a *addition) addLabels() {
	for _, set := range a.profile.Labels {
		labels := symbolized.Labels{Input: len(a.Symbolized.Inputs)}
		for _, label := range set {
			labels.List = append(labels.List, symbolized.Label(label))
		}
		a.Symbolized.Labels = append(a.Symbolized.Labels, labels)
	}
}

// frameOf returns the site of a place, or else an unresolved frame that keeps what the profile says of it.
func (a *addition) frameOf(id profile.PlaceID) symbolized.Ref {
	ref, reason := a.sampledSite(id)
	if ref.Symbol != 0 {
		return ref
	}
	place := &a.profile.Places[id]
	if name := cmp.Or(place.Symbol, a.profile.Names[id]); name != "" && (reason == symbolized.BinaryMissing || reason == symbolized.SystemLibrary) {
		// The function can be ranked by the profile's name for it, though it has no lines.
		ref = a.sourceSites.site(a.Symbolized, profile.Place{Symbol: name, Module: place.Module}, place.Module.Path)
		a.Symbolized.Symbol(ref).NoLineReason = reason
		return ref
	}
	return a.Symbolized.AddUnresolved(symbolized.Unresolved{Module: place.Module.Path, Symbol: place.Symbol, Offset: place.Offset, Reason: reason})
}

// sampledSite returns the site of a place, adding it if it is new, or else why there is none.
func (a *addition) sampledSite(id profile.PlaceID) (symbolized.Ref, symbolized.Reason) {
	if place := a.profile.Places[id]; place.Kind == profile.Source {
		ref := a.sourceSites.site(a.Symbolized, place, a.profile.SourceModules[place.Symbol])
		if a.profile.Folded[id] {
			a.Symbolized.Symbol(ref).Shared = true
		}
		return ref, ""
	}
	ref, reason := a.sampledSiteAt(a.resolve(id))
	if place := &a.profile.Places[id]; ref.Symbol != 0 && place.Kind == profile.FileOffset && place.Index == callchain.UnknownCall {
		totals := a.Symbolized.Symbol(ref)
		totals.Sites = append(totals.Sites, symbolized.Site{Offset: totals.Sites[ref.Site].Offset, UnknownCall: true})
		ref = ref.At(len(totals.Sites) - 1)
	}
	return ref, reason
}

func (a *addition) sampledSiteAt(p *point, binding *Binding) (symbolized.Ref, symbolized.Reason) {
	switch {
	case p.lost == symbolized.Mismatched && p.f != nil && !binding.Fit.WrongBuild:
		_, totals, _ := a.instructionCounts(binding, p.f)
		totals.Withheld = true
		fallthrough
	case p.lost != "":
		return symbolized.Ref{}, p.lost
	}
	ref, totals := a.symbolCounts(binding, p.f)
	if len(totals.Sites) == 0 { // where debug info declares no function, its first instruction says where it is
		a.addSite(ref, symbolized.Site{})
	}
	site := symbolized.Site{Offset: uint32(p.at - p.f.Address), Cold: binding.isCold(p), Unoptimized: binding.Build.isUnoptimized(p.f)}
	if p.ran != 0 && binding.Build.bolt.Moved(p.f) {
		return a.addOutputSite(ref, site, p.ran), ""
	}
	return a.addSite(ref, site), ""
}

// addSite adds a site to the symbol that ref is in, unless it is there.
func (a *addition) addSite(ref symbolized.Ref, site symbolized.Site) symbolized.Ref {
	const scanned = 64 // most functions have fewer, and a scan of them is quicker than a large map
	totals, key := a.Symbolized.Symbol(ref), sampledKey{ref.Symbol, site.Offset, site.Cold, site.Unoptimized}
	for i, known := range totals.Sites[:min(len(totals.Sites), scanned)] {
		if known.Offset == site.Offset && known.Cold == site.Cold && known.Unoptimized == site.Unoptimized && !known.UnknownCall {
			return ref.At(i)
		}
	}
	if len(totals.Sites) >= scanned {
		if i, ok := a.sampled[key]; ok {
			return ref.At(i)
		}
		a.sampled[key] = len(totals.Sites)
	}
	totals.Sites = append(totals.Sites, site)
	return ref.At(len(totals.Sites) - 1)
}

func (b *Binding) isCold(p *point) bool { return p.ran != 0 && b.Build.bolt.IsCold(p.ran) }
