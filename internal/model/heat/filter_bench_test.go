package heat

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// BenchmarkChangeOfFilter filters a million samples in 20,000 stacks of 20 frames, and sums their heat again.
func BenchmarkChangeOfFilter(b *testing.B) {
	const functions, sites, stacks, depth, threads, samples = 1000, 20, 20_000, 20, 4, 1_000_000
	random := rand.New(rand.NewPCG(1, 1))
	p := &symbolized.Profile{Metric: symbolized.Metric{Basis: symbolized.Samples}, Inputs: make([]symbolized.Input, 1)}
	for i := range functions {
		file := &indexer.File{Path: fmt.Sprint(i, ".c")}
		p.Sources = append(p.Sources, symbolized.Source{Recorded: file, Path: file.Path, Own: i%4 == 0})
		symbol := indexer.Symbol{Name: fmt.Sprint("f", i)}
		counts := &symbolized.SymbolCounts{Symbol: symbol, Function: symbol, Sites: make([]symbolized.Site, sites)}
		for line := range uint32(sites) {
			counts.Locations = append(counts.Locations, indexer.Location{Position: indexer.Position{File: file, Line: line + 1}})
		}
		p.AddSymbol(counts)
	}
	for range stacks {
		frames := make([]symbolized.Ref, depth)
		for i := range frames {
			frames[i] = symbolized.Ref{Symbol: 1 + random.Int32N(functions), Site: random.Int32N(sites)}
		}
		for i := depth - 1; i > 0; i-- { // a call has a few callees, not all
			frames[i-1].Symbol = 1 + (frames[i].Symbol*sites+frames[i].Site+random.Int32N(2))%functions
		}
		p.AddStack(symbolized.Stack{Frames: frames, Weight: samples / stacks})
	}
	for i := range threads {
		p.Labels = append(p.Labels, symbolized.Labels{List: []symbolized.Label{{Key: symbolized.LabelTID, Value: strconv.Itoa(i)}}})
	}
	for i := range uint32(samples) {
		p.Samples = append(p.Samples, symbolized.Sample{Stack: i % stacks, Labels: random.Uint32N(threads), Count: 1, Weight: 1})
	}
	for b.Loop() {
		Of(p.Where(symbolized.Filter{Thread: "1"}), Options{Names: symname.NewMemo(nil), Details: true})
	}
}
