package heat

import (
	"maps"
	"math"
	"slices"
)

const (
	// minRemarkShare is the share from which code is hot enough for the compiler's remarks. Mending less would not show in a measurement.
	minRemarkShare = 0.005
	// minRemarkSamples matters in a short recording, where a stray sample or two would have that share.
	minRemarkSamples = 4
)

// A Remark is what the compiler did to a line's code, or failed to do. Text from the program stands between backticks.
type Remark struct {
	Pass    string // the compiler's name for what decided
	Message string
	Cure    string // a sentence; may be ""
	Passed  bool

	// A remark on a loop stands on the loop's first line and on its hottest. A view that has both lines needs only one.
	OnFirst, OnHottest bool // it is also on that other line
}

// MeritsRemarks reports whether code of some weight is hot enough for remarks.
func (h *Heat) MeritsRemarks(weight uint64) bool {
	share := h.Share(weight)
	return share >= minRemarkShare && (h.Samples == 0 || math.Round(share*float64(h.Samples)) >= minRemarkSamples)
}

// IsHot reports whether a line, which may be nil, is hot enough for remarks by any of its costs.
func (h *Heat) IsHot(l *Line) bool {
	return l != nil && h.MeritsRemarks(max(l.Weight, l.Own, l.Inclusive))
}

// LineAt returns the line at a position, also if it has a cost but no count, or nil.
func (h *Heat) LineAt(at Position) *Line {
	f := h.Files[at.Path]
	if f == nil {
		return nil
	} else if i := slices.IndexFunc(f.Uncounted, func(l *Line) bool { return l.Line == at.Line }); i >= 0 {
		return f.Uncounted[i]
	}
	return f.Line(at.Line)
}

// WithRemarks returns the same heat with remarks on those of the lines that are hot in it.
func (h *Heat) WithRemarks(remarks map[Position][]Remark) *Heat {
	other := *h
	other.Files = maps.Clone(h.Files)
	for at, list := range remarks {
		l := h.LineAt(at)
		if !h.IsHot(l) {
			continue
		}
		f := other.Files[at.Path]
		if f == h.Files[at.Path] {
			f = new(*f)
			other.Files[at.Path], f.Lines, f.Uncounted = f, slices.Clone(f.Lines), slices.Clone(f.Uncounted)
		}
		for _, lines := range [][]*Line{f.Lines, f.Uncounted} {
			if i := slices.Index(lines, l); i >= 0 {
				lines[i] = new(*l)
				lines[i].Remarks = list
			}
		}
	}
	return &other
}

// CurrentRemarks returns the remarks of a line, which may be nil, unless it has changed since.
func (l *Line) CurrentRemarks() []Remark {
	if l == nil || l.Stale || l.Gone {
		return nil
	}
	return l.Remarks
}
