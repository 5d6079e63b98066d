package profile

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/hotlens/hotlens/internal/addr"
	"github.com/hotlens/hotlens/internal/saturate"
	"github.com/hotlens/hotlens/profile/internal/perfdata"
)

func detectPerfData(h *head) bool { return perfdata.HasMagic(h.data) }

const spotCacheBits = 14

type perfDataReader struct {
	*recording
	events []*tally // parallel to the file's
	stack  []PlaceID
	hops   []hop

	// Nearly every address has been seen a moment ago, and this spares it the search.
	cache *[1 << spotCacheBits]cachedSpot
}

type cachedSpot struct {
	spot
	space perfdata.Space
	valid bool
}

func readPerfData(in *input, b *builder) error {
	content := in.randomAccess()
	defer content.close()
	f, err := perfdata.Open(content)
	if err != nil {
		return perfDataError(err)
	}
	r := perfDataReader{recording: newRecording(b), cache: new([1 << spotCacheBits]cachedSpot)}
	r.addEvents(f.Events)
	if err := f.Samples(r.add); err != nil {
		return perfDataError(err)
	}
	if !slices.ContainsFunc(r.tallies, func(t *tally) bool { return t.count > 0 }) {
		return whyNoSamples(f)
	}
	r.noteMappings(f.Processes)
	r.warnOf(f)
	r.flush()
	return content.verify()
}

func (r *perfDataReader) addEvents(events []*perfdata.Event) {
	seen := map[string]int{}
	for _, e := range events {
		var t *tally
		if seen[e.Name]++; seen[e.Name] == 1 {
			t = r.tally(e.Name)
		} else { // adding it to its namesake would count everything twice
			t = r.newTally(fmt.Sprintf("%s#%d", e.Name, seen[e.Name]))
		}
		t.nanoseconds = e.Nanoseconds()
		saturate.Grow(&t.lost, e.Lost)
		r.events = append(r.events, t)
	}
}

func (r *perfDataReader) add(s *perfdata.Sample) {
	r.stack, r.hops = r.stack[:0], r.hops[:0]
	for _, f := range s.Stack {
		r.stack = r.push(r.stack, r.frame(s.Space, f))
	}
	for _, b := range s.Branches {
		r.hops = append(r.hops, hop{r.spot(s.Space, b.From), r.spot(s.Space, b.To), b.Mispredicted})
	}
	t := r.events[s.Event.Index]
	t.addStack(r.stack, s.Period)
	r.addHops(t, r.hops)
}

func (r *perfDataReader) frame(space perfdata.Space, f perfdata.Frame) PlaceID {
	switch f.Context {
	case perfdata.User:
		return r.spot(space, f.Address).place
	case perfdata.Kernel: // one address stands for all, and so stays in the cache
		return r.spot(perfdata.Space{}, math.MaxUint64).place
	}
	return r.spot(perfdata.Space{}, 0).place
}

func (r *perfDataReader) spot(space perfdata.Space, a addr.Runtime) spot {
	const goldenRatio = 0x9e3779b97f4a7c15
	c := &r.cache[a*goldenRatio>>(64-spotCacheBits)]
	if c.valid && c.address == a && c.space == space {
		return c.spot
	}
	var p Place
	m := space.Find(a)
	if m != nil {
		p = placeIn(m, a)
	} else if inKernel(a) {
		p.Kind = Kernel
	}
	*c = cachedSpot{spot{a, m, r.place(p)}, space, true}
	return c.spot
}

func (r *perfDataReader) warnOf(f *perfdata.File) {
	if f.Unfinished {
		r.warn("unfinished", "Let perf record finish; stop it with Ctrl-C, not with SIGKILL.",
			"perf has not finished the file, so it may lack samples and build IDs")
	} else if f.Stop != nil {
		r.warn("cut", cureCut, "%v; the samples before that are used", f.Stop)
	}
	if slices.ContainsFunc(f.Events, (*perfdata.Event).NeedsUnwinding) {
		r.warn("no-callers", "Give the output of perf script --show-mmap-events, or record with --call-graph fp.",
			"the stacks of --call-graph dwarf are not unwound, so callers are unknown")
	}
	if slices.ContainsFunc(f.Events, (*perfdata.Event).SomeBranches) {
		r.warn("filtered-branches", "Record with -j any,u.",
			"the branch stacks hold only some kinds of branch, so they give no execution counts")
	}
}

func whyNoSamples(f *perfdata.File) error {
	switch {
	case f.Stop != nil:
		return perfDataError(f.Stop)
	case f.HasTrace:
		return &Error{Reason: "it holds a hardware trace and no samples", Cure: "Make samples of it: perf inject --itrace=i100usl --strip."}
	case f.Unfinished:
		return &Error{Reason: "perf has not finished the file, and there are no samples yet", Cure: cureCut, Empty: true}
	}
	return &Error{Reason: "there are no samples", Cure: "Record a longer run, or at a higher frequency (-F).", Empty: true}
}

func perfDataError(err error) error {
	e, ok := errors.AsType[*perfdata.Error](err)
	if !ok {
		return err
	}
	cure := cureDamaged
	switch e.Fault {
	case perfdata.Cut:
		cure = cureCut
	case perfdata.Unsupported:
		cure = "Give the output of perf script --show-mmap-events instead."
	}
	return &Error{Offset: e.Offset, Reason: e.Reason, Cure: cure}
}
