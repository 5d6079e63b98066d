package code

import (
	"encoding/hex"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/objfile"
	"github.com/hotlens/hotlens/internal/testkit/toolchain"
)

// A listed is one instruction as llvm-objdump shows it.
type listed struct {
	address uint64
	text    []byte
	words   []string // the mnemonic and operands, without prefixes
}

// readListing parses the output of llvm-objdump -d, less what it could not decode.
func readListing(listing string) []listed {
	var all []listed
	var prefixes listed // some are shown on a line of their own
	for line := range strings.Lines(listing) {
		head, assembly, _ := strings.Cut(line, "\t")
		number, encoding, _ := strings.Cut(head, ":")
		address, err := strconv.ParseUint(strings.TrimSpace(number), 16, 64)
		if err != nil {
			continue
		}
		l := listed{address: address, words: strings.Fields(assembly)}
		for word := range strings.FieldsSeq(encoding) {
			text, _ := hex.DecodeString(word)
			slices.Reverse(text) // AArch64 is shown in words
			l.text = append(l.text, text...)
		}
		if prefixes.text != nil && prefixes.address+uint64(len(prefixes.text)) == address {
			l.address, l.text = prefixes.address, append(prefixes.text, l.text...)
		}
		l.words = slices.DeleteFunc(l.words, isPrefix)
		prefixes = listed{}
		if len(l.words) == 0 {
			prefixes = l
		} else if l.words[0] != "<unknown>" && l.words[0][0] != '.' {
			all = append(all, l)
		}
	}
	return all
}

func isPrefix(word string) bool {
	return slices.Contains([]string{
		"lock", "rep", "repne", "notrack", "data16", "addr32", "rex64", "xacquire", "xrelease", "cs", "ds", "es", "fs", "gs", "ss",
	}, word)
}

func (l listed) kind(machine objfile.Architecture) Kind {
	is := func(names ...string) bool { return slices.Contains(names, l.words[0]) }
	starts := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(l.words[0], p) })
	}
	x86 := machine == objfile.AMD64
	switch {
	case starts("nop"):
		return Nop
	case starts("ret", "lret", "iret", "sysret", "sysexit", "eret"):
		return Return
	case is("int3", "hlt", "brk", "udf") || starts("ud0", "ud1", "ud2"):
		return Trap
	case starts("call", "lcall", "blr") || is("bl"):
		return Call
	case starts("jmp", "ljmp") || is("b", "b.al", "b.nv", "bc.al", "bc.nv", "br", "braa", "brab", "braaz", "brabz"):
		return Jump
	case x86 && starts("j", "loop", "xbegin"), !x86 && (starts("b.", "bc.", "cb") || is("tbz", "tbnz")):
		return ConditionalJump
	}
	return Plain
}

func (l listed) want(machine objfile.Architecture) Instruction {
	in := Instruction{Size: uint8(len(l.text)), Kind: l.kind(machine)}
	if in.Kind == Call || in.Kind == Jump || in.Kind == ConditionalJump {
		for _, word := range l.words[1:] {
			if word == "#" {
				break
			}
			if target, err := strconv.ParseUint(word, 0, 64); err == nil {
				in.Target = target
			} else if target, err := strconv.ParseInt(word[1:], 0, 64); err == nil && l.words[0] == "jmpabs" {
				in.Target = uint64(target)
			}
		}
	}
	return in
}

// disputed matches, in hex, what llvm-objdump reads otherwise than Intel's processors do:
// they refuse a prefix after REX2, and keep a branch's distance at 32 bits after 66.
var disputed = regexp.MustCompile(`^(` + anyPrefix + `)*(d5..(` + anyPrefix + `|d5|0f|62|c4|c5|8f)|66(` + anyPrefix + `)*(e8|e9|0f8.)....$)`)

const anyPrefix = `26|2e|36|3e|4.|6[4-7]|f[023]`

// checkListing decodes each instruction of a listing, which must have at least that many.
func checkListing(t *testing.T, machine objfile.Architecture, listing string, atLeast int) {
	t.Helper()
	architecture, err := For(machine)
	if err != nil {
		t.Fatal(err)
	}
	all := readListing(listing)
	if len(all) < atLeast {
		t.Fatalf("the listing has %d instructions, want at least %d", len(all), atLeast)
	}
	failures := 0
	for _, l := range all {
		if machine == objfile.AMD64 && disputed.MatchString(hex.EncodeToString(l.text)) {
			continue
		}
		want := l.want(machine)
		alone := architecture.Decode(l.text, l.address)
		followed := architecture.Decode(append(l.text, "0123456789abcdefghijklmnopqrstuv"...), l.address)
		cut := architecture.Decode(l.text[:len(l.text)-1], l.address)
		if alone != want || followed != want || cut.Size != 0 {
			t.Errorf("%#x: % x %s: got %+v, with more bytes %+v, with one less %+v; want %+v", l.address, l.text, l.words, alone, followed, cut, want)
			if failures++; failures == 20 {
				t.FailNow()
			}
		}
	}
	t.Logf("%d instructions", len(all))
}

func listings(t testing.TB) map[objfile.Architecture]string {
	t.Helper()
	all := map[objfile.Architecture]string{}
	for machine, path := range map[objfile.Architecture]string{objfile.AMD64: "testdata/x86.txt", objfile.ARM64: "testdata/arm64.txt"} {
		listing := toolchain.ReadFile(t, path)
		all[machine] = string(listing)
	}
	return all
}

func TestDecodeAgreesWithObjdump(t *testing.T) {
	for machine, listing := range listings(t) {
		t.Run(string(machine), func(t *testing.T) { checkListing(t, machine, listing, 40) })
	}
}
