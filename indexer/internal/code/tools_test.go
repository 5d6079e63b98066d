//go:build tools

package code

import (
	"debug/elf"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/objfile"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

func TestSystemLibrariesAgreeWithObjdump(t *testing.T) {
	for _, name := range []string{"libc.so.6", "libm.so.6", "libmvec.so.1", "libstdc++.so.6"} {
		t.Run(name, func(t *testing.T) {
			checkBinary(t, strings.TrimSpace(toolchain.Run(t, ".", "gcc", "-print-file-name="+name)))
		})
	}
}

// Random bytes reach the instructions that compilers seldom write.
func TestRandomBytesAgreeWithObjdump(t *testing.T) {
	text := make([]byte, 1<<20)
	if _, err := rand.NewChaCha8([32]byte{}).Read(text); err != nil {
		t.Fatal(err)
	}
	for _, target := range []string{"x86_64", "aarch64"} {
		t.Run(target, func(t *testing.T) {
			dir := t.TempDir()
			toolchain.WriteFile(t, filepath.Join(dir, "text"), text)
			format := map[string]string{"x86_64": "elf64-x86-64", "aarch64": "elf64-littleaarch64"}[target]
			toolchain.Run(t, dir, "llvm-objcopy", "-I", "binary", "-O", format, "--rename-section", ".data=.text,code", "text", "text.o")
			checkBinary(t, filepath.Join(dir, "text.o"))
		})
	}
}

func checkBinary(t *testing.T, path string) {
	f, err := elf.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	// If it finds a separate debug file, llvm-objdump lists that instead, which has no code.
	checkListing(t, map[elf.Machine]objfile.Architecture{elf.EM_X86_64: objfile.AMD64, elf.EM_AARCH64: objfile.ARM64}[f.Machine], toolchain.Run(t, ".", "llvm-objdump", "-d", "--debug-file-directory="+t.TempDir(), path), 10000)
}
