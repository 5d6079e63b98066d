//go:build tools

package e2e

import (
	"debug/elf"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/internal/testkit/truth"
)

// The least share of an optimized binary's instructions that must get the line that BOLT itself gives them.
const instructionTarget = 0.995

func TestInstructionsOfAnOptimizedBinaryHaveBoltsLines(t *testing.T) {
	t.Parallel()
	for _, compiler := range []string{"clang", "clang++", "gcc", "g++"} {
		t.Run(compiler, func(t *testing.T) {
			t.Parallel()
			dir, flags := t.TempDir(), []string{"-fno-pie", "-no-pie"}
			isClang := strings.HasPrefix(compiler, "clang")
			if isClang {
				flags = []string{"-fpie", "-pie"}
			}
			toolchain.Run(t, dir, "cp", workshop.Program(t, toolchain.Program{Compiler: compiler, Flags: flags}), "app")
			train(t, dir)
			optimize(t, dir, toolchain.LLVM, "app.bolt")
			optimize(t, dir, toolchain.LLVM, "app.lines", "-update-debug-sections")
			addresses := movedInstructions(t, dir, "app.bolt")
			if !slices.Equal(addresses, movedInstructions(t, dir, "app.lines")) {
				t.Fatal("BOLT laid the two outputs out differently")
			}
			want, err := truth.Lines(t.Context(), filepath.Join(dir, "app.lines"), addresses)
			if err != nil {
				t.Fatal(err)
			}
			// BOLT mixes up the names of gcc's files.
			score := scoreInstructions(addresses, lookUp(t, dir, "app.bolt", addresses), want, isClang)
			t.Logf("BOLT wrote no line table for %d of %d instructions", len(addresses)-score.Total, len(addresses))
			checkScore(t, "instructions", score, instructionTarget)
		})
	}
}

// scoreInstructions leaves out what no line table of the reference covers, as BOLT loses the lines of some of gcc's cold parts.
func scoreInstructions(addresses []uint64, got []truth.Line, want [][]truth.Line, byPath bool) (score truth.Score) {
	for i, address := range addresses {
		got, want := got[i], want[i][0]
		if want.Number == 0 && !filepath.IsAbs(want.Path) {
			continue
		}
		if score.Total++; got.Number != want.Number || byPath && want.Number > 0 && got.Path != want.Path {
			name := fmt.Sprintf("%#x, in %s and not %s", address, got.Path, want.Path)
			score.Misses = append(score.Misses, truth.Miss{Name: name, Got: uint64(got.Number), Want: uint64(want.Number)})
		}
	}
	return score
}

// movedInstructions returns the address of each instruction of the functions that BOLT rewrote.
func movedInstructions(t *testing.T, dir, binary string) (addresses []uint64) {
	t.Helper()
	symbols := symbolsOf(t, filepath.Join(dir, binary))
	for line := range strings.Lines(toolchain.Run(t, dir, "llvm-objdump", "-d", "--no-show-raw-insn", "-j", ".text", "-j", ".text.cold", binary)) {
		first, _, _ := strings.Cut(strings.TrimSpace(line), ":")
		address, err := strconv.ParseUint(first, 16, 64)
		if err == nil && slices.ContainsFunc(symbols, func(s elf.Symbol) bool {
			return elf.ST_TYPE(s.Info) == elf.STT_FUNC && address-s.Value < s.Size
		}) {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

// lookUp returns the innermost line that `hotlens lookup` gives each address.
func lookUp(t *testing.T, dir, binary string, addresses []uint64) []truth.Line {
	t.Helper()
	args := []string{"lookup", "--json", "--binary", binary}
	for _, address := range addresses {
		args = append(args, fmt.Sprintf("%#x", address))
	}
	answers := json.NewDecoder(strings.NewReader(toolchain.Run(t, dir, workshop.Hotlens(t), args...)))
	lines := make([]truth.Line, len(addresses))
	for i := range lines {
		var answer struct{ Frames []truth.ReportLine }
		if err := answers.Decode(&answer); err != nil {
			t.Fatal(err)
		}
		if len(answer.Frames) > 0 {
			lines[i] = truth.Line{Path: answer.Frames[0].Path, Number: answer.Frames[0].Line}
		}
	}
	return lines
}
