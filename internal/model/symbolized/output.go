package symbolized

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/saturate"
)

// An Output is what a profile says of the code that BOLT made of a symbol. Sites are in BOLT's input, and
// cannot tell apart the copies of a block, or count the jumps that BOLT added.
type Output struct {
	Counts    []OutputCount             // for executions: the instructions that ran, ascending
	Addresses map[int32]indexer.Address // for samples: where each site was sampled
}

// An OutputCount is how often an instruction of a BOLT output ran, and how often it branched.
type OutputCount struct {
	Address      indexer.Address
	Count, Taken uint64
}

// Add adds the counts of one recording.
func (o *Output) Add(counts []OutputCount) {
	all := slices.Concat(o.Counts, counts)
	slices.SortFunc(all, func(a, b OutputCount) int { return cmp.Compare(a.Address, b.Address) })
	o.Counts = all[:0]
	for _, c := range all {
		if last := len(o.Counts) - 1; last >= 0 && o.Counts[last].Address == c.Address {
			saturate.Grow(&o.Counts[last].Count, c.Count)
			saturate.Grow(&o.Counts[last].Taken, c.Taken)
		} else {
			o.Counts = append(o.Counts, c)
		}
	}
}
