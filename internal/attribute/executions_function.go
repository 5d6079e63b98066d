package attribute

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute/cfg"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// A function is what one recording says of one function of an input.
type function struct {
	symbol  *indexer.Symbol
	binding *Binding
	code    cfg.Code
	ref     symbolized.Ref
	totals  *symbolized.SymbolCounts
	isNew   bool // no earlier recording has added to the totals

	records         cfg.Records
	exits           map[int][]symbolized.Edge // by instruction
	externalEntries uint64                    // entries from outside the binary
	countedByCallee map[int]bool              // calls that were counted by their callee
	graph           *cfg.Graph
	counts          []uint64
	maybeExecuted   []bool // by instruction; nil unless the profile is exhaustive
	calls           []symbolized.Call
	output          *symbolized.Output // nil unless runs were recorded in code that BOLT made of it
}

func (f *function) buildGraph() {
	f.graph = cfg.NewGraph(f.code, &f.records, f.binding.Build.Input.NoReturn)
}

func (f *function) count() { f.counts = f.graph.Counts() }

// addCounts adds the function's counts to its totals.
func (f *function) addCounts() {
	for i, count := range f.counts {
		site := &f.totals.Sites[i]
		saturate.Grow(&site.Count, count)
		site.Never = site.Count == 0 && f.maybeExecuted != nil && !f.maybeExecuted[i] && (site.Never || f.isNew)
	}
	f.binding.Build.markLayout(f.symbol, f.totals.Sites)
	f.addOutput()
	if f.totals.Function == f.totals.Symbol && (f.counts[0] > 0 || f.maybeExecuted == nil || !f.maybeExecuted[0]) {
		f.totals.HasEntries = true
		saturate.Grow(&f.totals.Entries, saturate.Sub(f.counts[0], f.graph.LoopsToStart()))
	}
}

// addJumps adds the edges of the function's jumps to its totals.
func (f *function) addJumps() {
	jumps := f.graph.Jumps()
	if f.totals.Jumps == nil {
		f.totals.Jumps = slices.Grow(f.totals.Jumps, len(jumps))
	}
	edges := make([]symbolized.Edge, 0, 2*len(jumps)) // each jump takes its own off the front
	for _, jump := range jumps {
		edges = append(edges[len(edges):], f.exits[jump.At]...)
		for _, edge := range jump.Taken {
			if edge.To != cfg.Elsewhere {
				edges = append(edges, symbolized.Edge{To: f.ref.At(edge.To), Count: edge.Count, Taken: true})
			}
		}
		if f.code[jump.At].Kind == indexer.ConditionalJump && jump.At+1 < len(f.code) {
			if len(edges) == 0 {
				edges = append(edges, symbolized.Edge{Taken: true})
				if target := f.code.Target(jump.At); target >= 0 {
					edges[0].To = f.ref.At(target)
				}
			}
			edges = append(edges, symbolized.Edge{To: f.ref.At(jump.At + 1), Count: jump.FellThrough})
		}
		addJump(f.totals, symbolized.Jump{Site: int32(jump.At), Edges: edges, Mispredicted: jump.Mispredicted})
	}
}

// addJump adds to the counts of a jump that an earlier recording may have seen too. It may keep and change the list of edges.
func addJump(totals *symbolized.SymbolCounts, jump symbolized.Jump) {
	i, ok := slices.BinarySearchFunc(totals.Jumps, jump.Site, func(j symbolized.Jump, site int32) int { return cmp.Compare(j.Site, site) })
	if !ok {
		totals.Jumps = slices.Insert(totals.Jumps, i, symbolized.Jump{Site: jump.Site, Edges: jump.Edges[:0:len(jump.Edges)]})
	}
	sum := &totals.Jumps[i]
	saturate.Grow(&sum.Mispredicted, jump.Mispredicted)
	conditional := len(jump.Edges) == 2 && !jump.Edges[1].Taken
	for _, edge := range jump.Edges {
		k := slices.IndexFunc(sum.Edges, func(w symbolized.Edge) bool { return w.Taken == edge.Taken && (conditional || w.To == edge.To) })
		if k < 0 {
			sum.Edges = append(sum.Edges, edge)
		} else {
			sum.Edges[k].To = cmp.Or(sum.Edges[k].To, edge.To)
			saturate.Grow(&sum.Edges[k].Count, edge.Count)
		}
	}
}
