package truth

import (
	"bytes"
	"cmp"
	"debug/elf"
	"fmt"
	"maps"
	"slices"

	"github.com/hotlens/hotlens/internal/testkit/perftest"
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
func (t *Trace) BranchStacks() []byte {
	var text bytes.Buffer
	for _, s := range t.segments {
		start, size, offset := t.mapping(s)
		fmt.Fprintf(&text, "PERF_RECORD_MMAP2 1/1: [%#x(%#x) @ %#x 00:00 0 0]: r-xp %s\n", start, size, offset, t.binary)
	}
	for stack := range t.stacks {
		fmt.Fprintf(&text, "%16x", stack[0].to)
		gap := " "
		for _, b := range stack {
			fmt.Fprintf(&text, "%s%#x/%#x/P/-/-/0", gap, b.from, b.to)
			gap = "  "
		}
		text.WriteByte('\n')
	}
	return text.Bytes()
}

// PerfData returns the same samples as BranchStacks, as `perf record -b` writes them.
func (t *Trace) PerfData() []byte {
	const pid, time, period = 1, 1, 1
	r := perftest.Recording{Events: []perftest.Event{
		{Name: "cycles:u", Fields: perftest.UsualFields | perftest.HasBranches, BranchType: perftest.AnyBranch},
	}}
	for _, s := range t.segments {
		start, size, offset := t.mapping(s)
		r.Mmap(pid, time, start, size, offset, t.binary)
	}
	for stack := range t.stacks {
		var entries []uint64
		for _, b := range stack {
			entries = append(entries, b.from, b.to, 0)
		}
		r.Sample(0, pid, time+1, stack[0].to, period, perftest.BranchStack(entries...))
	}
	return []byte(r.File())
}

// mapping returns the pages of memory that a segment ran in, and where they start in the file.
func (t *Trace) mapping(s elf.ProgHeader) (start, size, offset uint64) {
	start = (s.Vaddr + t.bias) &^ (pageSize - 1)
	end := (s.Vaddr + s.Memsz + t.bias + pageSize - 1) &^ (pageSize - 1)
	return start, end - start, s.Off &^ (pageSize - 1)
}

// stacks yields the branches of each sample at their run-time addresses, newest first.
// Samples overlap by one branch, so each straight run is seen once, and one branch in 31 twice.
func (t *Trace) stacks(yield func([]span) bool) {
	running := func(address uint64) uint64 {
		if address == outside {
			return elsewhere
		}
		return address + t.bias
	}
	for first := 0; first < len(t.branches)-1; first += stackDepth - 1 {
		var stack []span
		for _, b := range slices.Backward(t.branches[first:min(first+stackDepth, len(t.branches))]) {
			stack = append(stack, span{running(b.from), running(b.to)})
		}
		if !yield(stack) {
			return
		}
	}
}
