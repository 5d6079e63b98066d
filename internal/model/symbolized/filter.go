package symbolized

import (
	"slices"

	"github.com/hotlens/hotlens/internal/base/saturate"
)

// A Filter picks samples. The zero value picks all, and each field that is set narrows that.
type Filter struct {
	Thread string // its name or ID
}

// Where returns the profile of the samples that a filter picks. It shares all but the counts with p.
func (p *Profile) Where(f Filter) *Profile {
	if f == (Filter{}) {
		return p
	}
	picked := make([]bool, len(p.Labels))
	for i, l := range p.Labels {
		picked[i] = l.Get(LabelThread) == f.Thread || l.Get(LabelTID) == f.Thread
	}
	return p.Keep(func(s Sample) bool { return picked[s.Labels] })
}

// Keep returns the profile of the samples for which keep is true. Weight that
// is in no sample, such as that of the lost ones, is left out.
func (p *Profile) Keep(keep func(Sample) bool) *Profile {
	kept := *p
	kept.SampleCount, kept.Samples, kept.Unattributed, kept.Accesses = 0, nil, nil, nil
	kept.Symbols, kept.Stacks = slices.Clone(p.Symbols), slices.Clone(p.Stacks)
	for i, symbol := range p.Symbols {
		symbol = new(*symbol)
		symbol.Sites, symbol.Unplaced = slices.Clone(symbol.Sites), 0
		for j := range symbol.Sites {
			symbol.Sites[j].Count = 0
		}
		kept.Symbols[i] = symbol
	}
	for i := range kept.Stacks {
		kept.Stacks[i].Weight = 0
	}
	for _, s := range p.Samples {
		if keep(s) {
			kept.Samples = append(kept.Samples, s)
			kept.SampleCount += uint64(s.Count)
			saturate.Grow(&kept.Stacks[s.Stack].Weight, s.Weight)
		}
	}
	for _, s := range kept.Stacks {
		kept.charge(s.Frames[0], s.Weight)
	}
	return &kept
}
