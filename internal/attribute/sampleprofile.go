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
	layout, err := autofdo.Resolve(part.recording.profile, part.recording.series, autofdo.Binary{
		Symbols: build.Input.Symbols(), NoReturn: build.Input.NoReturn, Debug: debug,
		Code: build.Input.Code,
	})
	if err != nil {
		return nil, false, err
	}
	found := layout.Fit
	b = &Binding{Build: build, part: part, layout: layout}
	b.Fit = fit.Result{Confirmed: found.Confirmed, Refuted: found.Refuted, Suspect: found.Suspect, Unnamed: found.Unnamed, Withheld: found.Stale}
	b.Fit.WrongBuild = b.Fit.Unrelated()
	if b.Fit.WrongBuild {
		b.Fit.Withheld = 1
	}
	for _, f := range layout.Symbols {
		b.points = append(b.points, point{f: f})
	}
	return b, found.Verified, nil
}

// TrustAsOutput drops the doubts about a binding to BOLT's input, if the same part fits the output. The debug
// info that BOLT writes has lines for the code that it added, but the input's tells the copies of a line better.
func (b *Binding) TrustAsOutput(output *Binding) {
	if output.Fit.Withheld > 0 {
		return
	}
	b.Fit = output.Fit
	for _, body := range b.layout.Symbolized.Symbols {
		body.Stale = false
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

// addContexts adds a sample profile, and returns the aims of its places.
func (a *joining) addContexts() []symbolized.FrameSelector {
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
	laid := &binding.layout.Symbolized
	bodies := make([]symbolized.Ref, 1+len(laid.Symbols))
	for i, body := range laid.Symbols {
		bodies[1+i] = a.addLaidBody(binding, binding.layout.Symbols[i], body)
	}
	moved := func(r symbolized.Ref) symbolized.Ref { return bodies[r.Symbol].At(int(r.Site)) }
	for i, body := range laid.Symbols {
		for _, jump := range body.Jumps {
			way := jump.Edges[0]
			way.To = moved(way.To)
			addJump(a.Symbolized.Symbol(bodies[1+i]), symbolized.Jump{Site: jump.Site, Edges: []symbolized.Edge{way}})
		}
	}
	for _, call := range laid.Calls {
		a.Symbolized.Calls = append(a.Symbolized.Calls, symbolized.Call{From: moved(call.From), To: moved(call.To), Count: call.Count})
	}
	for reason, weight := range laid.Unattributed {
		a.Symbolized.AddUnattributed(reason, weight)
	}
	for id, ref := range laid.Inputs[0].Places {
		a.refs[id] = moved(ref)
	}
	return laid.Inputs[0].Selectors
}

// addLaidBody adds the counts of a body to those of its symbol, or as a body of their own if that is nil.
func (j *Join) addLaidBody(binding *Binding, symbol *indexer.Symbol, laid *symbolized.SymbolCounts) symbolized.Ref {
	if symbol == nil {
		body := *laid
		body.Module, body.Jumps = j.module(binding.Build.Input), nil
		return j.Symbolized.AddSymbol(&body)
	}
	ref, body, fresh := j.wholeBodyOf(binding, symbol)
	if fresh {
		body.Function, body.Locations = laid.Function, laid.Locations
		binding.Build.markCold(symbol, body.Sites)
	}
	for i, site := range laid.Sites {
		saturate.Grow(&body.Sites[i].Count, site.Count)
	}
	saturate.Grow(&body.Entries, laid.Entries)
	body.HasEntries, body.Stale = body.HasEntries || laid.HasEntries, body.Stale || laid.Stale
	return ref
}
