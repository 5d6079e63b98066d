package heat

import (
	"slices"

	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// MinTimedSamples is how many samples a line needs before its time is divided among
// its executions. With so many, chance moves the result by about a fifth.
const MinTimedSamples = 30

// A Timing is what a sampled run and a counted run say of a line together. It assumes that both did the same work.
type Timing struct {
	Share      float64 // of the time: the line's own cost, or outside the user's code its self cost
	Executions uint64
	Each       float64 // the time of one execution, in Pairing.Unit; 0 if the samples are too few
	LowerBound bool    // callers or samples are missing, so Share and Each may be too low
}

// A Pairing is the other run that the timings of a heat's lines come from.
type Pairing struct {
	Profile string
	Unit    string // "nanoseconds" or "cycles"
}

// TimeUnit returns what a heat measures time in, or "" if it is not of sampled time.
func (h *Heat) TimeUnit() string {
	switch m := h.Metric; {
	case m.Basis != symbolized.Samples || h.Samples == 0:
		return ""
	case m.Unit == "nanoseconds" && (m.IsCPUTime() || m.Name == "wall"):
		return m.Unit
	case m.IsCPUTime() && m.Name == "cycles":
		return m.Name
	}
	return ""
}

// IsExact reports whether a heat has the true executions of the binary that ran.
func (h *Heat) IsExact() bool {
	return h.Metric.Basis == symbolized.Counted && h.Metric.Method != symbolized.Coverage
}

// CanPair reports whether one of two heats is of sampled time, and the other of exact counts.
func CanPair(a, b *Heat) bool {
	return a.TimeUnit() != "" && b.IsExact() || b.TimeUnit() != "" && a.IsExact()
}

// PairedWith returns h with a Timing on each line that both heats know for sure.
// They must pass CanPair, and be of one build. profile is the other's.
func (h *Heat) PairedWith(other *Heat, profile string) *Heat {
	timed, counted := h, other
	if h.IsExact() {
		timed, counted = other, h
	}
	paired := *h
	paired.Pairing, paired.Files = &Pairing{profile, timed.TimeUnit()}, make(map[string]*File, len(h.Files))
	for path, f := range h.Files {
		paired.Files[path] = f
		times, counts := timed.Files[path], counted.Files[path]
		if times == nil || counts == nil || times.Source == nil || counts.Source == nil || times.Source.String() != counts.Source.String() {
			continue
		}
		f = new(*f)
		paired.Files[path], f.Lines = f, slices.Clone(f.Lines)
		for i, l := range f.Lines {
			if timing := timed.timing(times, times.Line(l.Line), counts.Line(l.Line)); timing != nil {
				f.Lines[i] = new(*l)
				f.Lines[i].Timing = timing
			}
		}
	}
	return &paired
}

func (h *Heat) timing(f *File, timed, counted *Line) *Timing {
	if timed == nil || counted == nil || counted.Count == 0 || timed.Stale || timed.Shared || counted.Stale || counted.Shared || counted.Partial {
		return nil
	}
	kind := Self
	if f.IsOwn {
		kind = Own
	}
	cost := kind.OfLine(timed)
	lostSamples := h.Share(h.Unattributed[symbolized.Lost]) >= missingShare
	t := &Timing{Share: h.Share(cost), Executions: counted.Count, LowerBound: h.IsLowerBound(kind) || lostSamples}
	if t.Share*float64(h.Samples) >= MinTimedSamples {
		t.Each = float64(cost) / float64(counted.Count)
	}
	return t
}

// CurrentTiming returns the line's Timing, or nil if it has none or has changed since.
func (l *Line) CurrentTiming() *Timing {
	if l == nil || l.Stale || l.Gone {
		return nil
	}
	return l.Timing
}
