//go:build tools

package truth

import (
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

// With a limit of 1, valgrind itself names each instruction.
func TestBlocksHoldTheInstructionsThatRan(t *testing.T) {
	app := filepath.Join(t.TempDir(), "app")
	toolchain.Run(t, "", "gcc", "-O2", "testdata/blocks.c", "-o", app)
	code, err := disassemble(t.Context(), app)
	if err != nil || code.limit != blockLimit {
		t.Fatalf("the limit is %d: %v", code.limit, err)
	}
	var traces []*Trace
	for _, code.limit = range []int{blockLimit, 1} {
		trace, err := record(t.Context(), app, code, nil)
		if err != nil {
			t.Fatal(err)
		}
		traces = append(traces, trace)
	}
	if got, want := traces[0], traces[1]; len(want.hits) < 2*blockLimit || !maps.Equal(got.hits, want.hits) || !slices.Equal(got.branches, want.branches) {
		t.Errorf("by blocks:\n%s\nby instructions:\n%s", got.Preaggregated(), want.Preaggregated())
	}
}
