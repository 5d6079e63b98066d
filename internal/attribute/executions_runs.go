package attribute

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute/bolt"
	"github.com/hotlens/hotlens/internal/attribute/cfg"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/profile"
)

// A trace is the runs through one function, or one fragment, of the binary that ran.
type trace struct {
	code   bolt.Code
	counts []uint64 // by instruction: the runs that cover it
	ends   []uint64 // those that end at it
}

// fallThroughs returns how often control went from instruction i straight to the next.
func (t *trace) fallThroughs(i int) uint64 { return saturate.Sub(t.counts[i], t.ends[i]) }

func (c *counter) addRun(run profile.Run) {
	first, last := c.locate(run.First), c.locate(run.Last)
	if first.f == nil {
		c.Symbolized.AddUnattributed(first.lost, run.Count)
		return
	}
	if last.f == nil || last.f.binding != first.f.binding {
		c.Symbolized.AddUnattributed(symbolized.Mismatched, run.Count)
		return
	}
	binding := first.f.binding
	code, i := binding.codeAt(first.point)
	_, j := binding.codeAt(last.point)
	if i >= 0 && last.ranFunc != first.ranFunc {
		// Control may run on into the function that follows.
		end := len(code) - 1
		next := binding.Build.resolve(binding.Build.bolt.Code(first.ranFunc).End(end))
		j = -1
		if next.ranFunc == last.ranFunc && next.f == last.f.symbol && continues(code, end) && isStraight(code, i, end) {
			c.addToTrace(first.ranFunc, code, i, end, run.Count)
			first = c.instructionAt(binding, &next)
			first.f.records.Entries = append(first.f.records.Entries, cfg.Transfer{At: first.index, Count: run.Count})
			code, i = binding.codeAt(first.point)
			_, j = binding.codeAt(last.point)
		}
	}
	if i < 0 || j < i || !isStraight(code, i, j) {
		c.Symbolized.AddUnattributed(symbolized.Mismatched, run.Count)
		return
	}
	c.addToTrace(first.ranFunc, code, i, j, run.Count)
}

func (c *counter) addToTrace(f *indexer.Symbol, code cfg.Code, first, last int, count uint64) {
	t := c.traces[f]
	if t == nil {
		t = &trace{code: bolt.Code{Code: code}, counts: make([]uint64, len(code)), ends: make([]uint64, len(code))}
		c.traces[f] = t
	}
	for i := first; i <= last; i++ {
		saturate.Grow(&t.counts[i], count)
	}
	saturate.Grow(&t.ends[last], count)
}

// isStraight reports whether control can run from instruction first to last without a branch being taken.
func isStraight(code cfg.Code, first, last int) bool {
	for i := first; i < last; i++ {
		if !continues(code, i) {
			return false
		}
	}
	return true
}

// continues reports whether the next instruction can run after instruction i. A
// tracer that follows addresses sees no branch in a jump to the next instruction.
func continues(code cfg.Code, i int) bool {
	return !code.Stops(i) || code[i].Kind == indexer.Jump && (code[i].Target == 0 || code[i].Target == code.End(i))
}

// scaledBranches returns the branch records, scaled down where they outnumber
// the runs that end in them. A branch stack holds one run fewer than branches,
// and a line's calls and branches should add up to its count.
func (c *counter) scaledBranches() []profile.Branch {
	if len(c.series.Runs) == 0 {
		return c.series.Branches
	}
	taken := map[profile.PlaceID]uint64{}
	for _, branch := range c.series.Branches {
		taken[branch.From] = saturate.Add(taken[branch.From], branch.Count)
	}
	branches := slices.Clone(c.series.Branches)
	for k, branch := range branches {
		from := c.locate(branch.From)
		t := c.traces[from.ranFunc]
		if from.f == nil || t == nil {
			continue
		}
		if i, starts := t.code.Index(from.ran); starts && t.ends[i] > 0 && t.ends[i] < taken[branch.From] {
			branches[k].Count = scale(branch.Count, t.ends[i], taken[branch.From])
			branches[k].Mispredicted = min(branch.Mispredicted, branches[k].Count)
		}
	}
	return branches
}

// scale returns n * part / whole, rounded, for part < whole.
func scale(n, part, whole uint64) uint64 {
	high, low := bits.Mul64(n, part)
	quotient, remainder := bits.Div64(high, low, whole)
	if remainder >= whole-remainder {
		quotient++
	}
	return quotient
}

// addFallThroughs adds to a function's edges those that its runs imply.
func (c *counter) addFallThroughs(f *function) {
	if f.binding.Build.bolt.Moved(f.symbol) {
		c.addBoltedFallThroughs(f)
		return
	}
	t := c.traceOf(f)
	if t == nil {
		return
	}
	for i := range len(f.code) - 1 {
		if f.code.IsJump(i) && t.fallThroughs(i) > 0 {
			f.records.Edges = append(f.records.Edges, cfg.Edge{From: i, To: i + 1, Count: t.fallThroughs(i)})
		}
	}
}

// traceOf returns the trace of a function that ran where the input has it, or nil.
func (c *counter) traceOf(f *function) *trace {
	t := c.traces[cmp.Or(f.binding.Build.Ran().Symbols().At(f.symbol.Address), f.symbol)]
	if t == nil || len(t.counts) < len(f.code) {
		return nil
	}
	return t
}

// observe replaces the counts that edges imply with those that runs show.
func (c *counter) observe() {
	for _, f := range c.order {
		if f.binding.Build.bolt.Moved(f.symbol) {
			c.observeBolted(f)
			f.output = c.tracedOutput(f)
		} else if t := c.traceOf(f); t != nil {
			copy(f.counts, t.counts)
		} else {
			clear(f.counts)
		}
	}
}
