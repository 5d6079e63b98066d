package autofdo

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/profile"
)

func (res *resolver) refute(f *function) {
	res.Fit.Refuted++
	f.refuted++
	f.stale = true
}

func (res *resolver) refuteCode(g *group) {
	for _, f := range g.frames {
		res.refute(f.routine.function)
	}
}

// checksumFits checks the control flow that a context was counted on. If it has
// changed, all code that shares blocks with it is stale.
func (res *resolver) checksumFits(c *profile.Context, g *group) bool {
	if g == nil {
		return false
	}
	d := res.descriptor(g.frames[0].guid)
	if d == nil || d.Ambiguous {
		return false
	}
	if d.Checksum != c.Checksum {
		res.refuteCode(g)
	}
	return d.Checksum == c.Checksum
}

// checkCount checks a count against the code of its record. A count with no code becomes unattributed.
func (res *resolver) checkCount(t target, at site, r *record, count profile.Count) {
	calls := func(si siteInstruction) bool { return mayCall(si.decoded()) }
	inlined, sensitive := len(t.group.inlinedAt(at)) > 0, res.series.ContextSensitive
	switch {
	case len(r.instructions) > 0 && (len(count.Targets) == 0 || slices.ContainsFunc(r.instructions, calls)):
		res.Fit.Confirmed++
		t.function.confirmed++
	case count.Count == 0 && len(count.Targets) > 0: // llvm-profgen files a call from outside the binary under any site
	case count.Count == 0 && res.probes != nil: // a probe behind a function's last instruction is not placed
	case sensitive && inlined: // llvm-profgen infers a count for an inlined call
	case sensitive && len(r.instructions) == 0 && (res.probes != nil || t.group.frames[0].sharesSite()):
		// llvm-profgen merges copies that kept different probes, and mixes up the calls on one line.
		res.Symbolized.AddUnattributed(symbolized.NoLine, count.Count)
	default:
		res.refuteCode(t.group)
		res.rearranged = res.rearranged || inlined
		if len(r.instructions) == 0 {
			res.Symbolized.AddUnattributed(symbolized.Mismatched, count.Count)
		}
	}
}

// noteUncounted looks for code that the profile has no count for. llvm-profgen
// lists all of a function that ran, so in a profile with zeros such code is new.
func (res *resolver) noteUncounted() {
	if res.series.ContextSensitive {
		return
	}
	for _, r := range res.routines {
		switch {
		case r.idle, !slices.ContainsFunc(r.frames, (*frame).hasUncounted):
		case res.listsZeros:
			res.refute(r.function)
		default:
			res.Fit.Suspect++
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
	return slices.ContainsFunc(f.instructions, func(si siteInstruction) bool { return !listed[si.index] && si.decoded().Kind == indexer.Plain })
}

// minConfirmed is how many matching probes vouch for a function in a changed binary.
// Nearly every function has the first two, so they match in any build.
const minConfirmed = 3

// distrustChanceMatches marks the functions that may match only by chance as stale, if most others
// do not match. Line offsets have no checksum, so in the line form that is every function.
func (res *resolver) distrustChanceMatches() {
	var checked, failing int
	for _, f := range res.functions {
		if f.confirmed+f.refuted > 0 {
			checked++
		}
		if f.refuted > 0 {
			failing++
		}
	}
	mostFail := failing*2 > checked
	for _, f := range res.functions {
		f.stale = f.stale || mostFail && (f.confirmed < minConfirmed || res.probes == nil)
	}
}
