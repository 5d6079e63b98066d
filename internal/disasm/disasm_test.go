package disasm

import (
	"encoding/hex"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/objfile"
)

func TestMendsOfTheDecoder(t *testing.T) {
	for _, test := range []struct {
		architecture objfile.Architecture
		code         string
		syntax       Syntax
		want         string
		data         uint64
	}{
		{objfile.AMD64, "f30f1efa", Intel, "endbr64", 0},
		{objfile.AMD64, "c5f877", Intel, "vzeroupper", 0},
		{objfile.AMD64, "7ffe", Intel, "jg 0x1004", 0},
		{objfile.AMD64, "4801d8", ATT, "add %rbx,%rax", 0},
		{objfile.AMD64, "488b8500ffffff", Intel, "mov rax, qword ptr [rbp-0x100]", 0},
		{objfile.AMD64, "488d05f0ffffff", Intel, "lea rax, [rip-0x10]", 0xffb},
		{objfile.AMD64, "c5fc280510000000", Intel, "vmovaps ymm0, ymmword ptr [rip+0x10]", 0x101c},
		{objfile.AMD64, "62f27e4828c1", Intel, "vpmovm2b zmm0, k1", 0},
		{objfile.AMD64, "62f17c585a00", Intel, "vcvtps2pd zmm0, dword ptr [rax]{1to8}", 0},
		{objfile.AMD64, "62f57c4858c1", Intel, ".byte 0x62, 0xf5, 0x7c, 0x48, 0x58, 0xc1", 0}, // vaddph, not vaddps
		{objfile.AMD64, "660fae30", Intel, ".byte 0x66, 0x0f, 0xae, 0x30", 0},                 // clwb, not xsaveopt
		{objfile.AMD64, "c53058", Intel, ".byte 0xc5, 0x30, 0x58", 0},
		{objfile.AMD64, "9090", Intel, ".byte 0x90, 0x90", 0},
		{objfile.ARM64, "ffffff17", Intel, "b 0x1000", 0},
		{objfile.ARM64, "000000b0", Intel, "adrp x0, 0x2000", 0},
		{objfile.ARM64, "4100e0f8", Intel, "ldaddal x0, x1, [x2]", 0},
		{objfile.ARM64, "41fca088", Intel, "casl w0, w1, [x2]", 0},
		{objfile.ARM64, "41c0bf38", Intel, "ldaprb w1, [x2]", 0},
		{objfile.ARM64, "2094826e", Intel, "udot v0.4s, v1.16b, v2.16b", 0},
		{objfile.ARM64, "e1e39825", Intel, "ptrue p1.s", 0},
		{objfile.ARM64, "e8e33104", Intel, "incb x8, all, mul #2", 0},
		{objfile.ARM64, "5f2403d5", Intel, "bti c", 0},
		{objfile.ARM64, "bf2303d5", Intel, "autiasp", 0},
		{objfile.ARM64, "ffffffff", Intel, ".inst 0xffffffff", 0},
	} {
		code, err := hex.DecodeString(test.code)
		if err != nil {
			t.Fatal(err)
		}
		want := Instruction{test.want, test.data, strings.HasPrefix(test.want, ".")}
		if got := Decode(test.architecture, code, 0x1004, test.syntax); got != want {
			t.Errorf("%s is %+v, want %+v", test.code, got, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"\x62\xf1\x7c\x58\x5a\x00", "\xc5\xfc\x28\x05\x10\x00\x00\x00", "\x62\xf2\x7e\x48\x28\xc1", "\x41\x00\xe0\xf8"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, code []byte) {
		for _, in := range []Instruction{Decode(objfile.AMD64, code, 1, Intel), Decode(objfile.AMD64, code, 1, ATT), Decode(objfile.ARM64, code, 4, Intel)} {
			if in.Text == "" {
				t.Errorf("%x has no text", code)
			}
		}
	})
}
