package truth

import (
	"debug/elf"
	"maps"
	"strings"
	"testing"
)

func TestFollow(t *testing.T) {
	trace := &Trace{bias: pieBase, segments: []elf.ProgHeader{{Vaddr: 0x1000, Memsz: 0x100}}, hits: map[uint64]uint64{}}
	// From the loader into a rep instruction and a loop of two rounds, and out again.
	const log = `I  04001000,3
I  04001003,2
I  00109000,2
 S 1ffefffd48,8
I  00109000,2
I  00109002,3
I  00109005,2
I  00109002,3
I  00109005,2
I  00109007,1
I  04001005,1
`
	if err := trace.follow(strings.NewReader(log)); err != nil {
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
