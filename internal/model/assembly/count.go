package assembly

import (
	"cmp"
	"slices"
	"sort"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// A counter puts the counts of one symbol on the instructions that ran.
type counter struct {
	profile   *symbolized.Profile
	ref       symbolized.Ref
	symbol    *symbolized.SymbolCounts
	list      []Instruction
	rewritten bool // by BOLT

	byAddress []*Instruction
	byOrigin  map[indexer.Address][]*Instruction // without what BOLT may have added
}

func newCounter(p *symbolized.Profile, index int, list []Instruction, rewritten bool) *counter {
	c := &counter{
		profile: p, ref: symbolized.Ref{Symbol: int32(index + 1)}, symbol: p.Symbols[index], list: list, rewritten: rewritten,
		byOrigin: map[indexer.Address][]*Instruction{},
	}
	for i := range list {
		in := &list[i]
		c.byAddress = append(c.byAddress, in)
		if mayBeAdded := rewritten && (in.Kind == indexer.Nop || in.Kind == indexer.Jump && in.Direct); !mayBeAdded {
			c.byOrigin[in.origin] = append(c.byOrigin[in.origin], in)
		}
	}
	slices.SortFunc(c.byAddress, func(a, b *Instruction) int { return cmp.Compare(a.Address, b.Address) })
	return c
}

func (c *counter) translated() bool { return c.rewritten && c.symbol.Output == nil }

func (c *counter) count() {
	switch {
	case c.profile.Metric.Basis == symbolized.Samples:
		c.countSamples()
	case c.rewritten && c.symbol.Output != nil:
		c.countOutput()
	default:
		c.countSites()
	}
}

// at returns the instruction that holds an address, or nil.
func (c *counter) at(address indexer.Address) *Instruction {
	after := sort.Search(len(c.byAddress), func(i int) bool { return c.byAddress[i].Address > uint64(address) })
	if after == 0 || uint64(address)-c.byAddress[after-1].Address >= uint64(c.byAddress[after-1].Size) {
		return nil
	}
	return c.byAddress[after-1]
}

// ofSite returns the one instruction that a site is in, or nil.
func (c *counter) ofSite(site int) *Instruction {
	if c.symbol.Sites[site].UnknownCall {
		return nil
	}
	if !c.rewritten {
		return c.at(c.symbol.Address(site))
	}
	if output := c.symbol.Output; output != nil {
		if address, ok := output.Addresses[int32(site)]; ok {
			return c.at(address)
		}
	}
	if copies := c.byOrigin[c.symbol.Address(site)]; len(copies) == 1 {
		return copies[0]
	}
	return nil
}

func (c *counter) countSamples() {
	for i, site := range c.symbol.Sites {
		if in := c.ofSite(i); in != nil {
			saturate.Grow(&in.Count, site.Count)
		}
	}
	var calls []*Instruction
	for _, stack := range c.profile.Stacks {
		calls = calls[:0]
		for _, caller := range stack.Frames[1:] {
			if caller.Symbol != c.ref.Symbol {
				continue
			}
			if in := c.ofSite(int(caller.Site)); in != nil && in.Kind == indexer.Call && !slices.Contains(calls, in) { // recursion counts once
				calls = append(calls, in)
				saturate.Grow(&in.Inclusive, stack.Weight)
			}
		}
	}
}

// countOutput takes the counts that were recorded in the code that BOLT wrote.
func (c *counter) countOutput() {
	for _, count := range c.symbol.Output.Counts {
		if in := c.at(count.Address); in != nil {
			in.Count = count.Count
			if in.Kind == indexer.ConditionalJump && len(c.symbol.Jumps) > 0 {
				in.Taken, in.HasTaken = count.Taken, true
			}
		}
	}
	for i, site := range c.symbol.Sites {
		if in := c.ofSite(i); in != nil {
			in.Never = site.Never && in.Count == 0
		}
	}
}

// countSites gives each instruction the count of its site. In BOLT's output, those that it added or copied have none.
func (c *counter) countSites() {
	for i := range c.list {
		c.list[i].Unknown = true
	}
	for i, site := range c.symbol.Sites {
		if in := c.ofSite(i); in != nil && !c.symbol.Uncounted {
			in.Count, in.Never, in.Unknown = site.Count, site.Never, false
		}
	}
	if c.rewritten { // BOLT turns conditions around
		return
	}
	for _, jump := range c.symbol.Jumps {
		in := c.ofSite(int(jump.Site))
		if in == nil || in.Kind != indexer.ConditionalJump || in.Count == 0 {
			continue
		}
		var taken, all uint64
		for _, edge := range jump.Edges {
			if saturate.Grow(&all, edge.Count); edge.Taken {
				saturate.Grow(&taken, edge.Count)
			}
		}
		// The edges of sampled branches need not add up to the count, so it is their ratio that holds.
		if in.Taken, in.HasTaken = taken, all > 0; all > 0 && all != in.Count {
			in.Taken = uint64(float64(taken) / float64(all) * float64(in.Count))
		}
	}
}
