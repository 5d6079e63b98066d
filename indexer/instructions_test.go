package indexer

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/indexer/internal/code"
	"github.com/hotlens/hotlens/internal/objfile"
)

func TestInstructionsAgreeWithProfgen(t *testing.T) {
	listed := map[string][]string{}
	for line := range strings.Lines(probeDump(t, "plain")) {
		if words := strings.Fields(line); len(words) > 1 {
			listed[words[0]] = words[1:]
		}
	}
	kinds := map[string]Kind{"callq": Call, "jmp": Jump, "retq": Return, "nop": Nop, "nopl": Nop, "nopw": Nop}
	b := mustOpen(t, "testdata/probes/plain")
	for _, s := range b.Symbols().All() {
		instructions, err := b.AppendInstructions(nil, s, nil)
		if err != nil {
			t.Fatal(err)
		}
		next := s.Address
		for _, got := range instructions {
			words := listed[fmt.Sprintf("%x:", next)]
			if words == nil {
				t.Fatalf("no instruction starts at %#x", next)
			}
			want := Instruction{Address: next, Size: got.Size, Kind: kinds[words[0]]}
			if want.Kind == Plain && words[0][0] == 'j' {
				want.Kind = ConditionalJump
			}
			if operand := words[len(words)-1]; strings.HasPrefix(operand, "0x") {
				if _, err := fmt.Sscan(operand, &want.Target); err != nil {
					t.Fatal(err)
				}
			}
			if got != want {
				t.Errorf("%s: got %+v, want %+v", words, got, want)
			}
			next += Address(got.Size)
		}
		if next != s.Address+Address(s.Size) {
			t.Errorf("the instructions of %+v end at %#x", s, next)
		}
	}
}

func TestDecodingResumesAfterData(t *testing.T) {
	x86, err := code.For(objfile.AMD64)
	if err != nil {
		t.Fatal(err)
	}
	const xor, data, nop, ret, halfACall = "\x31\xc0", "\x06\x07", "\x90", "\xc3", "\xe8\x00"
	text := []byte(xor + data + nop + ret + halfACall)
	for _, test := range []struct{ restarts, want []Address }{
		{nil, []Address{100}},
		{[]Address{101, 102, 104}, []Address{100, 104, 105}},
		{[]Address{50, 103, 105, 200}, []Address{100, 105}},
	} {
		var got []Address
		for _, in := range decodeAll(nil, x86, text, 100, test.restarts) {
			got = append(got, in.Address)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("with restarts %v: got %v, want %v", test.restarts, got, test.want)
		}
	}
}
