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
func (l *layer) countLines() {
	bounds := make([][]uint64, len(l.records))
	for i, r := range l.records {
		r.marks = slices.DeleteFunc(r.marks, func(m mark) bool { return m.block().padding })
		bounds[i] = l.boundsOf(r)
		if !l.doubts(r) {
			r.bound(bounds[i])
		}
	}
	for i, r := range l.records {
		if len(r.marks) > 0 {
			r.spread(bounds[i], l.doubts(r))
		}
	}
}

// doubts reports whether a record's block is a better witness than the record.
// In a context-sensitive profile, LLVM moves and estimates the counts of calls.
func (l *layer) doubts(r *record) bool {
	return r.partial || l.series.ContextSensitive && len(r.targets) > 0
}

// boundsOf returns the most that each instruction of a record can have run.
// LLVM raises a record to the sum of its calls, of which a block may have several.
func (l *layer) boundsOf(r *record) []uint64 {
	calls := map[*block]uint64{}
	for _, m := range r.marks {
		if in := m.instruction(); len(r.targets) > 0 && in.Kind == indexer.Call {
			if callee := l.binary.Symbols.At(in.Target); callee != nil && l.calls(r, callee) {
				calls[m.block()]++
			}
		}
	}
	bounds := make([]uint64, len(r.marks))
	for i, m := range r.marks {
		if !r.partial {
			bounds[i] = r.count / max(calls[m.block()], 1)
		}
	}
	return bounds
}

func (r *record) bound(bounds []uint64) {
	alone := !slices.ContainsFunc(r.marks, func(m mark) bool { return m.block() != r.marks[0].block() })
	for i, m := range r.marks {
		b := m.block()
		if !b.bounded || bounds[i] < b.level {
			b.level = bounds[i]
		}
		b.bounded, b.exact = true, b.exact || alone
	}
}

// spread counts the instructions of a record. The likeliest of them gets the record's own count.
//
// A line's copies add up, while a record has only the largest. So any other
// copy is counted only where its count is certain.
func (r *record) spread(bounds []uint64, doubtful bool) {
	levels, best := make([]uint64, len(r.marks)), 0
	for i, m := range r.marks {
		levels[i] = bounds[i]
		if m.block().bounded {
			levels[i] = m.block().level
		}
		if levels[i] > levels[best] || levels[i] == levels[best] && m.block().exact && !r.marks[best].block().exact {
			best = i
		}
	}
	if !doubtful {
		levels[best] = bounds[best]
	}
	for i, m := range r.marks {
		if top := r.marks[best]; m.frame == top.frame || m.block() == top.block() || m.block().exact {
			count := &m.frame.routine.counts[m.at]
			*count = max(*count, levels[i])
		}
	}
}
