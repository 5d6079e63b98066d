package lsp_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/lsptest"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

func TestFlameGraphLeadsToLinesAsTheyAreNow(t *testing.T) {
	t.Parallel()
	root, e := toolchain.Copy(t, "testdata/stacks/threads"), connect(t)
	folder, app := lsptest.URI(root), filepath.Join(root, "app.c")
	e.OpenFolder(root, using("perf.data"))
	e.Open(app)
	e.Replace(app, 1, 1, "// one more line\n")

	type line struct {
		Path string
		Line int
	}
	var graph struct {
		Lines  []line
		Frames struct{ Weight []uint64 }
	}
	e.Call("hotlens/flameGraph", object{"folder": folder}, &graph)
	equal(t, "the total of stacks.tsv", graph.Frames.Weight[0], 102*2_000_000)
	equal(t, "the profiled line of the call of descend", slices.Contains(graph.Lines, line{app, 36}), true)

	var at *struct {
		Range struct{ Start struct{ Line int } }
	}
	e.Call("hotlens/locate", object{"folder": folder, "path": app, "line": 36}, &at)
	equal(t, "its line now", at.Range.Start.Line+1, 37)
	e.Replace(app, 37, 38, "")
	e.Call("hotlens/locate", object{"folder": folder, "path": app, "line": 36}, &at)
	equal(t, "whether it is gone", at == nil, true)
}
