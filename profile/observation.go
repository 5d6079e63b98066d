package profile

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hotlens/hotlens/internal/base/saturate"
)

// An Observation is the part of a Sample that has one set of labels and was taken in one slice of time.
type Observation struct {
	Sample uint32 // the index in Series.Samples
	Labels uint32 // the index in Profile.Labels
	Slice  uint32 // how many of Series.TimeSlice had passed since the first sample
	Count  uint32 // how many samples were taken; 0 if unknown
	Weight uint64
}

// A Label is something that the profiler knew of a sample, besides its stack.
type Label struct{ Key, Value string }

// The keys of the labels that say who was sampled.
const (
	LabelPID     = "pid"
	LabelTID     = "tid"
	LabelProcess = "process"
	LabelThread  = "thread"
)

// labelSet returns the index of a set of labels, which it adds if it is new. It sorts them.
func (b *builder) labelSet(labels []Label) uint32 {
	slices.SortFunc(labels, func(x, y Label) int {
		return cmp.Or(strings.Compare(x.Key, y.Key), strings.Compare(x.Value, y.Value))
	})
	key := b.labelKey[:0]
	for _, l := range labels {
		key = append(append(append(append(key, l.Key...), 0), l.Value...), 0)
	}
	b.labelKey = key
	id, ok := b.labelIDs[string(key)]
	if !ok {
		id = uint32(len(b.Labels))
		b.labelIDs[string(key)] = id
		b.Labels = append(b.Labels, slices.Clone(labels))
	}
	return id
}

// A task is a thread as perf names it. What perf did not record is zero.
type task struct {
	pid, tid        uint32
	process, thread string
}

func (t task) labels() []Label {
	number := func(n uint32) string {
		if n == 0 {
			return ""
		}
		return strconv.FormatUint(uint64(n), 10)
	}
	labels := []Label{
		{LabelPID, number(t.pid)}, {LabelTID, number(t.tid)},
		{LabelProcess, t.process}, {LabelThread, t.thread},
	}
	return slices.DeleteFunc(labels, func(l Label) bool { return l.Value == "" })
}

// A timeline gathers the observations of one event. Its slices widen as it
// fills, so that its size follows the distinct stacks and not the samples.
type timeline struct {
	observations []Observation
	latest       []latestObservation // by stack
	slice        time.Duration
	end          uint32 // the highest slice so far
	limit        int    // the number of observations at which to merge them
}

// A latestObservation repeats enough of a stack's last observation that another sample seldom has to look at it.
type latestObservation struct {
	number uint32 // 1 + its index; 0 if there is none
	slice  uint32
}

const (
	// finestSlice is about the interval between two samples at perf's usual rates.
	finestSlice = time.Millisecond
	// maxSlices lets a filter pick a hundredth of a long recording, or better.
	maxSlices = 1000
	// minMergeLimit observations take 6 MB, which is too little to give up precision for.
	minMergeLimit = 1 << 18
)

func newTimeline() timeline { return timeline{slice: finestSlice, limit: minMergeLimit} }

// expect makes room for the observations of n samples.
func (t *timeline) expect(n int) { t.observations = slices.Grow(t.observations, min(n, t.limit)) }

func (t *timeline) add(stack int, labels uint32, at time.Duration, weight uint64) {
	slice := uint32(min(max(at/t.slice, 0), math.MaxUint32))
	for stack >= len(t.latest) {
		t.latest = append(doubled(t.latest), latestObservation{})
	}
	if latest := t.latest[stack]; latest.number > 0 && latest.slice == slice {
		if o := &t.observations[latest.number-1]; o.Labels == labels {
			o.Count++
			saturate.Grow(&o.Weight, weight)
			return
		}
	}
	t.observations = append(doubled(t.observations), Observation{uint32(stack), labels, slice, 1, weight})
	t.latest[stack], t.end = latestObservation{uint32(len(t.observations)), slice}, max(t.end, slice)
	if len(t.observations) >= t.limit {
		t.merge()
	}
}

// merge widens the slices by powers of ten, which keeps round times on their bounds, and joins what then coincides.
func (t *timeline) merge() {
	factor := uint32(1)
	for t.end/factor >= maxSlices {
		factor *= 10
	}
	t.slice, t.end = t.slice*time.Duration(factor), t.end/factor
	index := make(map[[3]uint32]int, len(t.observations)/2)
	merged := t.observations[:0]
	for _, o := range t.observations {
		o.Slice /= factor
		key := [3]uint32{o.Sample, o.Labels, o.Slice}
		i, ok := index[key]
		if ok {
			merged[i].Count += o.Count
			saturate.Grow(&merged[i].Weight, o.Weight)
		} else {
			i, index[key] = len(merged), len(merged)
			merged = append(merged, o)
		}
		t.latest[o.Sample] = latestObservation{uint32(i + 1), o.Slice}
	}
	t.observations, t.limit = merged, max(2*len(merged), minMergeLimit)
}
