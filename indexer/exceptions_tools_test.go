//go:build tools

package indexer_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

func TestGuardedHoldsTheCallsInATryBlock(t *testing.T) {
	const source = `
volatile int n;
extern "C" __attribute__((noinline)) void outside() { if (n == 1) throw 1; }
extern "C" __attribute__((noinline)) void inside() { if (n == 2) throw 2; }
int main() { outside(); try { inside(); } catch (int) { n = 0; } outside(); }
`
	dir := t.TempDir()
	toolchain.WriteFile(t, filepath.Join(dir, "a.cpp"), source)
	for _, build := range [][]string{{"g++"}, {"g++", "-fno-pie", "-no-pie"}, {"clang++"}, {"clang++", "-fno-pie", "-no-pie", "-fuse-ld=lld"}} {
		toolchain.Run(t, dir, build[0], append(build[1:], "-O2", "a.cpp", "-o", "app")...)
		b, err := indexer.Open(filepath.Join(dir, "app"), indexer.Options{})
		if err != nil {
			t.Fatal(err)
		}
		main := *b.Symbols().Named("main")[0]
		ranges, rangesErr := b.Guarded(main)
		code, codeErr := b.AppendInstructions(nil, main, nil)
		var guarded []string
		for _, in := range code {
			if in.Kind == indexer.Call && slices.ContainsFunc(ranges, func(r indexer.Range) bool { return r.Start <= in.Address && in.Address < r.End }) {
				guarded = append(guarded, b.Symbols().At(in.Target).Name)
			}
		}
		if err := b.Close(); err != nil || !slices.Equal(guarded, []string{"inside"}) {
			t.Errorf("%v: guarded calls %v (%v, %v, %v), want inside alone", build, guarded, rangesErr, codeErr, err)
		}
	}
}
