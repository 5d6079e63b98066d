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
	body    *symbolized.SymbolCounts
	fresh   bool // no earlier recording has added to body

	records   cfg.Records
	exits     map[int][]symbolized.Edge // by instruction
	unclaimed uint64                    // entries from outside the binary
	claimed   map[int]bool              // calls that were counted by their callee
	graph     *cfg.Graph
	counts    []uint64
	doubtful  []bool // by instruction; nil unless the profile is exhaustive
	calls     []symbolized.Call
}

func (f *function) buildGraph() {
	f.graph = cfg.NewGraph(f.code, &f.records, f.binding.Build.Input.NoReturn)
}

func (f *function) count() { f.counts = f.graph.Counts() }

// addCounts adds the function's counts to its body.
func (f *function) addCounts() {
	for i, count := range f.counts {
		site := &f.body.Sites[i]
		saturate.Grow(&site.Count, count)
		site.Never = site.Count == 0 && f.doubtful != nil && !f.doubtful[i] && (site.Never || f.fresh)
	}
	f.binding.Build.markCold(f.symbol, f.body.Sites)
	if f.body.Function == f.body.Symbol && (f.counts[0] > 0 || f.doubtful == nil || !f.doubtful[0]) {
		f.body.HasEntries = true
		saturate.Grow(&f.body.Entries, saturate.Sub(f.counts[0], f.graph.LoopsToStart()))
	}
}

// addJumps adds the ways that the function's jumps went to its body.
func (f *function) addJumps() {
	jumps := f.graph.Jumps()
	if f.body.Jumps == nil {
		f.body.Jumps = slices.Grow(f.body.Jumps, len(jumps))
	}
	var ways []symbolized.Edge
	for _, jump := range jumps {
		ways = append(ways[:0], f.exits[jump.At]...)
		for _, way := range jump.Taken {
			if way.To != cfg.Elsewhere {
				ways = append(ways, symbolized.Edge{To: f.ref.At(way.To), Count: way.Count, Taken: true})
			}
		}
		if f.code[jump.At].Kind == indexer.ConditionalJump && jump.At+1 < len(f.code) {
			if len(ways) == 0 {
				ways = append(ways, symbolized.Edge{Taken: true})
				if target := f.code.Target(jump.At); target >= 0 {
					ways[0].To = f.ref.At(target)
				}
			}
			ways = append(ways, symbolized.Edge{To: f.ref.At(jump.At + 1), Count: jump.FellThrough})
		}
		addJump(f.body, symbolized.Jump{Site: int32(jump.At), Edges: ways, Mispredicted: jump.Mispredicted})
	}
}

// addJump adds to the counts of a jump that an earlier recording may have seen too.
func addJump(body *symbolized.SymbolCounts, jump symbolized.Jump) {
	i, ok := slices.BinarySearchFunc(body.Jumps, jump.Site, func(j symbolized.Jump, site int32) int { return cmp.Compare(j.Site, site) })
	if !ok {
		body.Jumps = slices.Insert(body.Jumps, i, symbolized.Jump{Site: jump.Site, Edges: make([]symbolized.Edge, 0, len(jump.Edges))})
	}
	sum := &body.Jumps[i]
	saturate.Grow(&sum.Mispredicted, jump.Mispredicted)
	conditional := len(jump.Edges) == 2 && !jump.Edges[1].Taken
	for _, way := range jump.Edges {
		k := slices.IndexFunc(sum.Edges, func(w symbolized.Edge) bool { return w.Taken == way.Taken && (conditional || w.To == way.To) })
		if k < 0 {
			sum.Edges = append(sum.Edges, way)
		} else {
			sum.Edges[k].To = cmp.Or(sum.Edges[k].To, way.To)
			saturate.Grow(&sum.Edges[k].Count, way.Count)
		}
	}
}
