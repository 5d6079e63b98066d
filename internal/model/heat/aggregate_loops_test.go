package heat

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// randomBody returns a aggregator with one symbol of nested scopes and overlapping loops.
func randomBody(r *rand.Rand, sites int) *aggregator {
	symbol, in := &symbolized.SymbolCounts{}, &scope{}
	var lines []*line
	var scopes []*scope
	for i := range sites {
		switch step := r.IntN(6); {
		case step == 0 && in.parent != nil:
			in = in.parent
		case step == 1 && in.depth < 8:
			in = &scope{parent: in, depth: in.depth + 1}
		case step == 2 && i > 0: // the compiler interleaves the code of calls
			in = scopes[max(0, i-1-r.IntN(8))]
		}
		symbol.Sites = append(symbol.Sites, symbolized.Site{Count: r.Uint64N(5)})
		lines, scopes = append(lines, []*line{nil, {}, {}, {}}[r.IntN(4)]), append(scopes, in)
		if r.IntN(8) == 0 {
			to := symbolized.Ref{Symbol: 1, Site: int32(r.IntN(sites))}
			symbol.Jumps = append(symbol.Jumps, symbolized.Jump{Site: int32(i), Edges: []symbolized.Edge{{To: to, Count: r.Uint64N(4)}}})
		}
	}
	return &aggregator{profile: &symbolized.Profile{Symbols: []*symbolized.SymbolCounts{symbol}}, linesOf: [][]*line{lines}, scopesOf: [][]*scope{scopes}}
}

// depthsByDefinition visits every site of every loop.
func depthsByDefinition(s *aggregator) []loopDepth {
	symbol := s.profile.Symbols[0]
	depths := make([]loopDepth, len(symbol.Sites))
	for _, jump := range symbol.Jumps {
		var first, last, all *scope
		way := jump.Edges[0]
		for i := way.To.Site; i <= jump.Site && way.Count > 0; i++ {
			if symbol.Sites[i].Count > 0 && s.linesOf[0][i] != nil {
				last = s.scopesOf[0][i]
				first, all = cmp.Or(first, last), enclosing(cmp.Or(all, last), last)
			}
		}
		for i := way.To.Site; i <= jump.Site && first != nil; i++ {
			depths[i] = loopDepth{max(depths[i].certain, all.depth), max(depths[i].possible, enclosing(first, last).depth)}
		}
	}
	return depths
}

func TestLoopDepthsMatchTheirDefinition(t *testing.T) {
	for seed := range uint64(2000) {
		s := randomBody(rand.New(rand.NewPCG(seed, 0)), 60)
		if got, want := s.loopDepths(0), depthsByDefinition(s); !slices.Equal(got, want) {
			t.Fatalf("seed %d: depths = %v, want %v", seed, got, want)
		}
	}
}

func BenchmarkLoopDepthsOfHugeFunction(b *testing.B) {
	s := randomBody(rand.New(rand.NewPCG(1, 0)), 1_000_000)
	for b.Loop() {
		s.loopDepths(0)
	}
}
