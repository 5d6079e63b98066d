package bolt

import (
	"sort"

	"github.com/hotlens/hotlens/bat"
	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute/cfg"
	"github.com/hotlens/hotlens/internal/base/addr"
)

// inputAddress returns where in the input function f an address of one of its fragments came from.
//
// BAT ties only the starts of blocks and the branches. Between them the offsets
// drift, as BOLT drops padding, shortens instructions and adds jumps, so the
// instructions of both sides are paired in order. If they do not pair, the offset is used as it is.
func (t *Translation) inputAddress(f *indexer.Symbol, fragment *bat.Fragment, address Address) indexer.Address {
	offset := uint32(address - fragment.Address)
	after := sort.Search(len(fragment.Entries), func(i int) bool { return fragment.Entries[i].Output > offset })
	if symbol := t.FunctionAt(fragment.Address); symbol != nil && after > 0 {
		entry := fragment.Entries[after-1]
		output, input := t.Code(symbol), t.input.Code(f)
		first, inOutput := output.Index(fragment.Address + Address(entry.Output))
		origin, inInput := input.Index(f.Address + addr.ELF(entry.Input))
		if last, _ := output.Index(address); inOutput && inInput && last >= first {
			if i, ok := align(output.Code[first:last+1], input[origin:]); ok {
				in := input[origin+i]
				return in.Address + min(addr.ELF(address)-output.Code[last].Address, addr.ELF(in.Size-1))
			}
		}
	}
	return f.Address + addr.ELF(min(uint64(fragment.Input(address)), max(f.Size, 1)-1))
}

// align returns the instruction of input that the last of output was made from,
// given that the two start together. Padding and jumps that BOLT made itself go
// with the instruction before them, as in the line tables that it writes.
func align(output, input cfg.Code) (last int, ok bool) {
	next := 0
	for i, out := range output {
		if out.Kind == indexer.Nop || out.Kind == indexer.Jump && i > 0 {
			continue
		}
		for next < len(input) && input[next].Kind == indexer.Nop {
			next++
		}
		if next == len(input) || !isRewriteOf(out, input[next]) {
			return 0, false
		}
		last, next = next, next+1
	}
	return last, true
}

func isRewriteOf(out, in indexer.Instruction) bool {
	return out.Kind == in.Kind && (in.Kind != indexer.Plain || out.Size <= in.Size)
}
