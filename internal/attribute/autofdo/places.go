package autofdo

import (
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/profile"
)

// addPlaces says where in the code each entry of a text profile is. The first context that has it decides.
func (res *resolver) addPlaces(targets []target) {
	for id, place := range res.places {
		if place.Kind != profile.WholeFunction {
			continue
		}
		if f := res.callee(profile.PlaceID(id)); f != nil && (f.routines[0].ref.Symbol != 0 || f.hasEntries) {
			res.placeAtDeclaration(profile.PlaceID(id), &f.root)
		}
	}
	res.eachSite(targets, res.placeAtSite)
	// A site with no code is shown at the declaration of its function.
	res.eachSite(targets, func(s profile.Site, g *group) { res.placeAtDeclaration(s.At, g) })
	for i, c := range res.series.Contexts {
		if g := targets[i].group; g != nil {
			res.placeAtDeclaration(c.Function, g)
		}
	}
}

func (res *resolver) eachSite(targets []target, visit func(profile.Site, *group)) {
	unplaced := func(s profile.Site, g *group) {
		if g != nil && res.Symbolized.Inputs[0].Places[s.At].Symbol == 0 {
			visit(s, g)
		}
	}
	for i, c := range res.series.Contexts {
		if c.Caller != profile.NoCaller {
			unplaced(c.Call, targets[c.Caller].group)
		}
		for _, count := range c.Counts {
			unplaced(count.Site, targets[i].group)
		}
	}
}

func (res *resolver) setPlace(id profile.PlaceID, r *routine, instruction int, selector symbolized.FrameSelector) {
	if p := &res.Symbolized.Inputs[0]; p.Places[id].Symbol == 0 {
		p.Places[id], p.Selectors[id] = res.refOf(r).At(instruction), selector
	}
}

// placeInFrame puts a place on the line that an instruction has in a frame, and reports whether it has one.
func (res *resolver) placeInFrame(id profile.PlaceID, f *frame, instruction int) bool {
	out, ok := f.routine.inlineDistance(instruction, f)
	ok = ok && (out > 0 || f.routine.locations[instruction].Line != 0)
	if ok {
		res.setPlace(id, f.routine, instruction, symbolized.FrameSelector{Out: int32(out)})
	}
	return ok
}

func (res *resolver) placeAtSite(s profile.Site, g *group) {
	at := res.siteOf(s)
	for _, si := range g.instructionsAt(at) {
		// A probe has no code. The next instruction of its frame, in its block, stands for it.
		r := si.frame.routine
		for i := si.at; i < len(r.code) && r.blocks[i] == si.block(); i++ {
			if res.placeInFrame(s.At, si.frame, i) {
				return
			} else if res.probes == nil {
				break
			}
		}
	}
	for _, call := range g.inlinedAt(at) {
		if call.declared != nil && res.placeInFrame(s.At, call.parent, call.instruction) {
			return
		}
	}
}

func (res *resolver) placeAtDeclaration(id profile.PlaceID, g *group) {
	for _, f := range g.frames {
		if f.declared != nil {
			out, _ := f.routine.inlineDistance(f.instruction, f)
			res.setPlace(id, f.routine, f.instruction, symbolized.FrameSelector{Out: int32(out), Declaration: true})
			return
		}
	}
}
