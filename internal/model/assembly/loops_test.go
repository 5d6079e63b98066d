package assembly

import (
	"strconv"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/indexer"
)

func TestLoopsAreCyclesOfControlFlow(t *testing.T) {
	const abort = 99
	kinds := map[string]indexer.Kind{"op": indexer.Plain, "nop": indexer.Nop, "if": indexer.ConditionalJump, "goto": indexer.Jump, "call": indexer.Call, "ret": indexer.Return}
	// Instructions are numbered from 1, and each digit is the loop depth of one.
	for _, test := range []struct{ name, code, depths string }{
		{"nested", "op op op if:3 if:2 ret", "012210"},
		{"rare code that jumps back", "if:4 op ret op goto:2", "00000"},
		{"rare code of a loop", "op if:5 if:2 ret op goto:3", "011011"},
		{"a switch in a loop", "op op goto op goto:2 nop op goto:2", "01111011"},
		{"a retry after abort", "op call:99 goto:1", "000"},
	} {
		var list []Instruction
		for i, word := range strings.Fields(test.code) {
			kind, target, direct := strings.Cut(word, ":")
			to, _ := strconv.ParseUint(target, 10, 64)
			list = append(list, Instruction{Address: uint64(i + 1), Size: 1, Kind: kinds[kind], Refers: to, Direct: direct})
		}
		depths := []byte(strings.Repeat("0", len(list)))
		for _, loop := range findLoops(list, func(a indexer.Address) bool { return a == abort }) {
			for _, i := range loop.body {
				depths[i]++
			}
		}
		if string(depths) != test.depths {
			t.Errorf("%s: the depths are %s, want %s", test.name, depths, test.depths)
		}
	}
}
