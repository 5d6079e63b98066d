package profile_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/profile"
)

func TestPerfScriptFields(t *testing.T) {
	const mmap = "PERF_RECORD_MMAP2 7/7: [0x55550000(0x1000) @ 0x2000 fe:00 1 0]: r-xp /my app\n"
	for name, test := range map[string]struct{ text, want string }{
		"default": {
			"     Web Content  7 [001]  1.000001:     250 cpu-clock:u:      563d2db21a0c f(int, char*) const+0x2c (/my app (deleted))\n" +
				"              dd  8 [001]  1.000002:     100 cpu-clock:u:  ffffffff81799156 read+0xd6 ([kernel.kallsyms])\n" +
				"  file.c:12\n" +
				"            java  9 [001]  1.000003:      10 cpu-clock:u:      7f0000001000 Main::run+0x1 (/tmp/perf-9.map)\n",
			`module /my app
			cpu-clock samples nanoseconds n=3
			sample /my app:f(int, char*) const+2c 250
			sample kernel 100
			sample jit 10`,
		},
		"threads named like other lines": {
			"#1 worker 7 1.000001: 5 cycles:\n\t b00 main+0x10 (/app)\n\n|pipe 8 1.000002: 2 cycles:\n\t b00 main+0x10 (/app)\n\n" +
				"PERF_RECORD_X 9 1.000003: 1 cycles:\n\t b00 main+0x10 (/app)\n\n# a comment\n",
			"module /app\ncycles samples count n=3\nsample /app:main+10 8",
		},
		"collapsed spaces": {
			"app 7 1.000001: 5 cycles: 401136 main (/app)\n",
			"module /app\ncycles samples count n=1\nsample /app@401136 5",
		},
		"dsoff": {
			"app 7 1.000001: cycles:      563d2db21a0c main+0x4 (/app+0xa0c)\n",
			"module /app\ncycles samples count n=1\nsample /app#a0c 1",
		},
		"addr before ip": {
			mmap + "         3 page-faults:     7ffc00001000         55550010\n",
			"module /my app 2000+1000\npage-faults samples count n=1\nsample /my app#2010 3",
		},
		"only fixed addresses": {
			"           4011a6\n     563d2db21a0c\n",
			"warning no-mappings\nsamples samples count n=2\nsample @4011a6 1\nsample outside 1",
		},
		"chains with symbols": {
			"app 7 1.000001: 5 cycles:\n\tffffffff81000010 a+0x1 ([kernel.kallsyms])\n\t   a8c leaf+0x1c (inlined)\n" +
				"\t   a8c work+0x1c (/app)\n\t   b00 main+0x10 (/app)\n\t 27249 [unknown] (/libc.so.6)\n\t 0 [unknown] ([unknown])\n\n" +
				"app 7 1.000002: 2 cycles:\n\n",
			`module /app
			module /libc.so.6
			cycles samples count n=2
			sample kernel /app:work+1c /app:main+f /libc.so.6#27248 5
			sample outside 2`,
		},
		"chains with a clone, and instructions": {
			"app 7 1.000001: 5 cycles:\n\t a8c sort+0x1c (inlined)\n\t b00 main+0x10 (/app)\n insn: 0f b7 70 06\n" +
				"app 7 1.000002: 2 cycles:\n\t b00 main+0x10 (/app)\n ilen: 1 insn: c3\n",
			"module /app\nwarning inlined-frames\ncycles samples count n=2\nsample outside /app:main+f 5\nsample /app:main+10 2",
		},
		"chains of offsets and of addresses": {
			mmap + "app 8          5\n\t 2010 f (/my app)\n\t 2020 g (/my app)\n\napp 8          6\n\t 55550010 f (/my app)\n\t 55550020 g (/my app)\n",
			"module /my app 2000+1000\nsamples samples count n=2\nsample /my app#2010 /my app#201f 11",
		},
		"chains without headers": {
			mmap + "\n\t 55550010\n\t 55550020\n\n\n\t 55550030\n 0x55550040/0x55550030/M/-/-/0/  0x55550000/0x55550038/P/-/-/0/\n",
			`module /my app 2000+1000
			executions branches count n=1
			branch /my app#2040 /my app#2030 1 1
			branch /my app#2000 /my app#2038 1 0
			run /my app#2038 /my app#2040 1
			samples samples count n=2
			sample /my app#2010 /my app#201f 1
			sample /my app#2030 1`,
		},
		"branches with paths": {
			" 0x401020(/app)/0x7f0000000010(/lib.so)/P/-/-/3/COND/-  0x401000(/app)/0x401010(/app)/M/-/-/1/COND/-\n",
			`module /app
			warning no-mappings
			executions branches count n=1
			branch /app@401020 outside 1 0
			branch /app@401000 /app@401010 1 1
			run /app@401010 /app@401020 1`,
		},
		"processes that cannot be told apart": {
			mmap + "PERF_RECORD_MMAP 9/9: [0x55550000(0x1000) @ 0]: x /other\n    7          55550010\n         55550010\nWarning: 1 chunk lost\n" +
				"PERF_RECORD_LOST lost 3\n",
			`module /my app 2000+1000
			module /other 0+1000
			warning mixed-processes
			warning foreign-lines
			warning lost-samples
			samples samples count n=2 lost=3
			sample /my app#2010 1
			sample /other#10 1`,
		},
	} {
		t.Run(name, func(t *testing.T) { checkDump(t, read(t, test.text), test.want) })
	}
}

