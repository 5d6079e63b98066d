package autofdo

import (
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/profile"
)

// addPlaces says where in the code each entry of a text profile is. The first context that has it decides.
func (l *layer) addPlaces(targets []target) {
	for id, place := range l.places {
		if place.Kind != profile.WholeFunction {
			continue
		}
		if f := l.callee(profile.PlaceID(id)); f != nil && (f.routines[0].ref.Symbol != 0 || f.hasEntries) {
			l.aimAtDeclaration(profile.PlaceID(id), &f.root)
		}
	}
	l.eachSite(targets, l.aimAtSite)
	// What has no code is best shown at its function.
	l.eachSite(targets, func(s profile.Site, g *group) { l.aimAtDeclaration(s.At, g) })
	for i, c := range l.series.Contexts {
		if g := targets[i].group; g != nil {
			l.aimAtDeclaration(c.Function, g)
		}
	}
}

func (l *layer) eachSite(targets []target, visit func(profile.Site, *group)) {
	unplaced := func(s profile.Site, g *group) {
		if g != nil && l.Symbolized.Inputs[0].Places[s.At].Symbol == 0 {
			visit(s, g)
		}
	}
	for i, c := range l.series.Contexts {
		if c.Caller != profile.NoCaller {
			unplaced(c.Call, targets[c.Caller].group)
		}
		for _, count := range c.Counts {
			unplaced(count.Site, targets[i].group)
		}
	}
}

func (l *layer) aim(id profile.PlaceID, r *routine, instruction int, aim symbolized.FrameSelector) {
	if p := &l.Symbolized.Inputs[0]; p.Places[id].Symbol == 0 {
		p.Places[id], p.Selectors[id] = l.refOf(r).At(instruction), aim
	}
}

// aimWithin aims at the line that an instruction has in a frame, and reports whether it has one.
func (l *layer) aimWithin(id profile.PlaceID, f *frame, instruction int) bool {
	out, ok := f.routine.stepsOut(instruction, f)
	ok = ok && (out > 0 || f.routine.locations[instruction].Line != 0)
	if ok {
		l.aim(id, f.routine, instruction, symbolized.FrameSelector{Out: int32(out)})
	}
	return ok
}

func (l *layer) aimAtSite(s profile.Site, g *group) {
	at := l.siteOf(s)
	for _, m := range g.marksAt(at) {
		// A probe has no code. The next instruction of its frame, in its block, stands for it.
		r := m.frame.routine
		for i := m.at; i < len(r.code) && r.blocks[i] == m.block(); i++ {
			if l.aimWithin(s.At, m.frame, i) {
				return
			} else if l.probes == nil {
				break
			}
		}
	}
	for _, call := range g.inlinedAt(at) {
		if call.declared != nil && l.aimWithin(s.At, call.parent, call.sample) {
			return
		}
	}
}

func (l *layer) aimAtDeclaration(id profile.PlaceID, g *group) {
	for _, f := range g.frames {
		if f.declared != nil {
			out, _ := f.routine.stepsOut(f.sample, f)
			l.aim(id, f.routine, f.sample, symbolized.FrameSelector{Out: int32(out), Declaration: true})
			return
		}
	}
}
