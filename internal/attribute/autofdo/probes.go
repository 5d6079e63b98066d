package autofdo

import (
	"slices"

	"github.com/hotlens/hotlens/internal/base/order"
)

// A probeCount is a probe in a block, with its count in the profile.
type probeCount struct {
	probe
	count  uint64
	unique bool // the compiler made no copy of it, whose runs would be in count too
}

// countProbes gives each instruction the count of the probes in its machine basic block.
func (res *resolver) countProbes() {
	for _, r := range res.routines {
		if r.idle {
			continue
		}
		for probes := r.probes; len(probes) > 0; {
			b, n := r.blocks[probes[0].at], 1
			for n < len(probes) && r.blocks[probes[n].at] == b {
				n++
			}
			first := probes[0].at
			for first > 0 && r.blocks[first-1] == b {
				first--
			}
			counts := res.probeCounts(probes[:n])
			b.probed = len(counts) > 0
			for i := first; i < len(r.code) && r.blocks[i] == b && !b.padding; i++ {
				if res.rearranged {
					r.counts[i] = countInFrame(counts, i, r.owner(i))
				} else {
					r.counts[i] = countAt(counts, i)
				}
			}
			probes = probes[n:]
		}
		if !res.rearranged {
			res.countUnprobed(r)
		}
	}
}

// probeCounts returns the probes of a block that tell its count. Call probes are counted
// from other branch records, so they are used only if there is no block probe.
func (res *resolver) probeCounts(probes []probe) (counts []probeCount) {
	for _, p := range probes {
		if g := p.frame.group; g == nil && !res.rearranged { // a profile leaves out the calls that never ran
			counts = append(counts, probeCount{probe: p})
		} else if g != nil {
			if r := g.records[site{index: p.index}]; r != nil && !r.partial {
				counts = append(counts, probeCount{p, r.count, len(r.instructions) == 1})
			}
		}
	}
	counts = order.Prefer(counts, func(r probeCount) bool { return !r.call })
	return counts
}

// countAt returns the count of an instruction. The nearest unique probe decides, since a jump table
// may enter a block and a call may leave it. If all probes have copies, the lowest count is the closest.
func countAt(counts []probeCount, instruction int) uint64 {
	var found *probeCount
	for i := range counts {
		switch r := &counts[i]; {
		case found == nil, r.unique && (!found.unique || r.at <= instruction), !found.unique && r.count < found.count:
			found = r
		}
	}
	if found == nil {
		return 0
	}
	return found.count
}

// countInFrame replaces countAt where the profile may list some runs of an inlined call under
// the callee. Then only the probes of the instruction's frame and of its callers can be trusted.
func countInFrame(counts []probeCount, instruction int, f *frame) uint64 {
	if f == nil || f.group == nil {
		return 0
	}
	count, found := f.group.highest, false
	for ; f != nil; f = f.parent {
		if own := slices.DeleteFunc(slices.Clone(counts), func(r probeCount) bool { return r.frame != f }); len(own) > 0 {
			count, found = min(count, countAt(own, instruction)), true
		}
	}
	if !found {
		return min(count, countAt(counts, instruction))
	}
	return count
}
