//go:build tools

package code

import (
	"debug/elf"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/toolchain"
)

func TestSystemLibrariesAgreeWithObjdump(t *testing.T) {
	for _, name := range []string{"libc.so.6", "libm.so.6", "libmvec.so.1", "libstdc++.so.6"} {
		t.Run(name, func(t *testing.T) {
			checkBinary(t, strings.TrimSpace(toolchain.Run(t, ".", "gcc", "-print-file-name="+name)))
		})
	}
}

func TestGoProgramForARM64AgreesWithObjdump(t *testing.T) {
	path := filepath.Join(t.TempDir(), "buildid")
	t.Setenv("GOOS", "linux")
	t.Setenv("GOARCH", "arm64")
	toolchain.Run(t, ".", "go", "build", "-o", path, "cmd/buildid")
	checkBinary(t, path)
}

func checkBinary(t *testing.T, path string) {
	f, err := elf.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	checkListing(t, f.Machine, toolchain.Run(t, ".", "llvm-objdump", "-d", path), 10000)
}
