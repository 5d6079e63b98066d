package lsp_test

import (
	"path/filepath"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

func TestFunctionThatBoltLeftUnoptimized(t *testing.T) {
	root := toolchain.Copy(t, "testdata/releases")
	e := connect(t)
	e.OpenFolder(root, using("bat-23.yaml"))
	main := filepath.Join(root, "main.c")
	e.Open(main)
	contains(t, e.Hover(main, 22, 35), "BOLT left this function unoptimized")
	var ranked struct{ Unoptimized []struct{ Name string } }
	e.Call("hotlens/hotspots", nil, &ranked)
	if len(ranked.Unoptimized) != 1 || ranked.Unoptimized[0].Name != "untrained" {
		t.Errorf("got %+v", ranked)
	}
}
