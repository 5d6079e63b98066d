package heat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// A Cost is a way to charge weight to lines and functions.
type Cost string

// The costs.
const (
	Self      Cost = "self"      // the weight of its own instructions
	Own       Cost = "own"       // that of the samples whose innermost frame in the user's code is there
	Inclusive Cost = "inclusive" // that of the samples that have it anywhere on their stack
)

// ParseCost reads a cost's name. "" stands for the default.
func ParseCost(name string) (Cost, error) {
	cost := Cost(strings.ToLower(name))
	if !slices.Contains([]Cost{"", Self, Own, Inclusive}, cost) {
		return "", fmt.Errorf("%q is no cost: want own, self or inclusive", name)
	}
	return cost, nil
}

// A Part is some weight, and the function that it is in or under. Without a Symbol it has a Reason.
type Part struct {
	Symbol string // mangled
	Module string // the path of the binary; "" for inlined code, or if unknown
	Reason symbolized.Reason
	Weight uint64
}

// IncompleteStack is the Reason of weight that is on none of the user's lines because callers are missing.
const IncompleteStack symbolized.Reason = "stacks-incomplete"

// Stacks says how far a profile's callers can be trusted. Stacks that do not tell how they ended are in neither sum.
type Stacks struct {
	Complete, Incomplete uint64
	Absent               bool // the profile is of samples, and has no callers at all
	// Orphaned is the weight that has no frame in the user's code, and might with its missing callers.
	Orphaned uint64
}

// A Thread is one thread under one name.
type Thread struct {
	Name, Process string
	PID, TID      int // 0 if not recorded
	Weight        uint64
}

// WithCost returns the same heat, ranked by another cost. "" chooses the default,
// which is Own if the profile has any of the user's code. Executions have no inclusive cost.
func (h *Heat) WithCost(cost Cost) *Heat {
	if cost == "" || cost == Inclusive && h.Metric.Basis != symbolized.Samples {
		cost = Self
		if h.HasOwn() {
			cost = Own
		}
	}
	other := *h
	other.Cost = cost
	return &other
}

// OtherFunctions is the Reason of the part in which NotOwnSummary sums up the light functions.
const OtherFunctions symbolized.Reason = "other-functions"

// NotOwnSummary returns NotOwnBy with only its heaviest functions by name. Without stacks, it has every function of every library.
func (h *Heat) NotOwnSummary() (parts []Part) {
	const maxFunctions = 100
	others := Part{Reason: OtherFunctions}
	for i, part := range h.NotOwnBy {
		if i < maxFunctions || part.Symbol == "" {
			parts = append(parts, part)
		} else {
			saturate.Grow(&others.Weight, part.Weight)
		}
	}
	if others.Weight > 0 {
		parts = append(parts, others)
		slices.SortStableFunc(parts, func(a, b Part) int { return cmp.Compare(b.Weight, a.Weight) })
	}
	return parts
}

// HasOwn reports whether any weight is on the user's lines.
func (h *Heat) HasOwn() bool { return h.NotOwn < h.Total }

// OfLine returns a line's cost of this kind.
func (c Cost) OfLine(l *Line) uint64 { return c.pick(l.Weight, l.Own, l.Inclusive) }

// OfFunction returns a function's cost of this kind.
func (c Cost) OfFunction(f *Function) uint64 { return c.pick(f.Weight, f.Own, f.Inclusive) }

func (c Cost) pick(self, own, inclusive uint64) uint64 {
	switch c {
	case Own:
		return own
	case Inclusive:
		return max(inclusive, self)
	}
	return self
}

// LineCost returns a line's cost of the kind in force.
func (h *Heat) LineCost(l *Line) uint64 { return h.Cost.OfLine(l) }

// FunctionCost returns a function's cost of the kind in force.
func (h *Heat) FunctionCost(f *Function) uint64 { return h.Cost.OfFunction(f) }

// missingShare is how much weight may lack callers unremarked. It can then move no share
// by as much as a point, and nearly every recording has a few such samples from its start-up.
const missingShare = 0.01

// IsLowerBound reports whether missing callers may make the costs of a kind too low.
func (h *Heat) IsLowerBound(cost Cost) bool {
	switch cost {
	case Own:
		return h.Share(h.Stacks.Orphaned) >= missingShare
	case Inclusive:
		return h.Stacks.Absent || h.Share(h.Stacks.Incomplete) >= missingShare
	}
	return false
}

// LacksCallers reports whether missing callers are worth a warning. A profile
// that was recorded without any deserves one only if that hides some own cost.
func (h *Heat) LacksCallers() bool {
	return h.IsLowerBound(Own) || !h.Stacks.Absent && h.IsLowerBound(Inclusive)
}

// RankedLines returns the lines that have any of the cost in force, costliest first. A limit of 0 or less means all.
func (h *Heat) RankedLines(limit int) []*Line {
	var lines []*Line
	for _, f := range h.Files {
		for _, list := range [][]*Line{f.Lines, f.Uncounted} {
			for _, l := range list {
				if h.LineCost(l) > 0 {
					lines = append(lines, l)
				}
			}
		}
	}
	slices.SortFunc(lines, func(a, b *Line) int {
		if x, y := h.LineCost(a), h.LineCost(b); x != y {
			return cmp.Compare(y, x)
		}
		return comparePositions(a.Position, b.Position)
	})
	if limit > 0 && limit < len(lines) {
		return lines[:limit]
	}
	return lines
}

// RankedFunctions returns the functions that have any of the cost in force, costliest first. Inlined
// ones are among them, except by self cost, where the functions that they were inlined into have their weight.
func (h *Heat) RankedFunctions() []*Function {
	functions := slices.Clone(h.Functions)
	if h.Cost == Own || h.Cost == Inclusive {
		functions = append(functions, h.InlinedFunctions...)
	}
	functions = slices.DeleteFunc(functions, func(f *Function) bool { return h.FunctionCost(f) == 0 })
	slices.SortStableFunc(functions, func(a, b *Function) int { return cmp.Compare(h.FunctionCost(b), h.FunctionCost(a)) })
	return functions
}