func TestPerfScriptSurvivesItsTabsBecomingSpaces(t *testing.T) {
	text := fixture(t, "forks.txt")
	checkDump(t, read(t, strings.ReplaceAll(text, "\t", "    ")), strings.Join(dump(read(t, text)), "\n"))
}

// The reference single-stepped the program.
func TestRunsGiveExactCounts(t *testing.T) {
	const imageBase = 0x200000 + 0x1000 // of the code, less its file offset
	for name, bias := range map[string]uint64{"preagg.txt": 0, "brstack.txt": imageBase} {
		p := read(t, fixture(t, name))
		for line := range strings.Lines(fixture(t, "addresses.tsv")) {
			var address, want, got uint64
			if _, err := fmt.Sscanf(line, "%x\t%d", &address, &want); err != nil {
				t.Fatal(err)
			}
			for _, run := range p.Series[0].Runs {
				first, last := p.Places[run.First], p.Places[run.Last]
				if first.Kind != profile.Outside && first.Offset+bias <= address && address <= last.Offset+bias {
					got += run.Count
				}
			}
			if got != want {
				t.Errorf("%s: %x ran %d times, want %d", name, address, got, want)
			}
		}
	}
}

func BenchmarkPerfScript(b *testing.B) {
	for _, name := range []string{"flat.txt", "forks.txt", "brstack.txt"} {
		var events, samples strings.Builder
		for line := range strings.Lines(fixture(b, name)) {
			if strings.Contains(line, "PERF_RECORD_") {
				events.WriteString(line)
			} else {
				samples.WriteString(line)
			}
		}
		b.Run(name, func(b *testing.B) {
			benchmarkRead(b, events.String()+strings.Repeat(samples.String(), 8<<20/samples.Len()))
		})
	}
}

func TestBranchPathsMayFollowASpace(t *testing.T) {
	const text = "app 7 1.000001: 5 cycles:  401136 main (/my app) 0x401140%[1]s(/my app)/0x401130%[1]s(/my app)/P/-/-/0/  0x401140%[1]s(/my app)/0x401130%[1]s(/my app)/M/-/-/0/\n"
	want, got := dump(read(t, fmt.Sprintf(text, ""))), dump(read(t, fmt.Sprintf(text, " ")))
	if !slices.Equal(want, got) || !slices.Contains(got, "run /my app@401130 /my app@401140 1") {
		t.Errorf("without the space:\n%q\nwith it:\n%q", want, got)
	}
}
