// Package cfg works out how often each instruction of one function ran, given
// how often control went along its edges. It knows nothing of profile formats,
// symbols or source, and names instructions by their index.
package cfg

import (
	"math/bits"

	"github.com/hotlens/hotlens/indexer"
)

// Code is the instructions of one function, in address order.
type Code []indexer.Instruction

// Index returns the instruction that holds an address, or -1 if none does, and
// whether the instruction starts there.
func (c Code) Index(address indexer.Address) (i int, starts bool) {
	// Every record and every jump comes through here, so the search has no branch to mispredict.
	for n := len(c); n > 1; n -= n / 2 {
		_, below := bits.Sub64(uint64(address), uint64(c[i+n/2].Address), 0)
		i += n / 2 & int(below-1)
	}
	if len(c) == 0 || address < c[i].Address || address >= c.End(i) {
		return -1, false
	}
	return i, address == c[i].Address
}

// End returns the address after instruction i.
func (c Code) End(i int) indexer.Address { return c[i].Address + indexer.Address(c[i].Size) }

// IsJump reports whether instruction i is a jump of any kind.
func (c Code) IsJump(i int) bool {
	return c[i].Kind == indexer.Jump || c[i].Kind == indexer.ConditionalJump
}

// Stops reports whether control cannot go from instruction i to the next one.
func (c Code) Stops(i int) bool {
	return c[i].Kind == indexer.Jump || c[i].Kind == indexer.Return || c[i].Kind == indexer.Trap
}

// EndsBlock reports whether instruction i is the last of any block that holds it.
func (c Code) EndsBlock(i int) bool {
	return c.Stops(i) || c[i].Kind == indexer.ConditionalJump || i == len(c)-1
}

// Terminator returns the first instruction from i on that ends a block.
func (c Code) Terminator(i int) int {
	for !c.EndsBlock(i) {
		i++
	}
	return i
}

// Target returns where the direct jump i lands in this function, or else -1.
func (c Code) Target(i int) int {
	if !c.IsJump(i) || c[i].Target == 0 {
		return -1
	}
	// Most jumps are short, and an instruction has at least one byte.
	first, end := i, len(c)
	if target, here := c[i].Target, c[i].Address; target < here {
		first, end = i-int(min(uint64(here-target), uint64(i))), i
	} else if uint64(target-here) < uint64(end-i) {
		end = i + int(target-here) + 1
	}
	if target, starts := c[first:end].Index(c[i].Target); starts {
		return first + target
	}
	return -1
}

// Returns reports whether the function has a way back to its caller: a return,
// or a jump that may leave it.
func (c Code) Returns() bool {
	for i, in := range c {
		if in.Kind == indexer.Return || c.IsJump(i) && c.Target(i) < 0 {
			return true
		}
	}
	// Assembly may run on into the next function.
	return len(c) == 0 || c[len(c)-1].Kind == indexer.Plain
}

// A step is control passing from one instruction to another.
type step struct {
	from, to int
	taken    bool
}

// maxSkipped bounds the search through padding and jumps, which may loop.
const maxSkipped = 64

// Leads reports whether control can get from the block that holds instruction
// from to instruction to, with nothing between but padding and plain jumps.
func (c Code) Leads(from, to int) bool {
	var buffer [4]step
	return c.route(buffer[:0], from, to) != nil
}

// route appends the steps by which control leaves from's block and gets to
// instruction to, or returns nil if it cannot. BOLT deletes blocks that only
// pad or jump, and its edges then skip them.
func (c Code) route(steps []step, from, to int) []step {
	last := c.Terminator(from)
	if from < to && to <= last {
		return append(steps, step{from: to - 1, to: to})
	}
	if target := c[last].Target; target != 0 && target == c[to].Address && c.IsJump(last) || target == 0 && c[last].Kind == indexer.Jump {
		return append(steps, step{last, to, true})
	}
	if !c.Stops(last) && last+1 < len(c) {
		if route := c.skipPadding(append(steps, step{last, last + 1, false}), to); route != nil {
			return route
		}
	}
	if target := c.Target(last); target >= 0 {
		return c.skipPadding(append(steps, step{last, target, true}), to)
	}
	return nil
}

func (c Code) skipPadding(steps []step, to int) []step {
	for range maxSkipped {
		switch at := steps[len(steps)-1].to; {
		case at == to:
			return steps
		case c[at].Kind == indexer.Nop && at+1 < len(c):
			steps = append(steps, step{at, at + 1, false})
		case c[at].Kind == indexer.Jump && c.Target(at) >= 0:
			steps = append(steps, step{at, c.Target(at), true})
		default:
			return nil
		}
	}
	return nil
}
