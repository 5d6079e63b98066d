package symbolized

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/hotlens/hotlens/internal/base/saturate"
)

// A Filter picks samples. The zero value picks all, and each field that is set narrows that.
type Filter struct {
	Thread   string // its name or ID
	Process  string // likewise
	Labels   []Label
	Focus    string        // a function or FILE:LINE that is on the stack
	From, To time.Duration // since the first sample; a To of 0 is the end
}

// IsZero reports whether the filter picks all samples.
func (f Filter) IsZero() bool { return f.String() == "" }

// String describes the filter to the user, such as "thread worker, time 1s to 2s".
func (f Filter) String() string {
	var parts []string
	add := func(name, value string) {
		if value != "" {
			parts = append(parts, name+" "+value)
		}
	}
	add("thread", f.Thread)
	add("process", f.Process)
	for _, l := range f.Labels {
		add("label", l.Key+"="+l.Value)
	}
	add("focus", f.Focus)
	if f.To > 0 {
		add("time", fmt.Sprintf("%v to %v", f.From, f.To))
	} else if f.From > 0 {
		add("time", fmt.Sprintf("from %v", f.From))
	}
	return strings.Join(parts, ", ")
}

// Where returns the profile of the samples that a filter picks. It shares all but the counts with p.
// Only sampled profiles have anything to pick by.
func (p *Profile) Where(f Filter) *Profile {
	if f.IsZero() {
		return p
	}
	if p.Metric.Basis != Samples {
		none := &Profile{Metric: p.Metric}
		for _, in := range p.Inputs { // without their places, which are in symbols that it does not have
			none.Inputs = append(none.Inputs, Input{Path: in.Path, Elapsed: in.Elapsed, TimeSlice: in.TimeSlice})
		}
		return none
	}
	if len(p.Labels) == 0 {
		p = p.withSamples()
	}
	// What a sample's labels and input say is worked out once for each set of labels.
	type window struct{ first, end uint64 }
	windows := make([]window, len(p.Labels))
	for i, labels := range p.Labels {
		if f.matches(labels) {
			windows[i].first, windows[i].end = f.slices(p.Inputs[labels.Input].TimeSlice)
		}
	}
	focused := p.focusedStacks(f.Focus)
	kept := p.Keep(func(s Sample) bool {
		w := windows[s.Labels]
		return uint64(s.Slice) >= w.first && uint64(s.Slice) < w.end && (focused == nil || focused[s.Stack])
	})
	kept.Inputs = slices.Clone(p.Inputs)
	for i := range kept.Inputs {
		elapsed := &kept.Inputs[i].Elapsed
		*elapsed = max(min(*elapsed, cmp.Or(f.To, *elapsed))-f.From, 0)
	}
	return kept
}

// withSamples gives a profile that has no labels one sample for each stack.
func (p *Profile) withSamples() *Profile {
	with := *p
	with.Stacks, with.Labels = nil, []Labels{{}}
	for stack := range p.AllStacks() {
		stack.Frames = slices.Clone(stack.Frames)
		with.Samples = append(with.Samples, Sample{Stack: uint32(len(with.Stacks)), Weight: stack.Weight})
		with.Stacks = append(with.Stacks, stack)
	}
	return &with
}

func (f Filter) matches(l Labels) bool {
	// Linux keeps only so many bytes of a thread's name.
	const maxThreadName = 15
	is := func(wanted, nameKey, idKey string) bool {
		name := l.Get(nameKey)
		return wanted == "" || wanted == name || wanted == l.Get(idKey) || len(name) == maxThreadName && strings.HasPrefix(wanted, name)
	}
	return is(f.Thread, LabelThread, LabelTID) && is(f.Process, LabelProcess, LabelPID) &&
		!slices.ContainsFunc(f.Labels, func(wanted Label) bool { return !slices.Contains(l.List, wanted) })
}

// slices returns the range of the slices of time that start within the filter's.
func (f Filter) slices(width time.Duration) (first, end uint64) {
	after := func(t time.Duration) uint64 { return (uint64(t) + uint64(width) - 1) / uint64(width) }
	switch {
	case f.From == 0 && f.To == 0:
		return 0, math.MaxUint64
	case width == 0:
		return 0, 0
	case f.To == 0:
		return after(f.From), math.MaxUint64
	}
	return after(f.From), after(f.To)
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
	var picked []uint32 // indexes are cheaper to copy than samples, as the list grows
	for i, s := range p.Samples {
		if keep(s) {
			picked = append(picked, uint32(i))
		}
	}
	kept.Samples = slices.Grow(kept.Samples, len(picked))
	for _, i := range picked {
		s := p.Samples[i]
		kept.Samples = append(kept.Samples, s)
		kept.SampleCount += uint64(s.Count)
		saturate.Grow(&kept.Stacks[s.Stack].Weight, s.Weight)
	}
	for _, s := range kept.Stacks {
		kept.charge(s.Frames[0], s.Weight)
	}
	return &kept
}
