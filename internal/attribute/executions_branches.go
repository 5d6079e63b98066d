package attribute

import (
	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute/cfg"
	"github.com/hotlens/hotlens/internal/attribute/fit"
	"github.com/hotlens/hotlens/internal/attribute/program"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/profile"
)

// addBranches sorts the branch records into each function's edges, entries, exits and calls.
func (c *counter) addBranches() {
	for _, branch := range c.scaledBranches() {
		from, to := c.locate(branch.From), c.locate(branch.To)
		if from.f == nil && len(c.series.Runs) == 0 && c.slots[branch.From].part != nil {
			c.Symbolized.AddUnattributed(from.lost, branch.Count)
		}
		switch {
		case from.f == nil:
			c.addArrival(to, branch)
		case from.ran != 0:
			c.addTaken(from, to, branch)
		default:
			c.addBoltRecord(from, to, branch)
		}
	}
}

// addArrival adds control coming from code that we cannot see.
func (c *counter) addArrival(to instruction, branch profile.Branch) {
	switch {
	case to.f == nil:
	case to.index == 0 && c.slots[branch.From].part == nil:
		saturate.Grow(&to.f.externalEntries, branch.Count)
	case to.f.resumesAt(to.index):
		c.returnsFromOutside++
	case c.series.Basis == profile.Counted && c.slots[branch.From].part == nil:
		// Instrumentation counts every run of a secondary entry's block as an arrival.
	case to.index > 0 && (c.profile.Translated || to.ran != 0 && to.f.binding.Build.bolt.Moved(to.f.symbol)):
		// Once BOLT has moved blocks, any of them may be what follows a call.
	default:
		to.f.records.Entries = append(to.f.records.Entries, cfg.Transfer{At: to.index, Count: branch.Count})
	}
}

// resumesAt reports whether an instruction is where a call comes back to.
func (f *function) resumesAt(i int) bool {
	return i > 0 && f.code[i-1].Kind == indexer.Call && !f.binding.Build.Input.NoReturn(f.code[i-1].Target)
}

// addTaken adds a branch that was recorded by address.
func (c *counter) addTaken(from, to instruction, branch profile.Branch) {
	code, i := from.f.binding.codeAt(from.point)
	if i < 0 {
		return
	}
	switch code[i].Kind {
	case indexer.Call:
		c.addCall(from, to, branch)
	case indexer.Jump, indexer.ConditionalJump:
		if first, ok := from.f.binding.Build.bolt.BlockStart(from.f.symbol, from.ran); ok {
			from.index = first
		}
		c.addJump(from, to, branch)
	}
}

// addBoltRecord adds one of BOLT's records. Its source may be anywhere in the
// block that control left, and its kind has to be told from the code.
func (c *counter) addBoltRecord(from, to instruction, branch profile.Branch) {
	code, translated := from.f.code, c.profile.Translated
	source := code[from.index]
	// Instrumentation puts every arrival from another function at offset 0.
	if to.f != nil && to.f != from.f && source.Target != 0 {
		if index, starts := to.f.code.Index(source.Target); starts {
			to.index = index
		}
	}
	switch {
	case source.Kind == indexer.Return, to.f == from.f && fit.IsReturn(code, from.index, to.index, translated):
		c.returns++
	case to.f == from.f && !isCallOf(source, to.point):
		c.addJump(from, to, branch)
	case source.Kind == indexer.Call && (!translated || !from.f.leavesByJump(from.index, to)):
		if to.f == nil || !to.f.resumesAt(to.index) {
			c.addCall(from, to, branch)
		}
		if translated && to.f != nil && to.f.isFoldedWith(from.f.binding.Build.Input.Symbols().At(source.Target)) {
			to.f.totals.Shared = true
		}
	case code.IsJump(code.Terminator(from.index)):
		c.addJump(from, to, branch)
	case to.f != nil && to.index == 0: // a call whose place BOLT's translation lost
		c.addEntry(from, to, branch.Count)
	}
}

// isFoldedWith reports whether BOLT seems to have folded a callee into f, given that a call of it arrived
// at f. The output's symbols would tell, but the output at hand may not be the one that ran.
func (f *function) isFoldedWith(callee *indexer.Symbol) bool {
	return callee != nil && callee != f.symbol && callee.Size == f.symbol.Size && !program.IsStub(callee.Name)
}

// isCallOf reports whether a record from an instruction to a point in the same function is a recursive call.
func isCallOf(source indexer.Instruction, to *point) bool {
	return source.Kind == indexer.Call && to.at == to.f.Address && (source.Target == 0 || source.Target == to.at)
}

// leavesByJump reports whether a record that starts at call i is really of the jump that ends its block.
func (f *function) leavesByJump(i int, to instruction) bool {
	last := f.code.Terminator(i)
	return to.f != nil && f.code.IsJump(last) && f.code[last].Target == to.at && f.code[i].Target != to.at
}

func (c *counter) addCall(from, to instruction, branch profile.Branch) {
	if to.f == nil || program.IsStub(to.f.symbol.Name) {
		c.callsOut++
	}
	from.f.records.Calls = append(from.f.records.Calls, cfg.Transfer{At: from.index, Count: branch.Count})
	c.addEntry(from, to, branch.Count)
}

func (c *counter) addJump(from, to instruction, branch profile.Branch) {
	f := from.f
	if to.f == f {
		edge := cfg.Edge{From: from.index, To: to.index, Count: branch.Count, Mispredicted: branch.Mispredicted}
		f.records.Edges = append(f.records.Edges, edge)
		return
	}
	from.index = f.exitFor(from.index)
	f.records.Exits = append(f.records.Exits, cfg.Transfer{At: from.index, Count: branch.Count, Mispredicted: branch.Mispredicted})
	f.exits[from.index] = append(f.exits[from.index], symbolized.Edge{To: to.ref(), Count: branch.Count, Taken: true})
	c.addEntry(from, to, branch.Count)
}

// exitFor returns the jump by which control left the block of instruction i for another function.
func (f *function) exitFor(i int) int {
	last := f.code.Terminator(i)
	// BOLT takes a conditional jump and the jump after it for one block.
	if next := last + 1; f.code.Target(last) >= 0 && next < len(f.code) && f.code[next].Kind == indexer.Jump && f.code.Target(next) < 0 {
		return next
	}
	return last
}

// addEntry adds control passing to another function, or to the start of this one.
func (c *counter) addEntry(from, to instruction, count uint64) {
	if to.f != nil {
		to.f.records.Entries = append(to.f.records.Entries, cfg.Transfer{At: to.index, Count: count})
		if betweenParts := to.f != from.f && to.f.totals.Function == from.f.totals.Function; betweenParts && from.f.code[from.index].Kind != indexer.Call {
			return
		}
	}
	from.f.calls = append(from.f.calls, symbolized.Call{From: from.ref(), To: to.ref(), Count: count})
}
