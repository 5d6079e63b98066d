package attribute

import (
	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute/autofdo"
	"github.com/hotlens/hotlens/internal/attribute/fit"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/profile"
)

// HasContexts reports whether the part is of an LLVM sample profile, and so is for BindContexts.
func (p *Part) HasContexts() bool { return len(p.recording.series.Contexts) > 0 }

// NeedsProbes reports whether the part counts pseudo-probes.
func (p *Part) NeedsProbes() bool { return p.recording.series.Basis == profile.Probes }

// BindContexts is Bind for a part that names lines or probes, which only the
// input's debug info can turn into code. It reports whether checksums prove the two to belong together.
func BindContexts(part *Part, build *Build, debug autofdo.Debug) (b *Binding, verified bool, err error) {
	contexts, err := autofdo.Resolve(part.recording.profile, part.recording.series, autofdo.Binary{
		Symbols: build.Input.Symbols(), NoReturn: build.Input.NoReturn, Debug: debug,
		Code: build.Input.Code,
	})
	if err != nil {
		return nil, false, err
	}
	found := contexts.Fit
	b = &Binding{Build: build, part: part, contexts: contexts}
	b.Fit = fit.Result{Confirmed: found.Confirmed, Refuted: found.Refuted, Suspect: found.Suspect, Unnamed: found.Unnamed, Withheld: found.Stale}
	b.Fit.WrongBuild = b.Fit.Unrelated()
	if b.Fit.WrongBuild {
		b.Fit.Withheld = 1
	}
	for _, f := range contexts.Symbols {
		b.points = append(b.points, point{f: f})
	}
	return b, found.Verified, nil
}

// TrustAsOutput gives a binding to BOLT's input the fit of the output, if that is perfect. Only the output's debug
// info has lines for the code that BOLT added, but the input's is kept because it tells the copies of a line apart.
func (b *Binding) TrustAsOutput(output *Binding) {
	if output.Fit.Withheld > 0 {
		return
	}
	b.Fit = output.Fit
	for _, totals := range b.contexts.Symbolized.Symbols {
		totals.Stale = false
	}
}

// eachContextPlace is eachPlace for the contexts.
func (r *Recording) eachContextPlace(visit func(id profile.PlaceID, weight uint64)) {
	for _, context := range r.series.Contexts {
		var weight uint64
		for _, count := range context.Counts {
			saturate.Grow(&weight, count.Count)
		}
		if context.Repeated {
			weight = 0
		}
		visit(context.Function, weight)
	}
}

// addContexts adds a sample profile, and returns the frame selectors of its places.
func (a *addition) addContexts() []symbolized.FrameSelector {
	part := a.Parts[0]
	binding := a.bindings[part]
	switch {
	case binding == nil:
		a.Symbolized.AddUnattributed(a.absent[part], part.Weight)
		return nil
	case binding.Fit.WrongBuild:
		a.Symbolized.AddUnattributed(symbolized.Mismatched, part.Weight)
		return nil
	}
	resolved := &binding.contexts.Symbolized
	symbols := make([]symbolized.Ref, 1+len(resolved.Symbols))
	for i, totals := range resolved.Symbols {
		symbols[1+i] = a.addResolved(binding, binding.contexts.Symbols[i], totals)
	}
	moved := func(r symbolized.Ref) symbolized.Ref { return symbols[r.Symbol].At(int(r.Site)) }
	for i, totals := range resolved.Symbols {
		for _, jump := range totals.Jumps {
			edge := jump.Edges[0]
			edge.To = moved(edge.To)
			addJump(a.Symbolized.Symbol(symbols[1+i]), symbolized.Jump{Site: jump.Site, Edges: []symbolized.Edge{edge}})
		}
	}
	for _, call := range resolved.Calls {
		a.Symbolized.Calls = append(a.Symbolized.Calls, symbolized.Call{From: moved(call.From), To: moved(call.To), Count: call.Count})
	}
	for reason, weight := range resolved.Unattributed {
		a.Symbolized.AddUnattributed(reason, weight)
	}
	for id, ref := range resolved.Inputs[0].Places {
		a.refs[id] = moved(ref)
	}
	return resolved.Inputs[0].Selectors
}

// addResolved adds counts to those of their symbol. With a nil symbol they stand by themselves.
func (j *Join) addResolved(binding *Binding, symbol *indexer.Symbol, resolved *symbolized.SymbolCounts) symbolized.Ref {
	if symbol == nil {
		totals := *resolved
		totals.Module, totals.Jumps, totals.Coarse = j.module(binding.Build.Input), nil, true
		return j.Symbolized.AddSymbol(&totals)
	}
	ref, totals, isNew := j.instructionCounts(binding, symbol)
	totals.Coarse = true
	if isNew {
		totals.Function, totals.Locations = resolved.Function, resolved.Locations
		binding.Build.markLayout(symbol, totals.Sites)
	}
	for i, site := range resolved.Sites {
		saturate.Grow(&totals.Sites[i].Count, site.Count)
	}
	saturate.Grow(&totals.Entries, resolved.Entries)
	totals.HasEntries, totals.Stale = totals.HasEntries || resolved.HasEntries, totals.Stale || resolved.Stale
	return ref
}
