//go:build tools

package indexer

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

func TestFingerprintAcrossToolchains(t *testing.T) {
	for _, command := range []string{
		"gcc -O0 -fPIE -pie",
		"gcc -O2 -fPIE -pie -fno-toplevel-reorder",
		"gcc -O2 -fPIC -shared -DSHARED -fno-plt -fno-toplevel-reorder",
		"gcc -O3 -fno-pic -no-pie -march=x86-64-v3 -fno-toplevel-reorder",
		"clang -fuse-ld=lld -O0 -fno-pic -no-pie",
		"clang -fuse-ld=lld -O2 -fno-pic -no-pie",
		"clang -fuse-ld=lld -O2 -fPIE -pie -march=x86-64-v4",
		"clang -fuse-ld=lld --target=aarch64-linux-gnu -O0 -fno-pic -static",
		"clang -fuse-ld=lld --target=aarch64-linux-gnu -O2 -fno-pic -static",
		"clang -fuse-ld=lld --target=aarch64-linux-gnu -O2 -fPIC -shared -DSHARED",
	} {
		t.Run(command, func(t *testing.T) {
			path, words := filepath.Join(t.TempDir(), "app"), strings.Fields(command+" -w -nostdlib -Wl,-e,same_one app.c")
			for suffix, define := range map[string]string{"": "-DBASE", ".moved": "-DMOVED", ".changed": "-DCHANGED"} {
				toolchain.Run(t, "testdata/fingerprint", words[0], slices.Concat(words[1:], []string{define, "-o", path + suffix})...)
			}
			checkFingerprints(t, path)
		})
	}
}

// The C and C++ libraries, linked in two random orders, are real code that only moved.
func TestFingerprintSurvivesShuffledSections(t *testing.T) {
	for _, mode := range []string{"-static", "-static-pie"} {
		t.Run(mode, func(t *testing.T) {
			dir := t.TempDir()
			toolchain.Run(t, "testdata/probes", "clang++", "-std=c++20", "-O2", "-c", "coroutine.cpp", "-o", filepath.Join(dir, "main.o"))
			link := func(seed string) map[string]fingerprinted {
				toolchain.Run(t, dir, "clang++", "-fuse-ld=lld", mode, "main.o", "-o", seed, "-Wl,--whole-archive,-lstdc++,--no-whole-archive",
					"-Wl,--shuffle-sections=.text*="+seed, "-Wl,--shuffle-sections=.rodata*="+seed, "-Wl,--shuffle-sections=.data*="+seed, "-Wl,--shuffle-sections=.bss*="+seed)
				return fingerprintsOf(t, filepath.Join(dir, seed))
			}
			first, second := link("1"), link("2")
			var differing []string
			for name, f := range first {
				if second[name].sum != f.sum {
					differing = append(differing, name)
				} else if !slices.Equal(second[name].offsets, f.offsets) {
					t.Errorf("%s has its instructions elsewhere", name)
				}
			}
			slices.Sort(differing)
			t.Logf("%d of %d functions differ", len(differing), len(first))
			if len(first) < 5000 || len(differing) > len(first)/100 {
				t.Errorf("want at least 5000 functions, of which at most one in a hundred differs: %v", differing)
			}
		})
	}
}

// BenchmarkCode reads every function of the C++ library.
func BenchmarkCode(b *testing.B) {
	library := mustOpen(b, strings.TrimSpace(toolchain.Run(b, ".", "gcc", "-print-file-name=libstdc++.so.6")))
	b.Run("Instructions", func(b *testing.B) {
		total := 0
		for b.Loop() {
			for _, s := range library.Symbols().All() {
				instructions, err := library.AppendInstructions(nil, s, nil)
				if err != nil {
					b.Fatal(err)
				}
				total += len(instructions)
			}
		}
		b.ReportMetric(float64(total)/b.Elapsed().Seconds(), "instructions/s")
	})
	b.Run("Fingerprint", func(b *testing.B) {
		for b.Loop() {
			for _, s := range library.Symbols().All() {
				if _, err := library.Fingerprint(s); err != nil {
					b.Fatal(err)
				}
			}
		}
		b.ReportMetric(float64(b.N*len(library.Symbols().All()))/b.Elapsed().Seconds(), "functions/s")
	})
}
