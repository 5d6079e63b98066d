package profile_test

import (
	"encoding/binary"
	"errors"
	"maps"
	"strings"
	"testing"

	"github.com/hotlens/hotlens/profile"
)

// countFixtures are text, but have no entries to jump from.
func countFixtures() map[string]profile.Format {
	return map[string]profile.Format{
		"counts/instructions.callgrind": profile.Callgrind, "counts/parts.callgrind": profile.Callgrind, "counts/lines.cachegrind": profile.Callgrind,
		"counts/loop.lcov": profile.Lcov, "counts/loop.gcov.json": profile.GcovJSON, "counts/go.cover": profile.GoCover,
	}
}

func FuzzCallgrind(f *testing.F) { fuzzFormat(f, profile.Callgrind) }
func FuzzLcov(f *testing.F)      { fuzzFormat(f, profile.Lcov) }
func FuzzGcovJSON(f *testing.F)  { fuzzFormat(f, profile.GcovJSON) }
func FuzzGoCover(f *testing.F)   { fuzzFormat(f, profile.GoCover) }

func TestCallgrindPositionsAndTransfers(t *testing.T) {
	checkDump(t, read(t, `# callgrind format
# build-id: AB12 /my app
cmd: python -c for
1 in range(2): pass
positions: instr line
events: Ir Dr
ob=(1) /my app
fn=(1) (below main)
0x1000 5 2 1
+4 * 2
cob=(2) /libc.so
cfn=(2) _dl_runtime_resolve_xsave
calls=1 0x500 9
* * 600 7
cob=(2)
cfn=(3) puts
calls=2 0x900 9
* * 900 7
+5 +1 2
jcnd=1/2 -9 -1
* *
fn=(4) f'2
-9 * 3
`), `module /my app<ab12>
		module /libc.so
		executions counted count
		branch /my app<ab12>@1004 /libc.so@900 2 0
		branch /my app<ab12>@1009 /my app<ab12>@1000 1 0
		stretch /my app<ab12>@1000 [4 5] 2
		stretch /my app<ab12>@1000 [] 3
		Dr samples count
		sample /my app<ab12>@1000 1`)
}

func TestCallgrindWithinPprof(t *testing.T) {
	text := fixture(t, "counts/instructions.callgrind")
	wrapped := string(binary.AppendUvarint([]byte("\x82\x7d"), uint64(len(text)))) + text + plainFixture(t, "cpu.pprof")
	for _, content := range []string{wrapped, gzipped(t, wrapped)} {
		checkDump(t, read(t, content), strings.Join(dump(read(t, text)), "\n"))
	}
}

