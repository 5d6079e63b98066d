package profile

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/addr"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/profile/internal/perfdata"
)

func detectPerfData(h *head) bool { return perfdata.HasMagic(h.data) }

const (
	placeCacheBits = 14
	maxCachedHops  = 1 << 18
)

type perfDataReader struct {
	*recording
	events   []*eventSums // parallel to the file's
	stack    []PlaceID
	unwinder *captureUnwinder

	// Nearly every address and branch has been seen before. These spare it the
	// search, and the last two stay small however many processes there are.
	starts map[*perfdata.Mapping]site
	places *[1 << placeCacheBits]cachedPlace
	hops   map[rawHop]hopCounters
}

type cachedPlace struct {
	space   perfdata.Space
	address addr.Runtime
	place   PlaceID
	valid   bool
}

type rawHop struct {
	sums           *eventSums
	space          perfdata.Space
	from, to, next addr.Runtime
}

func readPerfData(in *input, b *builder) error {
	content := in.randomAccess()
	defer content.close()
	f, err := perfdata.Open(content)
	if err != nil {
		return perfDataError(err)
	}
	r := perfDataReader{
		recording: newRecording(b),
		starts:    map[*perfdata.Mapping]site{},
		places:    new([1 << placeCacheBits]cachedPlace),
		unwinder:  newCaptureUnwinder(b, f),
		hops:      map[rawHop]hopCounters{},
	}
	r.Elapsed = f.Elapsed
	r.addEvents(f.Events)
	r.noteMappings(f.Processes)
	if err := f.Samples(r.add); err != nil {
		return perfDataError(err)
	}
	if !slices.ContainsFunc(r.sums, func(t *eventSums) bool { return t.count > 0 }) {
		return whyNoSamples(f)
	}
	r.warnOf(f)
	r.flush()
	return content.verify()
}

func (r *perfDataReader) addEvents(events []*perfdata.Event) {
	seen := map[string]int{}
	for _, e := range events {
		var t *eventSums
		seen[e.Name]++
		if seen[e.Name] == 1 {
			t = r.sumsOf(e.Name)
		} else { // adding it to its namesake would count everything twice
			t = r.newSums(fmt.Sprintf("%s#%d", e.Name, seen[e.Name]))
		}
		t.nanoseconds, t.callChains = e.Nanoseconds(), e.HasCallChains()
		t.timeline.expect(e.TimedSamples)
		saturate.Grow(&t.lost, e.Lost)
		r.events = append(r.events, t)
	}
}

func (r *perfDataReader) add(s *perfdata.Sample) {
	end := EndUnknown
	if s.CallersLost {
		end = EndIncomplete
	} else if s.Event.NeedsUnwinding() && !s.Event.HasCallChains() && r.options.Unwind != nil {
		end = r.unwinder.unwind(s)
	}
	r.stack = r.stack[:0]
	for _, f := range s.Stack {
		r.stack = r.push(r.stack, r.frame(s.Space, f))
	}
	t := r.events[s.Event.Index]
	who := task{s.Thread.PID, s.Thread.TID, s.Thread.Process, s.Thread.Name}
	t.addStack(r.stack, end, r.labelsOf(who), s.Time, s.Period)
	if len(s.Branches) > 0 {
		r.addBranches(t, s)
	}
}

func (r *perfDataReader) addBranches(t *eventSums, s *perfdata.Sample) {
	t.executions.SampleCount++
	if len(r.hops) > maxCachedHops {
		clear(r.hops)
	}
	h := rawHop{sums: t, space: s.Space}
	for _, b := range s.Branches {
		h.from, h.to, h.next = b.From, b.To, h.from
		c, ok := r.hops[h]
		if !ok {
			from, to, next := r.spot(h.space, h.from), r.spot(h.space, h.to), spot{}
			if h.next != 0 {
				next = r.spot(h.space, h.next)
			}
			c = r.counters(t, from, to, next)
			r.hops[h] = c
		}
		t.addHop(c, b.Mispredicted)
	}
}

func (r *perfDataReader) frame(space perfdata.Space, f perfdata.Frame) PlaceID {
	switch f.Context { // one address stands for all that look the same
	case perfdata.Kernel:
		space, f.Address = perfdata.Space{}, math.MaxUint64
	case perfdata.Guest:
		space, f.Address = perfdata.Space{}, 0
	}
	c := &r.places[f.Address*goldenRatio>>(64-placeCacheBits)]
	if !c.valid || c.address != f.Address || c.space != space {
		*c = cachedPlace{space, f.Address, r.spot(space, f.Address).place, true}
	}
	return c.place
}

func (r *perfDataReader) spot(space perfdata.Space, a addr.Runtime) spot {
	m := space.Find(a)
	switch {
	case m == nil && inKernel(a):
		return spot{a, nil, r.place(Place{Kind: Kernel})}
	case m == nil:
		return spot{a, nil, r.place(Place{})}
	}
	s, ok := r.starts[m]
	if !ok {
		s = r.site(placeIn(m, m.Start))
		r.starts[m] = s
	}
	if r.scopes[s.scope].Kind == FileOffset {
		s.offset += uint64(a - m.Start)
	}
	return spot{a, m, r.at(s)}
}

func (r *perfDataReader) warnOf(f *perfdata.File) {
	if f.Unfinished {
		r.warn("unfinished", "Let perf record finish; stop it with Ctrl-C, not with SIGKILL.",
			"perf has not finished the file, so it may lack samples and build IDs")
	} else if f.Stop != nil {
		r.warn("cut", cureCut, "%v; the samples before that are used", f.Stop)
	}
	if f.BadFeature != nil {
		r.warn("damaged-header", "Use the file as perf record wrote it, before perf inject or a copy damaged it.", "%v; the samples are used without them", f.BadFeature)
	}
	if len(f.UnknownRecords) > 0 {
		r.warn("unknown-records", cureNewerPerf, "%s; any samples in them are left out", unknownRecords(f))
	}
	if slices.ContainsFunc(f.Events, (*perfdata.Event).NeedsUnwinding) && r.options.Unwind == nil {
		r.warn("no-callers", "Give the output of perf script --no-inline --show-mmap-events, or record with --call-graph fp.",
			"the stacks of --call-graph dwarf are not unwound, so callers are unknown")
	}
	if slices.ContainsFunc(f.Events, (*perfdata.Event).SomeBranches) {
		r.warn("filtered-branches", "Record with -j any,u.",
			"the branch stacks hold only some kinds of branch, so they give no execution counts")
	}
}

const cureNewerPerf = "Give the output of perf script --show-mmap-events, from the perf that recorded it."

func unknownRecords(f *perfdata.File) string {
	return "it has records of an unknown type: " + strings.Trim(fmt.Sprint(f.UnknownRecords), "[]")
}

func whyNoSamples(f *perfdata.File) error {
	switch {
	case f.Stop != nil:
		return perfDataError(f.Stop)
	case len(f.UnknownRecords) > 0:
		return &Error{Reason: unknownRecords(f) + "; the others hold no samples", Cure: cureNewerPerf}
	case f.HasTrace:
		return &Error{Reason: "it holds a hardware trace and no samples", Cure: "Make samples of it: perf inject --itrace=i100usl --strip."}
	case f.Unfinished:
		return &Error{Reason: "perf has not finished the file, and there are no samples yet", Cure: cureCut, Empty: true, Unfinished: true}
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
