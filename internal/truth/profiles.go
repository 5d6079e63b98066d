package truth

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
)

const (
	stackDepth = 32 // branches in a sample
	pageSize   = 0x1000
	// elsewhere is a run-time address in no mapping of the binary.
	elsewhere = 0x7f0000001000
)

// Preaggregated returns every taken branch (B) and straight run (F), as `perf2bolt --pa` reads them.
func (t *Trace) Preaggregated() []byte {
	branches, runs := map[span]uint64{}, map[span]uint64{}
	for i, b := range t.branches {
		branches[b]++
		if b.to != outside && i+1 < len(t.branches) {
			runs[span{b.to, t.branches[i+1].from}]++
		}
	}
	place := func(address uint64) string {
		if address == outside {
			return "X:0"
		}
		return fmt.Sprintf("%x", address)
	}
	var text []byte
	for _, b := range sortedSpans(branches) {
		text = fmt.Appendf(text, "B %s %s %d 0\n", place(b.from), place(b.to), branches[b])
	}
	for _, r := range sortedSpans(runs) {
		text = fmt.Appendf(text, "F %x %x %d\n", r.from, r.to, runs[r])
	}
	return text
}

func sortedSpans(counts map[span]uint64) []span {
	return slices.SortedFunc(maps.Keys(counts), func(a, b span) int {
		return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to))
	})
}

// BranchStacks returns the branches as `perf script -F ip,brstack --show-mmap-events` prints them.
// Samples overlap by one branch, so each straight run is seen once, and one branch in 31 twice.
func (t *Trace) BranchStacks() []byte {
	var text bytes.Buffer
	for _, s := range t.segments {
		start := (s.Vaddr + t.bias) &^ (pageSize - 1)
		end := (s.Vaddr + s.Memsz + t.bias + pageSize - 1) &^ (pageSize - 1)
		fmt.Fprintf(&text, "PERF_RECORD_MMAP2 1/1: [%#x(%#x) @ %#x 00:00 0 0]: r-xp %s\n", start, end-start, s.Off&^(pageSize-1), t.binary)
	}
	running := func(address uint64) uint64 {
		if address == outside {
			return elsewhere
		}
		return address + t.bias
	}
	for first := 0; first < len(t.branches)-1; first += stackDepth - 1 {
		stack := t.branches[first:min(first+stackDepth, len(t.branches))]
		fmt.Fprintf(&text, "%16x", running(stack[len(stack)-1].to))
		gap := " "
		for _, b := range slices.Backward(stack) {
			fmt.Fprintf(&text, "%s%#x/%#x/P/-/-/0", gap, running(b.from), running(b.to))
			gap = "  "
		}
		text.WriteByte('\n')
	}
	return text.Bytes()
}
