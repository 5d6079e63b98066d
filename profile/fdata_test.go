package profile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/profile"
)

func TestFdataRecords(t *testing.T) {
	for name, test := range map[string]struct{ text, want string }{
		"branches": {
			"1 main 1A 1 step/util.c/2 0 3 40\n2 with\\ space\\\\ 4 0 [unknown] 7f00 0 5\n4 main 8 4 table 10 6\n4 main 9 3 [heap] 7f 2\n",
			`executions branches count
			branch main+1a step/util.c/2+0 40 3
			branch with space\+4 outside 5 0
			access main+8 "table" 6
			access main+9 "" 2`,
		},
		"samples": {
			"boltedcollection\nno_lbr cycles:u:\n1 main 10 7\n0 [unknown] 0 2\nboltedcollection\nno_lbr cycles:u:\n1 main 10 1\n",
			`translated
			cycles samples count n=10
			sample main+10 7
			sample outside 2
			sample main+10 1`,
		},
		"samples of no event":   {"no_lbr\n1 f 0 1\n", "samples samples count n=1\nsample f+0 1"},
		"samples of two events": {"no_lbr a: b:\n1 f 0 1\n", "samples samples count n=1\nsample f+0 1"},
	} {
		t.Run(name, func(t *testing.T) { checkDump(t, read(t, test.text), test.want) })
	}
}

func TestFdataBasis(t *testing.T) {
	check := func(name, text string, want profile.Basis) {
		if got := read(t, text).Series[0].Basis; got != want {
			t.Errorf("%s: basis %s, want %s", name, got, want)
		}
	}
	for _, version := range []int{16, 19, 22} {
		for kind, want := range map[string]profile.Basis{"instrumented": profile.Counted, "branches": profile.Branches} {
			name := fmt.Sprintf("%s-%d.fdata", kind, version)
			check(name, fixture(t, name), want)
		}
	}
	counted := fixture(t, "instrumented-22.fdata")
	check("a secondary entry", counted+"0 [unknown] 0 1 main 20 0 1\n", profile.Counted)
	for name, text := range map[string]string{
		"collected through BAT": "boltedcollection\n" + counted,
		"a misprediction":       counted + "1 work 9 1 work b 1 1\n",
		"a return":              counted + "1 work 60 1 main 1e 0 1\n",
		"a jump in the PLT":     counted + "1 qsort@PLT 0 0 [unknown] 0 0 1\n",
		"a memory record":       counted + "4 main 8 4 table 10 6\n",
		"nothing is entered":    "1 work 9 1 work b 0 1\n",
	} {
		check(name, text, profile.Branches)
	}
}

func TestPreAggregatedRecords(t *testing.T) {
	p := read(t, strings.Join([]string{
		"S 400 1", "E cycles:u", "S 0x401 2",
		"B X:0 400 3 1", "F 400 410 4", "f 411 412 5", "r 413 414 6",
		"T 410 AB12:500 ab12:510 7", "R ab12:510 415 ffffffffffffffff 8", "T -2 416 417 9", "T 417 400 -1 10 2",
		"F 420 400 1", "F 400 X:500 1",
	}, "\n"))
	checkDump(t, p, `module <ab12>
		warning bad-runs
		executions branches count on cycles
		branch outside @400 3 1
		branch @410 <ab12>@500 7 0
		branch <ab12>@510 @415 8 0
		branch @417 @400 10 2
		run @400 @410 4
		run @411 @412 5
		run @413 @414 6
		run <ab12>@500 <ab12>@510 7
		run @416 @417 9
		samples samples count n=1
		sample @400 1
		cycles samples count n=2
		sample @401 2`)
}

func TestMetricNames(t *testing.T) {
	for event, want := range map[string]string{
		"cpu-clock:pppH": "cpu-clock", "cpu_core/cycles/u": "cycles", "cpu_atom/cycles:ppp/": "cycles",
		"cycles/period=1000/u": "cycles", "cpu/branches,period=7/": "branches", "sched:sched_switch": "sched:sched_switch",
		"cpu/event=0xc4,umask=0x20/pp": "cpu/event=0xc4,umask=0x20/", "br_inst_retired.near_taken:upp": "br_inst_retired.near_taken",
	} {
		if got := read(t, "E "+event+"\nS 400 1\n").Series[0].Metric; got != want {
			t.Errorf("the metric of %s is %q, want %q", event, got, want)
		}
	}
}

func BenchmarkFdata(b *testing.B) {
	var text strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&text, "1 function_%d/1 %x 1 function_%[1]d/1 %[3]x 0 %d\n", i/20, i%20*16, i%20*16+6, i)
	}
	benchmarkRead(b, text.String())
}
