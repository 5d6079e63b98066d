package attribute

import (
	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute/bolt"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// Fragments returns the symbols of the output that BOLT made of a function of the input,
// the main one first, or nil if it left the function as it was.
func (b *Build) Fragments(f *indexer.Symbol) []*indexer.Symbol { return b.bolt.Fragments(f) }

// IsCold reports whether an address of the binary that ran is in one of BOLT's cold fragments.
func (b *Build) IsCold(address indexer.Address) bool { return b.bolt.IsCold(bolt.Address(address)) }

// tracedOutput returns the counts of the code that BOLT made of f.
func (c *counter) tracedOutput(f *function) *symbolized.Output {
	output := &symbolized.Output{}
	for _, fragment := range f.binding.Build.Fragments(f.symbol) {
		t := c.traces[fragment]
		if t == nil {
			continue
		}
		for i, count := range t.counts {
			if count > 0 {
				output.Counts = append(output.Counts, symbolized.OutputCount{Address: t.code.Code[i].Address, Count: count, Taken: t.ends[i]})
			}
		}
	}
	return output
}

// addOutput adds the function's output to its totals, which have one only if every recording gave one.
func (f *function) addOutput() {
	if f.isNew && f.output != nil {
		f.totals.Output = &symbolized.Output{}
	}
	if f.output == nil {
		f.totals.Output = nil
	} else if f.totals.Output != nil {
		f.totals.Output.Add(f.output.Counts)
	}
}

type outputKey struct {
	symbol int32
	site   symbolized.Site
	ran    bolt.Address
}

// addOutputSite is addSite for a sample in code that BOLT wrote. Each address there has a site of its own.
func (a *addition) addOutputSite(ref symbolized.Ref, site symbolized.Site, ran bolt.Address) symbolized.Ref {
	key := outputKey{ref.Symbol, site, ran}
	i, ok := a.outputSites[key]
	if !ok {
		totals := a.Symbolized.Symbol(ref)
		if totals.Output == nil {
			totals.Output = &symbolized.Output{Addresses: map[int32]indexer.Address{}}
		}
		i = len(totals.Sites)
		totals.Sites = append(totals.Sites, site)
		a.outputSites[key], totals.Output.Addresses[int32(i)] = i, indexer.Address(ran)
	}
	return ref.At(i)
}
