package autofdo

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/profile"
)

// A group is the frames that a profile cannot tell apart, and their counts.
type group struct {
	frames  []*frame
	records map[site]*record
	calls   map[callKey]*group // by guid and site
	highest uint64             // of the records' counts
}

// A record is the count of one site of a group, summed over the contexts that lead there.
type record struct {
	instructions []siteInstruction
	count        uint64
	targets      []profile.Target
	partial      bool // count lacks some calls, which are nested contexts instead
}

// A target is where the counts of a context go.
type target struct {
	function *function // whose code it is
	group    *group    // nil if the function is unplaced, or nothing describes its code
}

// resolveContexts adds the counts of all contexts to the records of their groups.
func (res *resolver) resolveContexts() []target {
	targets := make([]target, len(res.series.Contexts))
	checked := 0
	for i := range res.series.Contexts {
		c := &res.series.Contexts[i]
		targets[i] = res.resolve(c, targets)
		if c.Repeated {
			continue
		}
		if c.Checksum != 0 && res.checksumFits(c, targets[i].group) {
			checked++
		}
		for _, count := range c.Counts {
			res.add(targets[i], count)
		}
	}
	res.markIdleParts()
	res.noteUncounted()
	res.Fit.Verified = checked > 0 && res.Fit.Refuted+res.Fit.Unnamed == 0
	return targets
}

func (res *resolver) siteOf(s profile.Site) site {
	if res.series.Basis == profile.Probes { // the copies of a probe add up
		return site{index: uint32(res.places[s.At].Offset)}
	}
	return site{uint32(res.places[s.At].Offset), s.Discriminator}
}

// resolve finds a context's code: the call that the binary has inlined into its caller, or else its function.
func (res *resolver) resolve(c *profile.Context, earlier []target) target {
	guid := guidOf(res.places[c.Function].Symbol)
	var caller target
	if c.Caller != profile.NoCaller {
		caller = earlier[c.Caller]
		if inlined := caller.group.call(res.siteOf(c.Call), guid); inlined != nil {
			return target{caller.function, inlined}
		}
		if caller.group == nil && !res.series.ContextSensitive {
			return caller
		}
	}
	f := res.function(guid)
	if f.unplaced != "" {
		return target{function: f}
	}
	extracted := len(f.routines) > 0 && f.routines[0].extracted
	if (caller.group != nil || extracted) && !res.series.ContextSensitive {
		res.refute(cmp.Or(caller.function, f)) // the profiled build inlined otherwise
		res.rearranged, f.stale = true, true
	}
	if !c.Repeated {
		f.enter(c)
	}
	if caller.group != nil {
		res.restoreCall(c, caller.group)
	}
	if len(f.root.frames) == 0 {
		return target{function: f}
	}
	return target{f, &f.root}
}

// enter adds a context's calls to the entry count of a function.
func (f *function) enter(c *profile.Context) {
	saturate.Grow(&f.entries, c.Entries)
	f.hasEntries, f.missingEntries = true, f.missingEntries || !c.HasEntries && len(c.Counts) > 0
}

// restoreCall makes up for the call that LLVM takes out of a caller's counts when it nests the callee there.
func (res *resolver) restoreCall(c *profile.Context, caller *group) {
	if c.HasEntries || len(c.Counts) == 0 || res.series.Contexts[c.Caller].Repeated {
		return
	}
	r := res.recordOf(caller, res.siteOf(c.Call))
	r.partial = true
	// A function's first line may run more often than it is entered. Its first probe does not.
	if first := c.Counts[0]; res.probes != nil && res.siteOf(first.Site).index == 1 {
		r.targets = append(r.targets, profile.Target{Function: c.Function, Count: first.Count})
	}
}

// call returns the group of the calls of a function that are inlined at a site, or nil.
func (g *group) call(at site, guid uint64) *group {
	if g == nil {
		return nil
	}
	key := callKey{guid: guid, site: at}
	if known, ok := g.calls[key]; ok {
		return known
	}
	frames := slices.DeleteFunc(g.inlinedAt(at), func(f *frame) bool { return f.guid != guid })
	if len(frames) == 0 {
		return nil
	}
	frames = discriminate(frames, at.discriminator, func(f *frame) uint32 { return f.site.discriminator })
	inlined := &group{frames: frames}
	for _, f := range frames {
		f.group = inlined
	}
	if g.calls == nil {
		g.calls = map[callKey]*group{}
	}
	g.calls[key] = inlined
	return inlined
}

func (g *group) inlinedAt(at site) (frames []*frame) {
	for _, f := range g.frames {
		frames = append(frames, f.inlinedAt(at.index)...)
	}
	return frames
}

func (g *group) instructionsAt(at site) (instructions []siteInstruction) {
	for _, f := range g.frames {
		instructions = append(instructions, f.instructionsAt(at.index)...)
	}
	return discriminate(instructions, at.discriminator, func(si siteInstruction) uint32 { return si.discriminator })
}

func (res *resolver) recordOf(g *group, at site) *record {
	r := g.records[at]
	if r == nil {
		if g.records == nil {
			g.records = map[site]*record{}
		}
		r = &record{instructions: g.instructionsAt(at)}
		g.records[at] = r
		res.records = append(res.records, r)
	}
	return r
}

func (res *resolver) add(t target, count profile.Count) {
	switch {
	case t.function.unplaced != "":
		if t.function.unplaced == symbolized.NoSymbol {
			res.Fit.Unnamed++
		}
		res.Symbolized.AddUnattributed(t.function.unplaced, count.Count)
		return
	case t.group == nil:
		res.Fit.Suspect++
		res.addWithoutLines(t.function, count.Count)
		return
	}
	at := res.siteOf(count.Site)
	if res.series.ContextSensitive {
		count = res.withoutInlinedCalls(count, t.group, at)
	}
	r := res.recordOf(t.group, at)
	saturate.Grow(&r.count, count.Count)
	res.listsZeros = res.listsZeros || count.Count == 0
	r.targets = append(r.targets, count.Targets...)
	t.group.highest = max(t.group.highest, r.count)

	res.checkCount(t, at, r, count)
}

// withoutInlinedCalls takes from a count the calls that LLVM infers, in a context-sensitive profile, for inlined code.
func (res *resolver) withoutInlinedCalls(count profile.Count, g *group, at site) profile.Count {
	count.Targets = slices.DeleteFunc(slices.Clone(count.Targets), func(t profile.Target) bool {
		inlined := g.call(at, guidOf(res.places[t.Function].Symbol)) != nil
		if inlined {
			count.Count = saturate.Sub(count.Count, t.Count)
		}
		return inlined
	})
	return count
}

// mayCall reports whether an instruction may be a call, or a tail call.
func mayCall(in indexer.Instruction) bool {
	return in.Kind == indexer.Call || in.Kind == indexer.Jump || in.Kind == indexer.ConditionalJump
}
