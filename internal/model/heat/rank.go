package heat

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/internal/base/saturate"
)

// HottestLines returns the heaviest lines that weigh anything, heaviest first.
// A limit of 0 or less means all of them.
func (h *Heat) HottestLines(limit int) []*Line {
	var lines []*Line
	for _, f := range h.Files {
		for _, l := range f.Lines {
			if l.Weight > 0 {
				lines = append(lines, l)
			}
		}
	}
	slices.SortFunc(lines, func(a, b *Line) int {
		if a.Weight != b.Weight {
			return cmp.Compare(b.Weight, a.Weight)
		}
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
	})
	if limit > 0 && limit < len(lines) {
		return lines[:limit]
	}
	return lines
}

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
	const minShare = 0.001
	var functions []*Function
	for _, fn := range h.Functions {
		if h.Share(fn.ColdWeight) >= minShare {
			functions = append(functions, fn)
		}
	}
	slices.SortStableFunc(functions, func(a, b *Function) int { return cmp.Compare(b.ColdWeight, a.ColdWeight) })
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
