package symbolized

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/saturate"
)

// A Stack is where the program was, Frames[0], and the calls that led there.
// Its weight is in the Count of that site as well, or else unattributed.
type Stack struct {
	Frames []Ref
	Weight uint64 // the sum of its samples'
	End    StackEnd
}

// A StackEnd says whether a stack reaches the start of its thread.
type StackEnd uint8

// The ways that a stack can end.
const (
	EndUnknown StackEnd = iota // the profile does not tell, or has no callers at all
	EndComplete
	EndIncomplete // its outer callers are missing
)

// A Sample is the part of a stack's weight that has one set of labels and lies in one slice of time.
type Sample struct {
	Stack  uint32 // the index in Profile.Stacks
	Labels uint32 // the index in Profile.Labels
	Slice  uint32 // how many of its input's TimeSlice had passed
	Count  uint32 // how many samples the profiler took; 0 if unknown
	Weight uint64
}

// Labels are what the profiler knew of some samples, besides their stacks.
type Labels struct {
	Input int // the index in Profile.Inputs
	List  []Label
}

// A Label is a pprof label, or says who was sampled.
type Label struct{ Key, Value string }

// The keys of the labels that say who was sampled.
const (
	LabelPID     = "pid"
	LabelTID     = "tid"
	LabelProcess = "process"
	LabelThread  = "thread"
)

// Get returns the first value of a key, or "".
func (l Labels) Get(key string) string {
	for _, label := range l.List {
		if label.Key == key {
			return label.Value
		}
	}
	return ""
}

// An Unresolved is a frame that is in no known symbol.
type Unresolved struct {
	Module string // its path as the profile has it; "" if it is in no file
	Symbol string // if the profile names one
	Offset uint64 // from the symbol, or else in the module
	Reason Reason
}

// AddUnresolved adds a frame and returns a Ref to it.
func (p *Profile) AddUnresolved(u Unresolved) Ref {
	p.Unresolved = append(p.Unresolved, u)
	return Ref{Site: int32(len(p.Unresolved))}
}

// UnresolvedAt returns what is known of a Ref that names no site.
func (p *Profile) UnresolvedAt(r Ref) Unresolved {
	if r.Site == 0 {
		return Unresolved{Reason: Outside}
	}
	return p.Unresolved[r.Site-1]
}

// AddStack adds a stack, and its weight to the place where it was sampled. It returns its index.
func (p *Profile) AddStack(s Stack) int {
	p.charge(s.Frames[0], s.Weight)
	p.Stacks = append(p.Stacks, s)
	return len(p.Stacks) - 1
}

func (p *Profile) charge(r Ref, weight uint64) {
	if symbol := p.Symbol(r); symbol != nil {
		saturate.Grow(&symbol.Sites[r.Site].Count, weight)
	} else {
		p.AddUnattributed(p.UnresolvedAt(r).Reason, weight)
	}
}

// AllStacks yields each stack that has a weight, and then, as a stack of one
// frame, each site's count that is in no stack. It reuses the frames of those.
func (p *Profile) AllStacks() iter.Seq[Stack] {
	return func(yield func(Stack) bool) {
		stacked := make([][]uint64, len(p.Symbols))
		for _, s := range p.Stacks {
			if s.Weight == 0 {
				continue
			}
			if leaf := s.Frames[0]; leaf.Symbol != 0 {
				if stacked[leaf.Symbol-1] == nil {
					stacked[leaf.Symbol-1] = make([]uint64, len(p.Symbol(leaf).Sites))
				}
				saturate.Grow(&stacked[leaf.Symbol-1][leaf.Site], s.Weight)
			}
			if !yield(s) {
				return
			}
		}
		frames := make([]Ref, 1)
		for i, symbol := range p.Symbols {
			for j, site := range symbol.Sites {
				rest := site.Count
				if stacked[i] != nil {
					rest = saturate.Sub(rest, stacked[i][j])
				}
				frames[0] = Ref{int32(i + 1), int32(j)}
				if rest > 0 && !yield(Stack{Frames: frames, Weight: rest}) {
					return
				}
			}
		}
	}
}

// Total returns the weight of all that the profile counts.
func (p *Profile) Total() (total uint64) {
	for _, symbol := range p.Symbols {
		saturate.Grow(&total, symbol.Weight())
	}
	for _, weight := range p.Unattributed {
		saturate.Grow(&total, weight)
	}
	return total
}

// HasCallers reports whether the profile was recorded with call stacks.
func (p *Profile) HasCallers() bool {
	return slices.ContainsFunc(p.Stacks, func(s Stack) bool { return len(s.Frames) > 1 || s.End != EndUnknown })
}

// LabelValues returns the values that the samples have for a key, heaviest first.
func (p *Profile) LabelValues(key string) []string {
	weights := map[string]uint64{}
	bySet := make([]uint64, len(p.Labels))
	for _, s := range p.Samples {
		saturate.Grow(&bySet[s.Labels], s.Weight)
	}
	for i, labels := range p.Labels {
		if value := labels.Get(key); value != "" && bySet[i] > 0 {
			weights[value] = saturate.Add(weights[value], bySet[i])
		}
	}
	return slices.SortedFunc(maps.Keys(weights), func(a, b string) int { return cmp.Or(cmp.Compare(weights[b], weights[a]), strings.Compare(a, b)) })
}
