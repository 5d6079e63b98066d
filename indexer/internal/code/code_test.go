package code

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/objfile"
)

func TestOtherMachinesAreNamed(t *testing.T) {
	if _, err := For("EM_RISCV"); err == nil || !strings.Contains(err.Error(), "RISCV") {
		t.Errorf("got %v", err)
	}
}

func textOf(listing string) []byte {
	var text []byte
	for _, l := range readListing(listing) {
		text = append(text, l.text...)
	}
	return text
}

// checkSplit holds Split to its promise, on which equal fingerprints rest: what
// it leaves of any bytes decodes to the same sizes and control flow.
func checkSplit(t *testing.T, text []byte) {
	for _, machine := range []objfile.Architecture{objfile.AMD64, objfile.ARM64} {
		architecture, err := For(machine)
		if err != nil {
			t.Fatal(err)
		}
		fixed := bytes.Clone(text)
		architecture.Split(nil, fixed, 0x1000)
		for at := 0; at < len(text); {
			got, want := architecture.Decode(fixed[at:], 0), architecture.Decode(text[at:], 0)
			if got.Size != want.Size || max(got.Kind, Nop) != max(want.Kind, Nop) {
				t.Fatalf("%v: % x: at %d, %+v became %+v", machine, text, at, want, got)
			}
			if want.Size == 0 {
				if string(fixed[at:]) != string(text[at:]) {
					t.Fatalf("%v: % x: the bytes from %d on are no code, but changed", machine, text, at)
				}
				break
			}
			at += int(want.Size)
		}
	}
}

func TestSplitKeepsInstructionBounds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, listing := range listings(t) {
		text := textOf(listing)
		for i := range text {
			text[i] ^= byte(random.Uint32())
			checkSplit(t, text[:i])
			checkSplit(t, text[i:])
		}
	}
}

func FuzzSplit(f *testing.F) {
	for _, listing := range listings(f) {
		f.Add(textOf(listing))
	}
	f.Fuzz(checkSplit)
}
