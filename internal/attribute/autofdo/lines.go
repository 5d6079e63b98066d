package autofdo

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
)

// countLines gives the instructions their counts, in the line form.
//
// A record has the count of the most executed of its instructions, so it only
// bounds the others. But the instructions of a block run equally often: the
// lowest bound holds for them all, and a record within one block gives it exactly.
func (res *resolver) countLines() {
	bounds := make([][]uint64, len(res.records))
	for i, r := range res.records {
		r.instructions = slices.DeleteFunc(r.instructions, func(si siteInstruction) bool { return si.block().padding })
		bounds[i] = res.boundsOf(r)
		if !res.isUnreliable(r) {
			r.bound(bounds[i])
		}
	}
	for i, r := range res.records {
		if len(r.instructions) > 0 {
			r.spread(bounds[i], res.isUnreliable(r))
		}
	}
}

// isUnreliable reports whether the other records of a block should overrule this one.
// In a context-sensitive profile, LLVM moves and estimates the counts of calls.
func (res *resolver) isUnreliable(r *record) bool {
	return r.partial || res.series.ContextSensitive && len(r.targets) > 0
}

// boundsOf returns the most that each instruction of a record can have run.
// LLVM raises a record to the sum of its calls, of which a block may have several.
func (res *resolver) boundsOf(r *record) []uint64 {
	calls := map[*block]uint64{}
	for _, si := range r.instructions {
		if in := si.decoded(); len(r.targets) > 0 && in.Kind == indexer.Call {
			if callee := res.binary.Symbols.At(in.Target); callee != nil && res.calls(r, callee) {
				calls[si.block()]++
			}
		}
	}
	bounds := make([]uint64, len(r.instructions))
	for i, si := range r.instructions {
		if !r.partial {
			bounds[i] = r.count / max(calls[si.block()], 1)
		}
	}
	return bounds
}

func (r *record) bound(bounds []uint64) {
	alone := !slices.ContainsFunc(r.instructions, func(si siteInstruction) bool { return si.block() != r.instructions[0].block() })
	for i, si := range r.instructions {
		b := si.block()
		if !b.bounded || bounds[i] < b.upperBound {
			b.upperBound = bounds[i]
		}
		b.bounded, b.exact = true, b.exact || alone
	}
}

// spread counts the instructions of a record. The one with the highest bound gets the record's own count.
//
// A line's copies add up, while a record has only the largest. So any other
// copy is counted only where its count is certain.
func (r *record) spread(bounds []uint64, unreliable bool) {
	counts, best := make([]uint64, len(r.instructions)), 0
	for i, si := range r.instructions {
		counts[i] = bounds[i]
		if si.block().bounded {
			counts[i] = si.block().upperBound
		}
		if counts[i] > counts[best] || counts[i] == counts[best] && si.block().exact && !r.instructions[best].block().exact {
			best = i
		}
	}
	if !unreliable {
		counts[best] = bounds[best]
	}
	for i, si := range r.instructions {
		if top := r.instructions[best]; si.frame == top.frame || si.block() == top.block() || si.block().exact {
			count := &si.frame.routine.counts[si.at]
			*count = max(*count, counts[i])
		}
	}
}
