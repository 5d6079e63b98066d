package heat

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/internal/base/saturate"
)

// Level grades a weight by its share, from 0 (too little to tint) to 5. The
// steps are fixed so that a colour means the same in every file and profile.
func (h *Heat) Level(weight uint64) int {
	share, level := h.Share(weight), 0
	for _, step := range [...]float64{0.0001, 0.001, 0.005, 0.015, 0.05} {
		if share >= step {
			level++
		}
	}
	return level
}

// ColdButHot returns the functions whose cold fragments hold at least a
// thousandth of the total, the heaviest fragments first.
func (h *Heat) ColdButHot() []*Function {
	return h.heaviestBy(0.001, func(f *Function) uint64 { return f.ColdWeight })
}

// UnoptimizedButHot returns the functions that BOLT left as they were and that hold at least a hundredth of
// the total, the heaviest first. Less than that is normal: the training run sampled no code that seldom runs.
func (h *Heat) UnoptimizedButHot() []*Function {
	return h.heaviestBy(0.01, func(f *Function) uint64 { return f.UnoptimizedWeight })
}

func (h *Heat) heaviestBy(minShare float64, weight func(*Function) uint64) (functions []*Function) {
	for _, fn := range h.Functions {
		if h.Share(weight(fn)) >= minShare {
			functions = append(functions, fn)
		}
	}
	slices.SortStableFunc(functions, func(a, b *Function) int { return cmp.Compare(weight(b), weight(a)) })
	return functions
}

// StaleWeight returns the weight of the stale lines.
func (h *Heat) StaleWeight() uint64 {
	var weight uint64
	for _, f := range h.Files {
		for _, l := range f.Lines {
			if l.Stale {
				saturate.Grow(&weight, l.Weight)
			}
		}
	}
	return weight
}

// StaleCost is StaleWeight, except that by own cost a stale line has the library code that it calls.
func (h *Heat) StaleCost() uint64 {
	if h.Cost != Own {
		return h.StaleWeight()
	}
	var cost uint64
	for _, f := range h.Files {
		for _, l := range slices.Concat(f.Lines, f.Uncounted) {
			if l.Stale {
				saturate.Grow(&cost, l.Own)
			}
		}
	}
	return cost
}
