package truth

import (
	"debug/elf"
	"maps"
	"strings"
	"testing"
)

// loopListing is a rep instruction, a loop and a return.
const loopListing = `
0000000000001000 <f>:
    1000:	f3 aa                	rep stos %al,%es:(%rdi)
    1002:	48 ff ca             	dec    %rdx
    1005:	75 fb                	jne    1002 <f+0x2>
    1007:	c3                   	ret
`

func followLoop(log string) (*Trace, error) {
	trace := &Trace{bias: pieBase, segments: []elf.ProgHeader{{Vaddr: 0x1000, Memsz: 0x100}}, hits: map[uint64]uint64{}}
	return trace, trace.follow(strings.NewReader(log), parseListing(loopListing))
}

func TestFollowRefusesWhatTheCodeCannotDo(t *testing.T) {
	for log, want := range map[string]string{
		"SB 00109002\nSB 00109005\n": "cannot lead to 0x1005",
		"SB 00109003\n":              "no instruction at 0x1003",
	} {
		if _, err := followLoop(log); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", log, err, want)
		}
	}
}

func TestFollow(t *testing.T) {
	// From the loader through two rounds of the rep instruction and of the loop, and out again.
	trace, err := followLoop(`SB 04001000
SB 04001003
SB 00109000
SB 00109000
SB 00109002
SB 00109002
SB 00109007
SB 04001005
`)
	if err != nil {
		t.Fatal(err)
	}
	if want := map[uint64]uint64{0x1000: 1, 0x1002: 2, 0x1005: 2, 0x1007: 1}; !maps.Equal(trace.hits, want) {
		t.Errorf("hits = %v, want %v", trace.hits, want)
	}
	const want = `B X:0 1000 1 0
B 1005 1002 1 0
B 1007 X:0 1 0
F 1000 1005 1
F 1002 1007 1
`
	if got := string(trace.Preaggregated()); got != want {
		t.Errorf("pre-aggregated text:\n%s\nwant:\n%s", got, want)
	}
}
