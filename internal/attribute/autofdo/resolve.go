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
	marks   []mark
	count   uint64
	targets []profile.Target
	partial bool // count lacks some calls, which are nested contexts instead
}

// A target is where the counts of a context go.
type target struct {
	function *function // whose code it is
	group    *group    // nil if the function is lost, or nothing describes its code
}

// resolveContexts adds the counts of all contexts to the records of their groups.
func (l *layer) resolveContexts() []target {
	targets := make([]target, len(l.series.Contexts))
	checked := 0
	for i := range l.series.Contexts {
		c := &l.series.Contexts[i]
		targets[i] = l.resolve(c, targets)
		if c.Repeated {
			continue
		}
		if c.Checksum != 0 && l.checksumFits(c, targets[i].group) {
			checked++
		}
		for _, count := range c.Counts {
			l.add(targets[i], count)
		}
	}
	l.noteUncounted()
	l.Fit.Verified = checked > 0 && l.Fit.Refuted+l.Fit.Unnamed == 0
	return targets
}

func (l *layer) siteOf(s profile.Site) site {
	if l.series.Basis == profile.Probes { // the copies of a probe add up
		return site{index: uint32(l.places[s.At].Offset)}
	}
	return site{uint32(l.places[s.At].Offset), s.Discriminator}
}

// resolve finds a context's code: the call that the binary has inlined into its caller, or else its function.
func (l *layer) resolve(c *profile.Context, earlier []target) target {
	guid := guidOf(l.places[c.Function].Symbol)
	var caller target
	if c.Caller != profile.NoCaller {
		caller = earlier[c.Caller]
		if inlined := caller.group.call(l.siteOf(c.Call), guid); inlined != nil {
			return target{caller.function, inlined}
		}
		if caller.group == nil && !l.series.ContextSensitive {
			return caller
		}
	}
	f := l.function(guid)
	if f.lost != "" {
		return target{function: f}
	}
	borrowed := len(f.routines) > 0 && f.routines[0].borrowed
	if (caller.group != nil || borrowed) && !l.series.ContextSensitive {
		l.refute(cmp.Or(caller.function, f)) // the profiled build inlined otherwise
		l.rearranged, f.stale = true, true
	}
	if !c.Repeated {
		f.enter(c)
	}
	if caller.group != nil {
		l.restoreCall(c, caller.group)
	}
	if len(f.root.frames) == 0 {
		return target{function: f}
	}
	return target{f, &f.root}
}

// enter counts the calls of a function that a context stands for.
func (f *function) enter(c *profile.Context) {
	saturate.Grow(&f.entries, c.Entries)
	f.hasEntries, f.headless = true, f.headless || !c.HasEntries && len(c.Counts) > 0
}

// restoreCall makes up for the call that LLVM takes out of a caller's counts when it nests the callee there.
func (l *layer) restoreCall(c *profile.Context, caller *group) {
	if c.HasEntries || len(c.Counts) == 0 || l.series.Contexts[c.Caller].Repeated {
		return
	}
	r := l.recordOf(caller, l.siteOf(c.Call))
	r.partial = true
	// A function's first line may run more often than it is entered. Its first probe does not.
	if first := c.Counts[0]; l.probes != nil && l.siteOf(first.Site).index == 1 {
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

func (g *group) marksAt(at site) (marks []mark) {
	for _, f := range g.frames {
		marks = append(marks, f.marksAt(at.index)...)
	}
	return discriminate(marks, at.discriminator, func(m mark) uint32 { return m.discriminator })
}

func (l *layer) recordOf(g *group, at site) *record {
	r := g.records[at]
	if r == nil {
		if g.records == nil {
			g.records = map[site]*record{}
		}
		r = &record{marks: g.marksAt(at)}
		g.records[at] = r
		l.records = append(l.records, r)
	}
	return r
}

func (l *layer) add(t target, count profile.Count) {
	switch {
	case t.function.lost != "":
		if t.function.lost == symbolized.NoSymbol {
			l.Fit.Unnamed++
		}
		l.Symbolized.AddUnattributed(t.function.lost, count.Count)
		return
	case t.group == nil:
		l.Fit.Suspect++
		l.addUndescribed(t.function, count.Count)
		return
	}
	at := l.siteOf(count.Site)
	if l.series.ContextSensitive {
		count = l.withoutInlinedCalls(count, t.group, at)
	}
	r := l.recordOf(t.group, at)
	saturate.Grow(&r.count, count.Count)
	l.listsZeros = l.listsZeros || count.Count == 0
	r.targets = append(r.targets, count.Targets...)
	t.group.highest = max(t.group.highest, r.count)

	l.judge(t, at, r, count)
}

// withoutInlinedCalls takes from a count the calls that LLVM infers, in a context-sensitive profile, for inlined code.
func (l *layer) withoutInlinedCalls(count profile.Count, g *group, at site) profile.Count {
	count.Targets = slices.DeleteFunc(slices.Clone(count.Targets), func(t profile.Target) bool {
		inlined := g.call(at, guidOf(l.places[t.Function].Symbol)) != nil
		if inlined {
			count.Count = saturate.Sub(count.Count, t.Count)
		}
		return inlined
	})
	return count
}

// transfers reports whether an instruction may be a call, or a tail call.
func transfers(in indexer.Instruction) bool {
	return in.Kind == indexer.Call || in.Kind == indexer.Jump || in.Kind == indexer.ConditionalJump
}
