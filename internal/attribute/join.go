package attribute

import (
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute/bolt"
	"github.com/hotlens/hotlens/internal/attribute/program"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/profile"
)

// A Join adds recordings of one metric into a tally.
type Join struct {
	Symbolized *symbolized.Profile
	// Binaries are those that the bodies are in, by symbolized.SymbolCounts.Module.
	Binaries []*Binary

	names    *symname.Memo
	bodies   map[*indexer.Symbol]symbolized.Ref
	sampled  map[sampledKey]int
	named    namedSource
	recorded int
}

// NewJoin returns an empty join.
func NewJoin(names *symname.Memo) *Join {
	return &Join{Symbolized: &symbolized.Profile{}, names: names, bodies: map[*indexer.Symbol]symbolized.Ref{}, sampled: map[sampledKey]int{}}
}

// A joining is one recording on its way into a Join.
type joining struct {
	*Join
	*Recording
	bindings map[*Part]*Binding
	absent   map[*Part]symbolized.Reason
	refs     []symbolized.Ref // by place
}

// Add adds a recording. Each of its parts has a binding, or else in absent the reason why not.
func (j *Join) Add(r *Recording, bindings map[*Part]*Binding, absent map[*Part]symbolized.Reason) {
	a := &joining{Join: j, Recording: r, bindings: bindings, absent: absent, refs: make([]symbolized.Ref, len(r.profile.Places))}
	metric := r.Metric()
	aims := r.probeAims()
	switch {
	case len(r.series.Contexts) > 0:
		aims = a.addContexts()
	case r.countsOnlyFunctions():
		a.addWholeFunctions()
	case r.executions():
		if exhaustive := a.addExecutions(); !exhaustive && metric.Basis == symbolized.Counted {
			metric.Basis = symbolized.Branches
		}
	case len(r.series.Graphs) > 0:
		a.addBlockSamples()
	default:
		a.addSamples()
	}
	for _, access := range r.series.Accesses {
		j.Symbolized.Accesses = append(j.Symbolized.Accesses, symbolized.Access{At: a.refs[access.At], Data: bolt.WithoutNumber(access.Data), Count: access.Count})
	}
	j.recorded++
	if j.recorded == 1 || metric.Basis == symbolized.Branches {
		j.Symbolized.Metric = metric
	}
	saturate.Grow(&j.Symbolized.SampleCount, r.series.SampleCount)
	j.Symbolized.AddUnattributed(symbolized.Lost, r.series.Lost)
	added := symbolized.Input{Path: r.Path, Elapsed: r.profile.Elapsed, TimeSlice: r.series.TimeSlice}
	if r.profile.Lines != nil {
		added.Places, added.Selectors, added.Lines = a.refs, aims, r.profile.Lines
	}
	j.Symbolized.Inputs = append(j.Symbolized.Inputs, added)
}

// resolve returns a place's point and binding. Without a binding the point only says why.
func (a *joining) resolve(id profile.PlaceID) (*point, *Binding) {
	part := a.slots[id].part
	if part == nil {
		return &point{lost: unbound(a.profile.Places[id].Kind)}, nil
	}
	if binding := a.bindings[part]; binding != nil {
		return binding.point(id), binding
	}
	return &point{lost: a.absent[part]}, nil
}

// bodyOf returns the body of a function of a binding's input, adding it if it is new.
func (j *Join) bodyOf(b *Binding, f *indexer.Symbol) (symbolized.Ref, *symbolized.SymbolCounts) {
	ref, ok := j.bodies[f]
	if !ok {
		input := b.Build.Input
		body := &symbolized.SymbolCounts{Module: j.module(input), Symbol: *f, Function: *input.ParentOf(f)}
		if info := input.Info(); program.IsStub(f.Name) {
			body.NoLineReason = symbolized.Stub
		} else if info.Bolted && !info.HasDWARF {
			body.NoLineReason = symbolized.Untranslated
		}
		body.Shared = input.Folded(f, j.names)
		ref = j.Symbolized.AddSymbol(body)
		j.bodies[f] = ref
	}
	body := j.Symbolized.Symbol(ref)
	body.Shared, body.Stale = body.Shared || b.Build.bolt.Folded(f), body.Stale || b.stale
	return ref, body
}

// wholeBodyOf is bodyOf with a site for every instruction.
func (j *Join) wholeBodyOf(b *Binding, f *indexer.Symbol) (symbolized.Ref, *symbolized.SymbolCounts, bool) {
	ref, body := j.bodyOf(b, f)
	if body.Sites != nil {
		return ref, body, false
	}
	code := b.Build.Input.Code(f)
	body.Sites = make([]symbolized.Site, len(code))
	for i, in := range code {
		body.Sites[i].Offset = uint32(in.Address - f.Address)
	}
	return ref, body, true
}

func (j *Join) module(binary *Binary) int {
	if i := slices.Index(j.Binaries, binary); i >= 0 {
		return i
	}
	j.Binaries = append(j.Binaries, binary)
	return len(j.Binaries) - 1
}
