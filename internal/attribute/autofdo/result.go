package autofdo

import (
	"slices"
	"strings"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/profile"
)

// refOf returns the first site of a routine in the result, adding the routine if it is new.
func (res *resolver) refOf(r *routine) symbolized.Ref {
	if r.ref.Symbol != 0 {
		return r.ref
	}
	counts, symbol := &symbolized.SymbolCounts{Symbol: *r.symbol, Function: *r.function.routines[0].symbol, Locations: r.locations}, r.symbol
	counts.Function.Name = r.function.name
	for _, in := range r.code {
		counts.Sites = append(counts.Sites, symbolized.Site{Offset: uint32(in.Address - r.symbol.Address)})
	}
	if len(r.frames) == 0 {
		counts.Sites, counts.Locations, counts.NoLineReason = make([]symbolized.Site, 1), make([]indexer.Location, 1), res.noLineReason(r)
	}
	// These counts cannot be carried over to a later build. A symbol with only a name keeps anyone from trying.
	if r.extracted || len(r.frames) == 0 {
		symbol, counts.Symbol, counts.Function = nil, indexer.Symbol{Name: r.function.name}, indexer.Symbol{Name: r.function.name}
	}
	r.ref = res.Symbolized.AddSymbol(counts)
	res.Symbols = append(res.Symbols, symbol)
	return r.ref
}

func (res *resolver) noLineReason(r *routine) symbolized.Reason {
	switch {
	case len(r.code) == 0:
		return symbolized.Undecoded
	case res.probes != nil && r.locations[0].File != nil:
		return symbolized.FunctionOnly
	}
	return symbolized.NoDebugInfo
}

// addWithoutLines adds a count to a function that has only a symbol.
func (res *resolver) addWithoutLines(f *function, count uint64) {
	saturate.Grow(&res.Symbolized.Symbol(res.refOf(f.routines[0])).Sites[0].Count, count)
}

// callee returns the function that a call target names, or nil if it has no code of its own.
func (res *resolver) callee(target profile.PlaceID) *function {
	f := res.outOfLine(guidOf(res.places[target].Symbol))
	if f == nil || f.unplaced != "" || len(f.routines) == 0 || f.routines[0].extracted {
		return nil
	}
	return f
}

func (f *function) has(s *indexer.Symbol) bool {
	return f != nil && slices.ContainsFunc(f.routines, func(r *routine) bool { return r.symbol == s })
}

// calls reports whether a symbol is among a record's call targets.
func (res *resolver) calls(r *record, s *indexer.Symbol) bool {
	return slices.ContainsFunc(r.targets, func(t profile.Target) bool { return res.callee(t.Function).has(s) })
}

func (res *resolver) addCalls() {
	for _, r := range res.records {
		for _, target := range r.targets {
			f := res.callee(target.Function)
			from, ok := res.callOf(r, f)
			if !ok || target.Count == 0 {
				continue
			}
			call := symbolized.Call{From: res.refOf(from.frame.routine).At(from.at), Count: target.Count}
			if f != nil {
				call.To = res.refOf(f.routines[0])
			}
			res.Symbolized.Calls = append(res.Symbolized.Calls, call)
		}
	}
}

// callOf returns the instruction of a record that can have called f. f is nil if the callee is unknown.
func (res *resolver) callOf(r *record, f *function) (call siteInstruction, ok bool) {
	for _, si := range r.instructions {
		in := si.decoded()
		if !mayCall(in) {
			continue
		}
		callee := res.binary.Symbols.At(in.Target)
		if f.has(callee) && (in.Kind == indexer.Call || in.Target == callee.Address) {
			return si, true
		}
		indirect, leaves := in.Target == 0, callee != si.frame.routine.symbol
		mayReachIt := f == nil || callee == nil || strings.HasSuffix(callee.Name, "@PLT")
		if !ok && (indirect || leaves && mayReachIt) {
			call, ok = si, true
		}
	}
	return call, ok
}

// storeCounts copies the counts into the result, and marks those that are stale.
func (res *resolver) storeCounts() {
	res.distrustChanceMatches()
	for _, r := range res.routines {
		if r.ref.Symbol != 0 || r.function.entries > 0 || slices.ContainsFunc(r.counts, func(n uint64) bool { return n > 0 }) {
			res.storeRoutine(r)
		}
	}
	var stale, total float64
	for reason, weight := range res.Symbolized.Unattributed {
		total += float64(weight)
		if reason == symbolized.Mismatched {
			stale += float64(weight)
		}
	}
	for _, counts := range res.Symbolized.Symbols {
		total += float64(counts.Weight())
		if counts.Stale {
			stale += max(float64(counts.Weight()), 1)
		}
	}
	res.Fit.Stale = min(stale/max(total, 1), 1)
}

func (res *resolver) storeRoutine(r *routine) {
	counts, f := res.Symbolized.Symbol(res.refOf(r)), r.function
	counts.Stale = f.stale
	if r == f.routines[0] && !r.extracted {
		counts.Entries, counts.HasEntries = f.entries, f.hasEntries
		if f.missingEntries && len(r.counts) > 0 {
			counts.Entries = r.counts[0]
		}
	}
	if len(r.frames) == 0 {
		return
	}
	for i, count := range r.counts {
		counts.Sites[i].Count = count
		// The profile has no edges. Back edges are estimated, or a loop's iterations would count as entries of an inlined call.
		if to := r.code.Target(i); to >= 0 && to <= i {
			counts.Jumps = append(counts.Jumps, symbolized.Jump{Site: int32(i), Edges: []symbolized.Edge{{To: r.ref.At(to), Count: r.counts[to], Taken: true}}})
		}
	}
}
