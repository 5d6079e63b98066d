package autofdo

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/profile"
)

func (l *layer) refute(f *function) {
	l.Fit.Refuted++
	f.refuted++
	f.stale = true
}

func (l *layer) refuteCode(g *group) {
	for _, f := range g.frames {
		l.refute(f.routine.function)
	}
}

// checksumFits checks the control flow that a context was counted on. If it has
// changed, all code that shares blocks with it is stale.
func (l *layer) checksumFits(c *profile.Context, g *group) bool {
	if g == nil {
		return false
	}
	d := l.descriptor(g.frames[0].guid)
	if d == nil || d.Ambiguous {
		return false
	}
	if d.Checksum != c.Checksum {
		l.refuteCode(g)
	}
	return d.Checksum == c.Checksum
}

// judge checks a count against the code of its record, and accounts for it if there is none.
func (l *layer) judge(t target, at site, r *record, count profile.Count) {
	calls := func(m mark) bool { return transfers(m.instruction()) }
	inlined, sensitive := len(t.group.inlinedAt(at)) > 0, l.series.ContextSensitive
	switch {
	case len(r.marks) > 0 && (len(count.Targets) == 0 || slices.ContainsFunc(r.marks, calls)):
		l.Fit.Confirmed++
		t.function.confirmed++
	case count.Count == 0 && len(count.Targets) > 0: // llvm-profgen files a call from outside the binary under any site
	case count.Count == 0 && l.probes != nil: // a probe behind a function's last instruction is not placed
	case sensitive && inlined: // it infers a count for an inlined call
	case sensitive && len(r.marks) == 0 && (l.probes != nil || t.group.frames[0].sharesSite()):
		// It merges copies that kept different probes, and mixes up the calls on one line.
		l.Symbolized.AddUnattributed(symbolized.NoLine, count.Count)
	default:
		l.refuteCode(t.group)
		l.rearranged = l.rearranged || inlined
		if len(r.marks) == 0 {
			l.Symbolized.AddUnattributed(symbolized.Mismatched, count.Count)
		}
	}
}

// noteUncounted looks for code that the profile has no count for. llvm-profgen
// lists all of a function that ran, so in a profile with zeros such code is new.
func (l *layer) noteUncounted() {
	if l.series.ContextSensitive {
		return
	}
	for _, r := range l.routines {
		switch {
		case !slices.ContainsFunc(r.frames, (*frame).hasUncounted):
		case l.listsZeros:
			l.refute(r.function)
		default:
			l.Fit.Suspect++
		}
	}
}

func (f *frame) hasUncounted() bool {
	if f.group == nil || f.group.highest == 0 {
		return false
	}
	listed := make(map[uint32]bool, len(f.group.records))
	for at := range f.group.records {
		listed[at.index] = true
	}
	// BOLT adds and removes jumps and padding.
	return slices.ContainsFunc(f.marks, func(m mark) bool { return !listed[m.index] && m.instruction().Kind == indexer.Plain })
}

// distrustChanceFits makes the small functions stale as well if much of the profile is. They fit any build.
func (l *layer) distrustChanceFits() {
	var checked, failing int
	for _, f := range l.functions {
		if f.confirmed+f.refuted > 0 {
			checked++
		}
		if f.refuted > 0 {
			failing++
		}
	}
	const small = 3
	for _, f := range l.functions {
		f.stale = f.stale || failing*2 > checked && (f.confirmed < small || l.probes == nil)
	}
}
