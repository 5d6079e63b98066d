//go:build tools

package e2e

import (
	"path/filepath"
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

func TestClangsCoverageAgreesWithLLVMCov(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	toolchain.WriteFile(t, filepath.Join(dir, "covered.cpp"), toolchain.ReadFile(t, "testdata/covered.cpp"))
	toolchain.Run(t, dir, "clang++", "-fprofile-instr-generate", "-fcoverage-mapping", "covered.cpp", "-o", "app")
	toolchain.Run(t, dir, "./app")
	toolchain.Run(t, dir, "llvm-profdata", "merge", "default.profraw", "-o", "app.profdata")
	toolchain.WriteFile(t, filepath.Join(dir, "app.lcov"), toolchain.Run(t, dir, "llvm-cov", "export", "-format=lcov", "-instr-profile", "app.profdata", "app"))

	want, got := map[int]uint64{}, map[int]uint64{}
	listing := toolchain.Run(t, dir, "llvm-cov", "show", "-show-instantiations=false", "-instr-profile", "app.profdata", "app")
	for _, match := range regexp.MustCompile(`(?m)^ *(\d+)\| *(\d+)\|`).FindAllStringSubmatch(listing, -1) {
		want[int(number(t, match[1], 10))] = number(t, match[2], 10)
	}
	for _, l := range reportIn(t, dir).Lines {
		got[l.Line] = l.Count
	}
	const inSquare, inLambda = 9, 17
	if diff := cmp.Diff(want, got); diff != "" || got[inSquare] != 20+7 || got[inLambda] != 30 {
		t.Errorf("got %v (-llvm-cov +hotlens):\n%s", got, diff)
	}
}
