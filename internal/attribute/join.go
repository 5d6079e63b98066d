package attribute

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute/bolt"
	"github.com/hotlens/hotlens/internal/attribute/program"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/profile"
)

// A Join adds recordings of one metric into a symbolized profile.
type Join struct {
	Symbolized *symbolized.Profile
	// Binaries are those that the symbols are in, by symbolized.SymbolCounts.Module.
	Binaries []*Binary

	names       *symname.Memo
	symbols     map[*indexer.Symbol]symbolized.Ref
	sampled     map[sampledKey]int
	outputSites map[outputKey]int
	sourceSites sourceSites
	recorded    int
}

// NewJoin returns an empty join.
func NewJoin(names *symname.Memo) *Join {
	return &Join{
		Symbolized: &symbolized.Profile{}, names: names,
		symbols: map[*indexer.Symbol]symbolized.Ref{}, sampled: map[sampledKey]int{}, outputSites: map[outputKey]int{},
	}
}

// An addition is the state of one call of Add.
type addition struct {
	*Join
	*Recording
	bindings map[*Part]*Binding
	absent   map[*Part]symbolized.Reason
	refs     []symbolized.Ref // by place
}

// Add adds a recording. Each of its parts has a binding, or else in absent the reason why not.
func (j *Join) Add(r *Recording, bindings map[*Part]*Binding, absent map[*Part]symbolized.Reason) {
	a := &addition{Join: j, Recording: r, bindings: bindings, absent: absent, refs: make([]symbolized.Ref, len(r.profile.Places))}
	metric := r.Metric()
	selectors := r.probeSelectors()
	switch {
	case len(r.series.Contexts) > 0:
		selectors = a.addContexts()
	case r.countsOnlyFunctions():
		a.addWholeFunctions()
	case r.executions() && len(r.Parts) == 0 && len(r.series.Samples) > 0:
		a.addLineCounts()
	case r.executions() && r.isSimulated():
		a.addSimulated()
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
		added.Places, added.Selectors, added.Lines = a.refs, selectors, r.profile.Lines
	}
	j.Symbolized.Inputs = append(j.Symbolized.Inputs, added)
}

// resolve returns a place's point and binding. If there is no binding, the point holds only the reason.
func (a *addition) resolve(id profile.PlaceID) (*point, *Binding) {
	part := a.slots[id].part
	if part == nil && a.profile.Places[id].Kind == profile.RuntimeAddress {
		if p, binding := a.adopter(id); p != nil {
			return p, binding
		}
	}
	if part == nil {
		return &point{lost: cmp.Or(unbound(a.profile.Places[id].Kind), symbolized.NoSymbol)}, nil
	}
	if binding := a.bindings[part]; binding != nil {
		return binding.point(id), binding
	}
	return &point{lost: a.absent[part]}, nil
}

// symbolCounts returns the counts of a function of a binding's input, adding them if they are new.
func (j *Join) symbolCounts(b *Binding, f *indexer.Symbol) (symbolized.Ref, *symbolized.SymbolCounts) {
	ref, ok := j.symbols[f]
	if !ok {
		input := b.Build.Input
		totals := &symbolized.SymbolCounts{Module: j.module(input), Symbol: *f, Function: *input.ParentOf(f)}
		if info := input.Info(); program.IsStub(f.Name) {
			totals.NoLineReason = symbolized.Stub
		} else if info.Bolted && !info.HasDWARF {
			totals.NoLineReason = symbolized.Untranslated
		}
		totals.Shared = input.Folded(f, j.names)
		ref = j.Symbolized.AddSymbol(totals)
		j.symbols[f] = ref
	}
	totals := j.Symbolized.Symbol(ref)
	totals.Shared, totals.Stale = totals.Shared || b.Build.bolt.Folded(f), totals.Stale || b.stale
	return ref, totals
}

// instructionCounts is symbolCounts with a site for every instruction. It reports whether the sites are new.
func (j *Join) instructionCounts(b *Binding, f *indexer.Symbol) (symbolized.Ref, *symbolized.SymbolCounts, bool) {
	ref, totals := j.symbolCounts(b, f)
	if totals.Sites != nil {
		return ref, totals, false
	}
	code := b.Build.Input.Code(f)
	totals.Sites = make([]symbolized.Site, len(code))
	for i, in := range code {
		totals.Sites[i].Offset = uint32(in.Address - f.Address)
	}
	return ref, totals, true
}

func (j *Join) module(binary *Binary) int {
	if i := slices.Index(j.Binaries, binary); i >= 0 {
		return i
	}
	j.Binaries = append(j.Binaries, binary)
	return len(j.Binaries) - 1
}
