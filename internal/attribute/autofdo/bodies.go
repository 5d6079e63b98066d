package autofdo

import (
	"slices"
	"strings"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/profile"
)

// refOf returns the first site of a routine's body, which it adds if it is new.
func (l *layer) refOf(r *routine) symbolized.Ref {
	if r.ref.Symbol != 0 {
		return r.ref
	}
	body, symbol := &symbolized.SymbolCounts{Symbol: *r.symbol, Function: *r.function.routines[0].symbol, Locations: r.locations}, r.symbol
	body.Function.Name = r.function.name
	for _, in := range r.code {
		body.Sites = append(body.Sites, symbolized.Site{Offset: uint32(in.Address - r.symbol.Address)})
	}
	if len(r.frames) == 0 {
		body.Sites, body.Locations, body.NoLineReason = make([]symbolized.Site, 1), make([]indexer.Location, 1), l.whyUndescribed(r)
	}
	// A later build cannot be searched for such a body, and under a bare name it is not.
	if r.borrowed || len(r.frames) == 0 {
		symbol, body.Symbol, body.Function = nil, indexer.Symbol{Name: r.function.name}, indexer.Symbol{Name: r.function.name}
	}
	r.ref = l.Symbolized.AddSymbol(body)
	l.Symbols = append(l.Symbols, symbol)
	return r.ref
}

func (l *layer) whyUndescribed(r *routine) symbolized.Reason {
	switch {
	case len(r.code) == 0:
		return symbolized.Undecoded
	case l.probes != nil && r.locations[0].File != nil:
		return symbolized.FunctionOnly
	}
	return symbolized.NoDebugInfo
}

// addUndescribed adds a count to a function that has only a symbol.
func (l *layer) addUndescribed(f *function, count uint64) {
	saturate.Grow(&l.Symbolized.Symbol(l.refOf(f.routines[0])).Sites[0].Count, count)
}

// callee returns the function that a call target names, or nil if it has no code of its own.
func (l *layer) callee(target profile.PlaceID) *function {
	f := l.outOfLine(guidOf(l.places[target].Symbol))
	if f == nil || f.lost != "" || len(f.routines) == 0 || f.routines[0].borrowed {
		return nil
	}
	return f
}

func (f *function) has(s *indexer.Symbol) bool {
	return f != nil && slices.ContainsFunc(f.routines, func(r *routine) bool { return r.symbol == s })
}

// calls reports whether a symbol is among a record's call targets.
func (l *layer) calls(r *record, s *indexer.Symbol) bool {
	return slices.ContainsFunc(r.targets, func(t profile.Target) bool { return l.callee(t.Function).has(s) })
}

func (l *layer) addCalls() {
	for _, r := range l.records {
		for _, target := range r.targets {
			f := l.callee(target.Function)
			from, ok := l.callOf(r, f)
			if !ok || target.Count == 0 {
				continue
			}
			call := symbolized.Call{From: l.refOf(from.frame.routine).At(from.at), Count: target.Count}
			if f != nil {
				call.To = l.refOf(f.routines[0])
			}
			l.Symbolized.Calls = append(l.Symbolized.Calls, call)
		}
	}
}

// callOf returns the instruction of a record that can have called a function, which is nil if it is not known.
func (l *layer) callOf(r *record, f *function) (call mark, ok bool) {
	for _, m := range r.marks {
		in := m.instruction()
		if !transfers(in) {
			continue
		}
		callee := l.binary.Symbols.At(in.Target)
		if f.has(callee) && (in.Kind == indexer.Call || in.Target == callee.Address) {
			return m, true
		}
		indirect, leaves := in.Target == 0, callee != m.frame.routine.symbol
		mayReachIt := f == nil || callee == nil || strings.HasSuffix(callee.Name, "@PLT")
		if !ok && (indirect || leaves && mayReachIt) {
			call, ok = m, true
		}
	}
	return call, ok
}

// finishBodies moves the counts into the bodies, and says which are stale.
func (l *layer) finishBodies() {
	l.distrustChanceFits()
	for _, r := range l.routines {
		if r.ref.Symbol != 0 || r.function.entries > 0 || slices.ContainsFunc(r.counts, func(n uint64) bool { return n > 0 }) {
			l.finishBody(r)
		}
	}
	var stale, total float64
	for reason, weight := range l.Symbolized.Unattributed {
		total += float64(weight)
		if reason == symbolized.Mismatched {
			stale += float64(weight)
		}
	}
	for _, body := range l.Symbolized.Symbols {
		total += float64(body.Weight())
		if body.Stale {
			stale += max(float64(body.Weight()), 1)
		}
	}
	l.Fit.Stale = min(stale/max(total, 1), 1)
}

func (l *layer) finishBody(r *routine) {
	body, f := l.Symbolized.Symbol(l.refOf(r)), r.function
	body.Stale = f.stale
	if r == f.routines[0] && !r.borrowed {
		body.Entries, body.HasEntries = f.entries, f.hasEntries
		if f.headless && len(r.counts) > 0 {
			body.Entries = r.counts[0]
		}
	}
	if len(r.frames) == 0 {
		return
	}
	for i, count := range r.counts {
		body.Sites[i].Count = count
		// Which way a jump went is not known. A loop has to be, or its rounds would pass for entries of an inlined call.
		if to := r.code.Target(i); to >= 0 && to <= i {
			body.Jumps = append(body.Jumps, symbolized.Jump{Site: int32(i), Edges: []symbolized.Edge{{To: r.ref.At(to), Count: r.counts[to], Taken: true}}})
		}
	}
}