func TestValgrindsEventsByLine(t *testing.T) {
	// Line 5 of loop.c runs 34 times, and reads and writes one variable.
	for name, want := range map[string]map[string]uint64{
		"counts/lines.cachegrind": {"Ir": 4 * 34, "Dr": 34, "Dw": 34},
		"counts/parts.callgrind":  {"Ir": 4 * 34},
	} {
		p, got := read(t, fixture(t, name)), map[string]uint64{}
		for _, s := range p.Series {
			for _, sample := range s.Samples {
				if at := p.Places[sample.Stack[0]]; at.Symbol == "third" && at.Source.Line == 5 && want[s.Metric] > 0 {
					got[s.Metric] += sample.Weight
				}
			}
			if s.Basis != profile.Samples || s.Method != profile.Simulation {
				t.Errorf("%s: %s has the basis %q and the method %q", name, s.Metric, s.Basis, s.Method)
			}
		}
		if !maps.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestLcovFunctions(t *testing.T) {
	const want = `executions counted count
		branch outside outer(a.c:0) 3 0
		branch outside inner(a.c:0) 9 0
		sample (a.c:1) 1
		sample outer(a.c:2) 3
		sample inner(a.c:4) 9
		sample outer(a.c:6) 0`
	const lines = "DA:6,0\nDA:1,1\nDA:2,3,c2hhc3Vt\nDA:4,9\nBRDA:2,0,0,-\nLF:4\nend_of_record\n"
	checkDump(t, read(t, "TN:\nSF:a.c\nFN:2,7,a.c:outer\nFN:4,4,inner\nFNDA:3,a.c:outer\nFNDA:9,inner\n"+lines), want)
	checkDump(t, read(t, "SF:a.c\nFNL:0,2,7\nFNA:0,3,outer\nFNL:1,4,4\nFNA:1,4,inner\nFNA:1,5,inner2\n"+lines), want)
}

func TestLcovLambdaLeavesTheLinesToItsFunction(t *testing.T) {
	checkDump(t, read(t, "SF:a.cc\nFN:1,main\nFN:2,a.cc:_ZZ4mainENK3$_0clEv\nFNDA:1,main\nFNDA:5,a.cc:_ZZ4mainENK3$_0clEv\nDA:2,5\nDA:3,1\nend_of_record\n"),
		`executions counted count
		branch outside main(a.cc:0) 1 0
		branch outside _ZZ4mainENK3$_0clEv(a.cc:0) 5 0
		sample main(a.cc:2) 5
		sample main(a.cc:3) 1`)
}

func TestCallgrindReadsRepeatedCostsAsAnyOthers(t *testing.T) {
	const text = "# callgrind format\npositions: instr line\nevents: Ir Dr\nfn=f\n0x10 7 5\n+3 * 5\n+12 +1 5\n+2 -30 5\n+1 9 55\n" +
		"+1 * 55 1\n+1 * 55\n+300 * 55\n+4 * 55\njump=1 -4 *\n* * \n+4 * 55\n-2 * 55\n+1 * 55\n"
		// White space at the end of a line keeps it from being read ahead.
	checkDump(t, read(t, text), strings.Join(dump(read(t, strings.ReplaceAll(text, "\n", " \n"))), "\n"))
}

func TestGoBlocksAddUpAndShareLines(t *testing.T) {
	checkDump(t, read(t, "mode: atomic\nm/a.go:1.9,2.5 1 3\nm/a.go:2.5,3.2 1 2\nm/a.go:2.5,3.2 1 5\nm/a.go:4.1,4.1 0 9\n"), `executions counted count
		sample (m/a.go:1) 3
		sample (m/a.go:2) 7
		sample (m/a.go:3) 7`)
}

func TestBadCounts(t *testing.T) {
	callgrind, cachegrind := fixture(t, "counts/instructions.callgrind"), fixture(t, "counts/lines.cachegrind")
	const header = "# callgrind format\nevents: Ir\n"
	for _, test := range []struct{ content, message, cure string }{
		{callgrind[:strings.Index(callgrind, "totals:")], "cut short", "Wait"},
		{cachegrind[:strings.Index(cachegrind, "summary:")], "cut short", "Wait"},
		{strings.Replace(callgrind, "totals: ", "totals: 9", 1), "add up to", "Copy"},
		{header + "fn=(7)\n", "line 3: name 7 is used before", "Copy"},
		{header + "fn=f\n1 2x\n", `line 4: expected a cost, found "2x"`, "Correct"},
		{header + "fn=f\n1 99999999999999999999\n", "line 4: expected a cost", "Correct"},
		{header + "fn=f\n1 +2\n", `line 4: expected a cost, found "+2"`, "Correct"},
		{header + "fn=f\n+ 2\n", `line 4: expected a position, found "+"`, "Correct"},
		{header + "fn=f\n*1 2\n", `line 4: expected a position, found "*1"`, "Correct"},
		{header + "calls=1\n", "line 3: the line ends where a position", "Correct"},
		{"\x82\x7d\x7f" + header, "the file is cut short", "Wait"},
		{header + "fn=f\n1 2 3\n", "line 4: expected the end", "Correct"},
		{header + "calls=1 2\nfn=g\n", "line 4: expected the source", "Correct"},
		{header + "events:" + strings.Repeat(" Ir", 65), "more than 64 events", "fewer"},
		{"SF:a.c\nDA:1,-4\nend_of_record\n", `line 2: expected a count, found "-4"`, "Correct"},
		{"SF:a.c\nDA:1,4\n", "line 2: the file is cut short", "Wait"},
		{`{"gcc_version": "12", "files": [{"lines": [{"count": -1}]}]}`, "count cannot be", "atomic"},
		{`{"gcc_version": "12", "files": [{"file": "a.c", "lines": [{"line_number": 3}]}]}`, `line 3 of "a.c" has no count`, "gcov"},
		{`{"gcc_version": "12", "files": [{"li`, "byte 36: the file is cut short", "Wait"},
		{"mode: count\na.go:1.1,2.2 1 1\na.go:5.1,2.2 1 1\n", "line 3: the block ends", "Correct"},
		{"mode: count\na.go:1.1,2000000000.2 1 1\n", "line 2: the blocks span", "fewer"},
	} {
		checkRefused(t, test.content, test.message, test.cure)
	}
}

func TestCountsThatNeedAnotherStep(t *testing.T) {
	for content, cure := range map[string]string{
		fixture(t, "counts/loop.gcda"):                                    "gcov --json-format",
		fixture(t, "counts/loop.profraw"):                                 "llvm-cov export -format=lcov",
		strings.Replace(fixture(t, "counts/go.cover"), "count", "set", 1): "-covermode=count",
	} {
		checkRefused(t, content, "", cure)
		if format, ok := profile.Detect([]byte(content)); ok {
			t.Errorf("a search would offer the file that needs %q as %s", cure, format)
		}
	}
}

func checkRefused(t *testing.T, content, message, cure string) {
	t.Helper()
	_, err := tryRead(t, content)
	if e, ok := errors.AsType[*profile.Error](err); !ok || !strings.Contains(e.Error(), message) || !strings.Contains(e.Cure, cure) {
		t.Errorf("%.60q: got %#v, want %q and the cure %q", content, err, message, cure)
	}
}
