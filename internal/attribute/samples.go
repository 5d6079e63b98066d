package attribute

import (
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/profile"
)

type sampledKey struct {
	body   int32
	offset uint32
	cold   bool
}

func (a *joining) addSamples() {
	lost := make([]symbolized.Reason, len(a.refs))
	a.eachPlace(func(id profile.PlaceID, _ uint64) {
		if a.refs[id].Symbol == 0 && lost[id] == "" {
			a.refs[id], lost[id] = a.sampledSite(id)
		}
	})
	for _, sample := range a.series.Samples {
		if len(sample.Stack) == 0 {
			a.Symbolized.AddUnattributed(symbolized.Outside, sample.Weight)
			continue
		}
		if leaf := a.refs[sample.Stack[0]]; leaf.Symbol != 0 {
			saturate.Grow(&a.Symbolized.Symbol(leaf).Sites[leaf.Site].Count, sample.Weight)
		} else {
			a.Symbolized.AddUnattributed(lost[sample.Stack[0]], sample.Weight)
		}
		if len(sample.Stack) > 1 {
			frames := make([]symbolized.Ref, len(sample.Stack))
			for i, id := range sample.Stack {
				frames[i] = a.refs[id]
			}
			a.Symbolized.Stacks = append(a.Symbolized.Stacks, symbolized.Stack{Frames: frames, Weight: sample.Weight})
		}
	}
}

// sampledSite returns the site of a place, adding it if it is new, or else why there is none.
func (a *joining) sampledSite(id profile.PlaceID) (symbolized.Ref, symbolized.Reason) {
	if place := a.profile.Places[id]; place.Kind == profile.Source {
		return a.named.site(a.Symbolized, place), ""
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

func (b *Binding) isCold(p *point) bool { return p.ran != 0 && b.Build.isCold(p.ran) }
