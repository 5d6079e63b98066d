package profile

import (
	"strings"
	"time"

	"github.com/hotlens/hotlens/internal/base/addr"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/profile/internal/perfdata"
)

// A recording adds up perf's samples, from perf.data or from perf script. Its
// memory follows the distinct stacks and branches, not the samples.
type recording struct {
	*builder
	sums    []*eventSums
	byEvent map[string]*eventSums

	// Samples come in runs of one thread.
	lastTask   task
	lastLabels uint32
	tasks      map[task]uint32
}

// eventSums are the samples of one event, added up.
type eventSums struct {
	event       string // with its modifiers
	nanoseconds bool
	callChains  bool
	count, lost uint64 // of samples
	stacks      stackSet
	weights     []uint64 // parallel to stacks
	timeline    timeline

	executions     Series
	branches, runs map[placePair]int32 // indexes into executions
}

type placePair uint64

func pairOf(a, b PlaceID) placePair { return placePair(a)<<32 | placePair(b) }

// A spot is a run-time address and what it was found to be.
type spot struct {
	address addr.Runtime // 0 at an end of a branch that the hardware did not record
	mapping *perfdata.Mapping
	place   PlaceID
}

func newRecording(b *builder) *recording {
	return &recording{builder: b, byEvent: map[string]*eventSums{}, tasks: map[task]uint32{}, lastLabels: b.labelSet(nil)}
}

// labelsOf returns the index of a task's labels.
func (r *recording) labelsOf(t task) uint32 {
	if t != r.lastTask {
		t.process, t.thread = strings.Clone(t.process), strings.Clone(t.thread)
		id, ok := r.tasks[t]
		if !ok {
			id = r.labelSet(t.labels())
			r.tasks[t] = id
		}
		r.lastTask, r.lastLabels = t, id
	}
	return r.lastLabels
}

// sumsOf returns the sums of an event. A hybrid CPU records one event on each
// type of core, and those share them.
func (r *recording) sumsOf(event string) *eventSums {
	if _, rest, ok := strings.Cut(event, "/"); ok && strings.HasPrefix(rest, metricOf(event)) {
		name, modifiers, _ := strings.Cut(rest, "/")
		event = strings.TrimSuffix(name+":"+modifiers, ":")
	}
	t := r.byEvent[event]
	if t == nil {
		t = r.newSums(strings.Clone(event))
		r.byEvent[t.event] = t
	}
	return t
}

func (r *recording) newSums(event string) *eventSums {
	t := &eventSums{event: event, stacks: newStackSet(), timeline: newTimeline(), branches: map[placePair]int32{}, runs: map[placePair]int32{}}
	r.sums = append(r.sums, t)
	return t
}

// push adds a caller to a stack. Frames in the kernel and the like all look the same, so one does for many.
func (r *recording) push(stack []PlaceID, id PlaceID) []PlaceID {
	if n := len(stack); n > 0 && stack[n-1] == id && r.scopes[r.sites[id].scope].Kind <= JIT {
		return stack
	}
	return append(stack, id)
}

func (t *eventSums) addStack(stack []PlaceID, end StackEnd, labels uint32, at time.Duration, weight uint64) {
	i := t.stacks.add(stack, end)
	if i == len(t.weights) {
		t.weights = append(t.weights, 0)
	}
	saturate.Grow(&t.weights[i], weight)
	t.timeline.add(i, labels, at, weight)
	t.count++
}

// hopCounters says which of an event's records an entry of a branch stack adds to. Each is -1 for none.
type hopCounters struct{ branch, run int32 }

// counters finds the records of a branch, and of the code that ran from its
// target to next, the source of the following branch, which may be zero.
func (r *recording) counters(t *eventSums, from, to, next spot) hopCounters {
	c, s := hopCounters{-1, -1}, &t.executions
	if from.address != 0 || to.address != 0 {
		c.branch = indexOf(t.branches, pairOf(from.place, to.place), &s.Branches, Branch{From: from.place, To: to.place})
	}
	if r.straight(to, next) {
		c.run = indexOf(t.runs, pairOf(to.place, next.place), &s.Runs, Run{First: to.place, Last: next.place})
	}
	return c
}

// indexOf returns the index of the record with a key, and appends blank if there is none.
func indexOf[R any](index map[placePair]int32, key placePair, records *[]R, blank R) int32 {
	i, ok := index[key]
	if !ok {
		i = int32(len(*records))
		index[key] = i
		*records = append(*records, blank)
	}
	return i
}

func (t *eventSums) addHop(c hopCounters, mispredicted bool) {
	if c.branch >= 0 {
		b := &t.executions.Branches[c.branch]
		b.Count++
		if mispredicted {
			b.Mispredicted++
		}
	}
	if c.run >= 0 {
		t.executions.Runs[c.run].Count++
	}
}

// straight reports whether execution can have gone from first to last without a branch.
func (r *recording) straight(first, last spot) bool {
	return first.address != 0 && first.address <= last.address && first.mapping == last.mapping &&
		r.sites[first.place].scope == r.sites[last.place].scope
}

// flush turns the sums into series.
func (r *recording) flush() {
	r.flushExecutions()
	namesakes := map[string]int{}
	for _, t := range r.sums {
		if t.count > 0 {
			namesakes[metricOf(t.event)]++
		}
	}
	var lost uint64
	for _, t := range r.sums {
		s := t.series()
		if r.Elapsed > 0 {
			s.TimeSlice = t.timeline.slice
		}
		if namesakes[s.Metric] > 1 { // such as cycles:u and cycles:k
			s.Metric = t.event
		}
		r.Series = append(r.Series, s)
		saturate.Grow(&lost, t.lost)
	}
	if lost > 0 {
		r.warn("lost-samples", "Record at a lower frequency (-F), or with larger buffers (-m).",
			"perf lost %d of its samples, so some counts are too low", lost)
	}
}

// flushExecutions takes the branch stacks of one event, since each event skews them in its own way.
func (r *recording) flushExecutions() {
	var best *eventSums
	for _, t := range r.sums {
		if len(t.executions.Runs) > 0 && (best == nil || t.executions.SampleCount > best.executions.SampleCount) {
			best = t
		}
	}
	if best == nil {
		return
	}
	s := best.executions
	s.Metric, s.Basis, s.Unit = Executions, Branches, unitCount
	if best.event != "" {
		s.Event = metricOf(best.event)
	}
	r.Series = append(r.Series, &s)
}

func (t *eventSums) series() *Series {
	s := &Series{Metric: metricOf(t.event), Basis: Samples, Unit: unitCount, SampleCount: t.count, CallChains: t.callChains}
	t.stacks.fill(s, t.weights, t.timeline.observations)
	if t.nanoseconds {
		s.Unit = unitNanoseconds
	}
	var total uint64
	for _, weight := range t.weights {
		saturate.Grow(&total, weight)
	}
	if t.count > 0 { // a lost sample is taken to weigh as much as the average one
		s.Lost = saturate.Mul(t.lost, total/t.count)
	}
	return s
}

// placeIn places an address that lies in a mapping.
func placeIn(m *perfdata.Mapping, a addr.Runtime) Place {
	return mappedPlace(moduleOf(m), uint64(m.FileOffset(a)))
}

// inKernel holds for every 64-bit architecture that Linux gives the upper half of the addresses.
func inKernel(a addr.Runtime) bool { return a>>63 == 1 }

func (r *recording) noteMappings(p *perfdata.Processes) {
	for _, m := range p.Mappings {
		r.mapped(moduleOf(m), Mapping{uint64(m.Offset), m.Size})
		r.mappedFile(m)
	}
}
