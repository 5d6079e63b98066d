//go:build tools

package unwind

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

func TestRulesAgreeWithLLVM(t *testing.T) {
	check := func(path string, atLeast int) {
		checkRows(t, path, toolchain.Run(t, "", "llvm-dwarfdump", "--debug-frame", path), atLeast)
	}
	for _, library := range []string{"libc.so.6", "libmvec.so.1"} {
		check(strings.TrimSpace(toolchain.Run(t, "", "gcc", "-print-file-name="+library)), 1000)
	}
	program := filepath.Join(t.TempDir(), "app")
	build := toolchain.Command(t.Context(), toolchain.Root(t), "go", "build", "-buildvcs=false", "-ldflags=-compressdwarf=false", "-o", program, "./internal/workspace/stacks/testdata/gowork")
	build.Env = append(build.Env, "GOARCH=arm64")
	if _, err := toolchain.Output(build); err != nil {
		t.Fatal(err)
	}
	check(program, 1000)
}
