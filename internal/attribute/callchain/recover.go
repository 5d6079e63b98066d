package callchain

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute/unwind"
	"github.com/hotlens/hotlens/profile"
)

// maxTailCalls bounds the functions that one call is followed into. Real chains of tail calls and cold parts are short.
const maxTailCalls = 16

// A callSite is a call, and the function that makes it.
type callSite struct {
	function
	call
}

// recover finds the frame between a function without a frame and the next one in its chain.
// If main's call goes to scan, and the chain says that main called strlen, the frame is scan's call of strlen.
func (c *checker) recover(calleeID, callerID profile.PlaceID, outer call) link {
	callee, caller := c.frameAt(calleeID), c.frameAt(callerID)
	skipped := c.reachedBy(caller.binary, outer)
	isDirectCallee := slices.Contains(skipped, callee.function)
	if isDirectCallee && callee.kind != unwind.Frameless || len(skipped) == 0 && callee.kind == unwind.UnknownFrame {
		return link{}
	}
	var certain, possible []callSite
	for _, f := range skipped {
		for _, inner := range f.outline().calls {
			switch reached := c.reachedBy(f.binary, inner); {
			case slices.Contains(reached, callee.function), f.binary.isStubOf(inner.target, callee.function):
				certain = append(certain, callSite{f, inner})
			case len(reached) == 0, callee.binary != f.binary && reached[0].binary == callee.binary:
				possible = append(possible, callSite{f, inner}) // through a pointer, or through more of the callee's library
			}
		}
	}
	sites := certain
	if len(sites) == 0 && !isDirectCallee {
		sites = possible
	}
	somewhereIn := func(f function) profile.PlaceID {
		place := c.placeOf(f.binary, f.Start)
		place.Index = UnknownCall
		return c.add(place, callerID)
	}
	switch {
	case len(sites) == 1:
		return link{recovered, []profile.PlaceID{c.add(c.placeOf(sites[0].binary, sites[0].lastByte), callerID)}}
	case len(sites) == 0 && isDirectCallee:
		return link{}
	case len(sites) > 1 && sites[0].function == sites[len(sites)-1].function:
		return link{gap, []profile.PlaceID{somewhereIn(sites[0].function)}}
	}
	between := []profile.PlaceID{c.add(profile.Place{}, callerID)}
	if len(skipped) > 0 {
		between = append(between, somewhereIn(skipped[0]))
	}
	return link{gap, between}
}

// reachedBy returns the function that a call goes to, then those that it jumps on to. It returns none if the target is unknown.
func (c *checker) reachedBy(b *Binary, from call) []function {
	var reached []function
	add := func(b *Binary, target uint64) {
		if f := c.resolve(b, target); f.End != 0 && len(reached) < maxTailCalls && !slices.Contains(reached, f) {
			reached = append(reached, f)
		}
	}
	if from.target != 0 {
		add(b, from.target)
	}
	for i := 0; i < len(reached); i++ { //nolint:intrange // The loop adds to reached.
		for _, target := range reached[i].outline().exits {
			add(reached[i].binary, target)
		}
	}
	return reached
}

// resolve returns the function at an address, or for a PLT stub the one that the first binary with its name defines.
func (c *checker) resolve(b *Binary, address uint64) function {
	name, ok := b.stubName(address)
	if !ok {
		return b.functionAt(address)
	}
	for _, module := range c.inOrder {
		if s := c.binaries[module].exported(name); s != nil {
			return c.binaries[module].functionAt(uint64(s.Address))
		}
	}
	return function{}
}

func (c *checker) placeOf(b *Binary, address uint64) profile.Place {
	module := c.inOrder[slices.IndexFunc(c.inOrder, func(m profile.Module) bool { return c.binaries[m] == b })]
	for _, s := range b.code.Info().Segments {
		if at := uint64(indexer.Address(address) - s.Address); at < s.Size {
			return profile.Place{Kind: profile.FileOffset, Module: module, Offset: uint64(s.Offset) + at}
		}
	}
	return profile.Place{}
}
