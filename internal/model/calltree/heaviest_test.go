package calltree

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// randomStacks returns a profile whose functions call each other at random.
func randomStacks(stacks, functions, maxDepth int) *symbolized.Profile {
	r, p := rand.New(rand.NewPCG(1, 2)), &symbolized.Profile{}
	var refs []symbolized.Ref
	for i := range functions {
		refs = append(refs, p.AddUnresolved(symbolized.Unresolved{Symbol: fmt.Sprint("f", i), Reason: symbolized.JIT}))
	}
	for range stacks {
		stack := symbolized.Stack{Weight: 1 + r.Uint64N(9)}
		for range 1 + r.IntN(maxDepth) {
			stack.Frames = append(stack.Frames, refs[r.IntN(functions)])
		}
		p.AddStack(stack)
	}
	p.AddUnattributed(symbolized.Lost, 7)
	return p
}

func anyFrame(*symbolized.Frame) bool { return true }

type weights struct{ Total, Self uint64 }

func (b *Branch) collect(path string, into map[string]weights) map[string]weights {
	into[path] = weights{b.Total, b.Self}
	for _, child := range b.Children {
		child.collect(path+";"+child.Function.Symbol, into)
	}
	return into
}

func TestHeaviestIsTheTopOfTheWholeTree(t *testing.T) {
	p := randomStacks(3000, scannedChildren+2, 5)
	want := map[string]weights{}
	var collect func(n *Node, path string)
	collect = func(n *Node, path string) {
		want[path] = weights{n.Total, n.Self}
		for _, child := range n.Children {
			collect(child, path+";"+child.Function.Symbol)
		}
	}
	collect(TopDown(p), "")

	root, whole := Heaviest(t.Context(), p, len(want)-1, anyFrame)
	if diff := cmp.Diff(want, root.collect("", map[string]weights{})); diff != "" || !whole {
		t.Errorf("whole = %v (-TopDown +Heaviest):\n%s", whole, diff)
	}

	const limit = 50
	root, whole = Heaviest(t.Context(), p, limit, anyFrame)
	got, lightest := root.collect("", map[string]weights{}), uint64(math.MaxUint64)
	if whole || len(got) != limit+1 {
		t.Errorf("got %d nodes, and whole = %v", len(got), whole)
	}
	for _, w := range got {
		lightest = min(lightest, w.Total)
	}
	for path, w := range want {
		if kept, ok := got[path]; ok && kept != w || !ok && w.Total > lightest {
			t.Errorf("%s has %v, want %v", path, kept, w)
		}
	}
}

func BenchmarkHeaviest(b *testing.B) {
	p := randomStacks(100_000, 16, 60)
	b.Run("Heaviest", func(b *testing.B) {
		for b.Loop() {
			Heaviest(b.Context(), p, 200_000, anyFrame)
		}
	})
	b.Run("TopDown", func(b *testing.B) {
		for b.Loop() {
			TopDown(p)
		}
	})
}

func TestQueriesStopWithTheirContext(t *testing.T) {
	p, chain := randomStacks(300, 3, 8), Chain{{Symbol: "f0"}}
	p.Metric.Basis = symbolized.Samples
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for _, ctx := range []context.Context{t.Context(), ended} {
		root, _ := Heaviest(ctx, p, 100, anyFrame)
		for query, found := range map[string]int{
			"Heaviest": len(root.Children), "OwnCallers": len(OwnCallers(ctx, p, chain)),
			"OwnCallees": len(OwnCallees(ctx, p, chain)), "FunctionsAt": len(FunctionsAt(ctx, p, "", 0)),
		} {
			if (found == 0) != (ctx == ended) {
				t.Errorf("%s found %d functions, and its context's error is %v", query, found, ctx.Err())
			}
		}
	}
}
