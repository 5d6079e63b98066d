package heat

import (
	"cmp"
	"slices"
	"time"

	"github.com/hotlens/hotlens/internal/base/order"
)

// A Comparison is what a heat's baseline says of the profile as a whole.
type Comparison struct {
	Runs, BaseRuns int           // how many profiles each side is the sum of
	BaseElapsed    time.Duration // the baseline's Elapsed
	Total          Change
	Deleted        Changes // of the baseline's lines that are no longer in the source

	// CommonFactor is the factor by which nearly all the costly lines changed alike, or 0 if they did not.
	CommonFactor float64
	// Benchmark says that both sides are of a Go benchmark, and TimedBenchmark that they seem to have run other numbers of iterations.
	Benchmark, TimedBenchmark bool
}

// A Base is what the baseline says of a line or function, and how it compares. Its weights are sums over the baseline's runs.
type Base struct {
	Count                  uint64 // a line's count, or a function's entries
	Weight, Own, Inclusive uint64
	Changes                Changes
}

// Changes has the change of each cost.
type Changes struct{ Self, Own, Inclusive Change }

// Of returns the change of one cost.
func (c *Changes) Of(cost Cost) *Change {
	switch cost {
	case Own:
		return &c.Own
	case Inclusive:
		return &c.Inclusive
	}
	return &c.Self
}

// A Change compares one cost of a line or function with the baseline's. That of a function
// is about the function in the source, with its closures and the copies that were inlined.
type Change struct {
	Before, After uint64 // the mean of a run
	Trend         Trend
	Unsure        bool // it is more than noise, but need not be the code's doing, so Trend is Same
	NeedsRuns     bool // it is Unsure only because there are too few runs to tell it from a change of the machine's speed
	Repeat        bool // another function, which this one is part of, has the same change
}

// A Trend is the direction of a change from the baseline.
type Trend string

// The trends.
const (
	Better Trend = "better"
	Worse  Trend = "worse"
	Same   Trend = "same" // equal, or within noise
)

// IsReal reports whether the change is better or worse.
func (c Change) IsReal() bool { return c.Trend == Better || c.Trend == Worse }

// Size returns the difference, in either direction.
func (c Change) Size() uint64 { return max(c.Before, c.After) - min(c.Before, c.After) }

// Change returns the change of the cost in force. It is zero for a nil base.
func (h *Heat) Change(base *Base) Change {
	if base == nil {
		return Change{}
	}
	return *base.Changes.Of(h.Cost)
}

// BaseCost returns the baseline's cost of the kind in force.
func (h *Heat) BaseCost(base *Base) uint64 { return h.Cost.pick(base.Weight, base.Own, base.Inclusive) }

// BaseShare returns the baseline's cost as a fraction of the baseline's total.
func (h *Heat) BaseShare(base *Base) float64 {
	return float64(h.BaseCost(base)) / float64(max(h.BaseTotal, 1))
}

// PerRun returns the mean of a run, given a sum over the profiles.
func (h *Heat) PerRun(sum uint64) uint64 { return Mean(sum, h.Comparison.Runs) }

// PerBaseRun is PerRun for the baseline.
func (h *Heat) PerBaseRun(sum uint64) uint64 { return Mean(sum, h.Comparison.BaseRuns) }

// Mean divides a sum among some runs. It rounds up, so that only nothing gives 0.
func Mean(sum uint64, runs int) uint64 {
	n := uint64(max(runs, 1))
	return sum/n + min(sum%n, 1)
}

// ChangedLines returns the lines that are better or worse by the cost in force, and then the unsure ones, each with the largest change first.
func (h *Heat) ChangedLines() []*Line {
	var lines []*Line
	for _, f := range h.Files {
		lines = append(append(lines, f.Lines...), f.Uncounted...)
	}
	return ranked(h, lines, func(l *Line) (*Base, Position) { return l.Base, l.Position })
}

// ChangedFunctions is ChangedLines for functions. It has each function of the source once.
func (h *Heat) ChangedFunctions() []*Function {
	functions := slices.Clone(h.Functions)
	if h.Cost == Own || h.Cost == Inclusive {
		functions = append(functions, h.InlinedFunctions...)
	}
	return ranked(h, functions, func(f *Function) (*Base, Position) { return f.Base, f.Position })
}

func ranked[T any](h *Heat, items []T, parts func(T) (*Base, Position)) []T {
	items = slices.DeleteFunc(items, func(item T) bool {
		base, _ := parts(item)
		c := h.Change(base)
		return c.Repeat || !c.IsReal() && !c.Unsure
	})
	slices.SortStableFunc(items, func(a, b T) int {
		baseA, atA := parts(a)
		baseB, atB := parts(b)
		x, y := h.Change(baseA), h.Change(baseB)
		return cmp.Or(order.TrueFirst(x.IsReal(), y.IsReal()), cmp.Compare(y.Size(), x.Size()), comparePositions(atA, atB))
	})
	return items
}
