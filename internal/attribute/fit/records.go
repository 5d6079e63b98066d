package fit

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute/cfg"
	"github.com/hotlens/hotlens/internal/attribute/program"
)

// A Finding is the outcome of checking one record.
type Finding int

// The findings.
const (
	Unchecked Finding = iota
	Confirmed         // the code there would give such a record
	Refuted           // it cannot have come from this code
	Suspect           // only one of BOLT's passes could explain it
)

// Of returns the finding of a check that either confirms or refutes.
func Of(fits bool) Finding { return IfKnown(fits, true) }

// RefutedIf is for a check that wrong builds often pass too, so that passing confirms nothing.
func RefutedIf(wrong bool) Finding { return IfKnown(false, wrong) }

// IfKnown is for a check that cannot always be made.
func IfKnown(fits, known bool) Finding {
	switch {
	case !known:
		return Unchecked
	case fits:
		return Confirmed
	}
	return Refuted
}

// mayBranch reports whether an instruction is a call, a jump or a return.
func mayBranch(in indexer.Instruction) bool {
	return in.Kind != indexer.Plain && in.Kind != indexer.Nop && in.Kind != indexer.Trap
}

// CheckTaken checks a branch that hardware recorded.
func CheckTaken(source indexer.Instruction, target indexer.Address) Finding {
	if !mayBranch(source) {
		return Refuted
	}
	return Of(source.Target == 0 || source.Target == target)
}

// CheckEdge checks one of BOLT's edges within a function.
func CheckEdge(code cfg.Code, from int, to indexer.Address, translated bool) Finding {
	target, starts := code.Index(to)
	switch {
	case !starts && translated:
		return Suspect
	case !starts:
		return Refuted
	case IsReturn(code, from, target, translated):
		return Confirmed
	case translated:
		if code.Leads(from, target) {
			return Confirmed
		}
		return Suspect
	case !code.EndsBlock(from) && !fallsInto(code, from, target):
		return Refuted
	}
	return Of(code.Leads(from, target))
}

// IsReturn reports whether a record within one function is a return from a recursive call.
func IsReturn(code cfg.Code, from, to int, translated bool) bool {
	if last := code.Terminator(from); translated && (to <= from || to > last) {
		from = last
	}
	return code[from].Kind == indexer.Return && to > 0
}

// fallsInto reports whether only padding lies between two instructions.
func fallsInto(code cfg.Code, from, to int) bool {
	return from < to && !slices.ContainsFunc(code[from+1:to], func(in indexer.Instruction) bool { return in.Kind != indexer.Nop })
}

// CheckDeparture checks one of BOLT's records of a call, a return or a jump to another function.
func CheckDeparture(symbols *indexer.Symbols, code cfg.Code, from int, to *indexer.Symbol, translated bool) Finding {
	if translated && code[from].Kind != indexer.Call {
		from = code.Terminator(from)
	}
	source := code[from]
	callee := symbols.At(source.Target)
	switch {
	case source.Target != 0 && callee == to:
		return Confirmed
	case translated && !mayBranch(source):
		return Suspect
	case !mayBranch(source):
		return Refuted
	case source.Target == 0:
		return Confirmed
	case callee == nil || program.IsStub(callee.Name) || program.IsStub(to.Name):
		return Unchecked
	case translated:
		return Suspect // inlining and folding change who calls whom
	}
	return Refuted
}
