//go:build tools

package disasm

import (
	"encoding/hex"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/objfile"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

const x86Target = 0.998

func TestMnemonicsOfVectorizedLoops(t *testing.T) {
	for _, test := range []struct {
		architecture      objfile.Architecture
		target, processor string
		share             float64
	}{
		{objfile.AMD64, "x86_64-linux-gnu", "x86-64-v3", x86Target},
		{objfile.AMD64, "x86_64-linux-gnu", "x86-64-v4", x86Target},
		// These have no target. The shares keep them from getting worse.
		{objfile.ARM64, "aarch64-linux-gnu", "armv8.2-a", 0.98},
		{objfile.ARM64, "aarch64-linux-gnu", "armv9-a", 0.98},
	} {
		t.Run(test.processor, func(t *testing.T) {
			t.Parallel()
			object := filepath.Join(t.TempDir(), "loops.o")
			toolchain.Run(t, "testdata", "clang", "--target="+test.target, "-march="+test.processor, "-O3", "-ffast-math", "-c", "loops.c", "-o", object)
			checkMnemonics(t, test.architecture, object, test.share)
		})
	}
}

func TestMnemonicsOfTheCLibrary(t *testing.T) {
	library, stripped := strings.TrimSpace(toolchain.Run(t, ".", "gcc", "-print-file-name=libc.so.6")), filepath.Join(t.TempDir(), "libc")
	// llvm-objdump would follow these to a debug file, and list that.
	toolchain.Run(t, ".", "objcopy", "-R", ".note.gnu.build-id", "-R", ".gnu_debuglink", library, stripped)
	checkMnemonics(t, objfile.AMD64, stripped, x86Target)
}

func checkMnemonics(t *testing.T, architecture objfile.Architecture, path string, target float64) {
	args := []string{"-d", path}
	if architecture == objfile.AMD64 {
		args = append(args, "--x86-asm-syntax=intel")
	}
	var all, same, undecoded int
	differences := map[string]int{}
	var prefix []byte
	for line := range strings.Lines(toolchain.Run(t, ".", "llvm-objdump", args...)) {
		head, text, ok := strings.Cut(line, "\t")
		_, digits, hasAddress := strings.Cut(head, ": ")
		code, err := hex.DecodeString(strings.ReplaceAll(digits, " ", ""))
		if !ok || !hasAddress || err != nil || len(code) == 0 {
			continue
		}
		if architecture == objfile.ARM64 {
			slices.Reverse(code)
		}
		want := mnemonic(text)
		if code, prefix = append(prefix, code...), nil; want == "" { // llvm-objdump gives lock a line of its own
			prefix = code
			continue
		}
		all++
		switch in := Decode(architecture, code, 0x1000, Intel); {
		case in.Undecoded:
			undecoded++
			differences[want+" as bytes"]++
		case mnemonic(in.Text) == want || isSynonym(mnemonic(in.Text), want):
			same++
		default:
			differences[want+" as "+mnemonic(in.Text)]++
		}
	}
	share := float64(same) / float64(max(all, 1))
	t.Logf("%d instructions: %.3f%% have the same mnemonic, and %.3f%% are bytes: %v", all, 100*share, 100*float64(undecoded)/float64(max(all, 1)), differences)
	if share < target {
		t.Errorf("the target is %.1f%%", 100*target)
	}
}

func mnemonic(text string) string {
	for word := range strings.FieldsSeq(text) {
		if !slices.Contains([]string{"lock", "rep", "repne", "notrack", "bnd", "data16"}, word) {
			return word
		}
	}
	return ""
}

// isSynonym reports whether llvm-objdump's mnemonic is ours with an operand folded into it.
func isSynonym(ours, theirs string) bool {
	comparison := regexp.MustCompile(`^(v?p?cmp)[a-z_]+?(u?[bwdq]|[ps][sd])$`)
	return ours == "mov" && theirs == "movabs" || comparison.ReplaceAllString(theirs, "$1$2") == ours
}
