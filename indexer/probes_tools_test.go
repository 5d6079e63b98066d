//go:build tools

package indexer

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

func buildWithProbes(t *testing.T, command string) string {
	t.Helper()
	path, words := filepath.Join(t.TempDir(), "app"), strings.Fields(command)
	toolchain.Run(t, "testdata/probes", words[0], append(words[1:], "-g", "-fpseudo-probe-for-profiling", "-o", path)...)
	return path
}

func profgenDump(t *testing.T, path string) string {
	t.Helper()
	return toolchain.Run(t, ".", "llvm-profgen", "--binary="+path, "--perfscript="+os.DevNull, "--output="+os.DevNull,
		"--show-disassembly-only", "--show-pseudo-probe")
}

func TestProbesOfFreshBuildsAgreeWithProfgen(t *testing.T) {
	for _, command := range []string{
		"clang -O0 -fuse-ld=bfd -nostdlib main.c other.c",
		"clang -O2 -fuse-ld=lld -nostdlib -flto main.c other.c",
		"clang -O2 -fuse-ld=lld -nostdlib -ffunction-sections -Wl,--gc-sections main.c other.c",
		"clang -O2 -fuse-ld=lld -nostdlib -mllvm -enable-fs-discriminator main.c other.c",
		"clang -O2 -fuse-ld=lld -nostdlib -static --target=aarch64-linux-gnu main.c other.c",
	} {
		t.Run(command, func(t *testing.T) {
			path := buildWithProbes(t, command)
			_, p := probesOf(t, path)
			checkProbes(t, p, profgenDump(t, path))
		})
	}
}

func TestProbesOfCoroutine(t *testing.T) {
	path := buildWithProbes(t, "clang++ -std=c++20 -O2 -fuse-ld=lld -Wl,--emit-relocs coroutine.cpp")
	b, p := probesOf(t, path)
	checkProbes(t, p, profgenDump(t, path))
	for _, name := range []string{"_Z3geni", "_Z3geni.resume", "_Z3geni.destroy"} {
		if d := p.DescriptorOf(*b.Symbols().Named(name)[0]); d == nil || d.Name != "_Z3geni" {
			t.Errorf("%s has the descriptor %+v", name, d)
		}
	}
	for _, release := range []int{19, 22} {
		bolted := filepath.Join(t.TempDir(), "bolted")
		toolchain.Run(t, ".", toolchain.OfLLVM(release, "llvm-bolt"), path, "-o", bolted, "-reorder-blocks=reverse")
		_, p = probesOf(t, bolted)
		checkProbes(t, p, profgenDump(t, bolted))
	}
}

// gold keeps the probes of the functions that it discards.
func TestProbesOfDiscardedFunctionsAreLeftOut(t *testing.T) {
	b, p := probesOf(t, buildWithProbes(t, "clang -O2 -fuse-ld=gold -nostdlib -ffunction-sections -Wl,--gc-sections main.c other.c"))
	if len(b.Symbols().Named("unused")) > 0 || p.Descriptor(GUID("unused")) == nil {
		t.Fatal("unused should have a descriptor and no symbol")
	}
	got := spellProbes(p, p.All())
	if len(got) < 20 || strings.Contains(strings.Join(got, "\n"), "unused") {
		t.Errorf("got %q", got)
	}
}
