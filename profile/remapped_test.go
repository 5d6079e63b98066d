package profile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/profile"
)

func TestCodeThatWasMovedToOtherMemory(t *testing.T) {
	mapping := func(pid int, start, offset uint64, id, path string) string {
		return fmt.Sprintf("app %d 1.000000: PERF_RECORD_MMAP2 %[1]d/%[1]d: [%#x(0x2000) @ %#x %s]: r-xp %s\n", pid, start, offset, id, path)
	}
	const none = "00:00 0 0"
	loaded := mapping(7, 0x401000, 0x1000, none, "/app") + mapping(7, 0x7f0000000000, 0, none, "/lib.so")
	inProgram := profile.Place{Kind: profile.FileOffset, Module: profile.Module{Path: "/app"}, Offset: 0x2010}
	generated := profile.Place{Kind: profile.JIT}
	for name, c := range map[string]struct {
		events, sample string
		want           profile.Place
	}{
		"the program, in huge pages": {mapping(7, 0x402000, 0, none, "//anon"), "402010 [unknown] (/tmp/perf-7.map)", inProgram},
		"the program, in a memfd":    {mapping(7, 0x402000, 0, none, "/memfd:text (deleted)"), "402010 [unknown] (/memfd:text (deleted))", inProgram},
		"beyond the program":         {mapping(7, 0x402000, 0, none, "//anon"), "403010 [unknown] (/tmp/perf-7.map)", generated},
		"where a library was":        {mapping(7, 0x7f0000000000, 0, none, "//anon"), "7f0000000010 [unknown] (/tmp/perf-7.map)", generated},
		"after exec": {
			"app 7 1.000000: PERF_RECORD_COMM exec: java:7/7\n" + mapping(7, 0x501000, 0, none, "/java") + mapping(7, 0x402000, 0, none, "//anon"),
			"402010 [unknown] (/tmp/perf-7.map)", generated,
		},
		"a library in a memfd": {
			mapping(7, 0x7f0000100000, 0x1000, "<abcd>", "/memfd:plugin (deleted)"), "7f0000100010 [unknown] (/memfd:plugin (deleted))",
			profile.Place{Kind: profile.FileOffset, Module: profile.Module{Path: "/memfd:plugin", BuildID: "abcd"}, Offset: 0x1010},
		},
	} {
		p := read(t, loaded+c.events+"app 7 2.000000: 100 cycles:u: "+strings.Repeat(" ", 4)+c.sample+"\n")
		if got := p.Places[p.Series[0].Samples[0].Stack[0]]; got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
