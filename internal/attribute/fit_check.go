package attribute

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute/cfg"
	"github.com/hotlens/hotlens/profile"
)

// A finding is the outcome of checking one record.
type finding int

const (
	unchecked finding = iota
	confirmed
	refuted
	odd // not what the code would give, though one of BOLT's passes may have made it so
)

func findingOf(fits bool) finding {
	if fits {
		return confirmed
	}
	return refuted
}

// findingIfNot is for a test that can refute but, as much else passes it, not confirm.
func findingIfNot(wrong bool) finding {
	if wrong {
		return refuted
	}
	return unchecked
}

func findingIfKnown(fits, known bool) finding {
	if !known {
		return unchecked
	}
	return findingOf(fits)
}

// decode decodes the functions with records, resuming at a record after any data in the code.
func (b *Binding) decode() {
	if !b.part.recording.executions() {
		return
	}
	restarts := map[*indexer.Symbol][]indexer.Address{}
	for _, p := range b.points {
		if p.f != nil && (p.ran == 0 || b.Build.Output == nil) {
			restarts[p.f] = append(restarts[p.f], p.at)
		}
	}
	b.Build.Input.decodeAll(restarts)
}

// origin returns the binary, function and address that a point was recorded on.
func (b *Binding) origin(p *point) (*Binary, *indexer.Symbol, indexer.Address) {
	if p.ran != 0 {
		return b.Build.Ran(), p.ranFunc, p.ran
	}
	return b.Build.Input, p.f, p.at
}

// instruction returns the code that a point was recorded on, and its index
// there: -1 if no instruction starts at it. The code is empty if it cannot be decoded.
func (b *Binding) instruction(p *point) (cfg.Code, int) {
	binary, f, address := b.origin(p)
	if f == nil {
		return nil, -1
	}
	code := binary.code(f)
	if i, starts := code.Index(address); starts {
		return code, i
	}
	return code, -1
}

// checkStarts finds out, by index, whether some points are at the start of an instruction.
// Samples have no further use for the code, so it takes one function at a time and keeps none.
func (b *Binding) checkStarts(indexes []int) []finding {
	findings := make([]finding, len(b.points))
	// BOLT's translation of an address within a block is only near, and so is pprof's of a return address.
	if b.part.Translated() || b.part.recording.profile.Format == profile.Pprof {
		return findings
	}
	indexes = slices.Clone(indexes)
	slices.SortFunc(indexes, func(i, j int) int {
		return cmp.Compare(cmp.Or(b.points[i].ran, b.points[i].at), cmp.Or(b.points[j].ran, b.points[j].at))
	})
	var decoded *indexer.Symbol
	var code cfg.Code
	for _, i := range indexes {
		binary, f, address := b.origin(&b.points[i])
		if f != nil && f != decoded {
			code, _ = binary.AppendInstructions(code[:0], *f, nil)
			decoded = f
		}
		if f != nil && len(code) > 0 {
			_, starts := code.Index(address)
			findings[i] = findingOf(starts)
		}
	}
	return findings
}

func (b *Binding) checkArrival(p *point) finding {
	if code, i := b.instruction(p); len(code) > 0 && i < 0 && !b.part.Translated() {
		return refuted
	}
	return unchecked
}

func (b *Binding) checkRun(first, last *point) finding {
	code, i := b.instruction(first)
	if len(code) == 0 || last == nil || last.ranFunc != first.ranFunc {
		return unchecked
	}
	if _, j := b.instruction(last); i < 0 || j < 0 {
		return refuted
	}
	return unchecked // it says no more than the branches at its ends
}

func (b *Binding) checkBranch(from, to *point) finding {
	code, i := b.instruction(from)
	switch {
	case len(code) == 0:
		return unchecked
	case i < 0 && b.part.Translated() && from.at < from.f.Address+indexer.Address(from.f.Size):
		return odd
	case i < 0:
		return refuted
	case to == nil || to.f == nil && to.ranFunc == nil:
		return unchecked
	case from.ran != 0:
		return checkTaken(code[i], to.ran)
	case to.f == from.f && !isCallOf(code[i], to):
		return b.checkEdge(code, i, to)
	}
	return b.checkDeparture(code, i, to)
}

// mayBranch reports whether an instruction is a call, a jump or a return.
func mayBranch(in indexer.Instruction) bool {
	return in.Kind != indexer.Plain && in.Kind != indexer.Nop && in.Kind != indexer.Trap
}

// checkTaken checks a branch that hardware recorded.
func checkTaken(source indexer.Instruction, target indexer.Address) finding {
	if !mayBranch(source) {
		return refuted
	}
	return findingOf(source.Target == 0 || source.Target == target)
}

// checkEdge checks one of BOLT's edges within a function.
func (b *Binding) checkEdge(code cfg.Code, from int, to *point) finding {
	target, starts := code.Index(to.at)
	switch {
	case !starts && b.part.Translated():
		return odd
	case !starts:
		return refuted
	case isReturn(code, from, target, b.part.Translated()):
		return confirmed
	case b.part.Translated():
		if code.Leads(from, target) {
			return confirmed
		}
		return odd
	case !code.EndsBlock(from) && !fallsInto(code, from, target):
		return refuted
	}
	return findingOf(code.Leads(from, target))
}

// fallsInto reports whether only padding lies between two instructions.
func fallsInto(code cfg.Code, from, to int) bool {
	return from < to && !slices.ContainsFunc(code[from+1:to], func(in indexer.Instruction) bool { return in.Kind != indexer.Nop })
}

// checkDeparture checks one of BOLT's records of a call, a return or a jump to another function.
func (b *Binding) checkDeparture(code cfg.Code, from int, to *point) finding {
	if b.part.Translated() && code[from].Kind != indexer.Call {
		from = code.Terminator(from)
	}
	source := code[from]
	callee := b.Build.Input.Symbols().At(source.Target)
	switch {
	case source.Target != 0 && callee == to.f:
		return confirmed
	case b.part.Translated() && !mayBranch(source):
		return odd
	case !mayBranch(source):
		return refuted
	case source.Target == 0:
		return confirmed
	case callee == nil || isStub(callee.Name) || isStub(to.f.Name):
		return unchecked
	case b.part.Translated():
		return odd // inlining and folding change who calls whom
	}
	return refuted
}

func isStub(symbol string) bool {
	return strings.HasSuffix(symbol, "@PLT") || strings.HasSuffix(symbol, "@plt") || strings.HasPrefix(symbol, "__BOLT_")
}
