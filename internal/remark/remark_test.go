package remark

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/hotlens/hotlens/internal/base/problem"
)

func everything() Wanted {
	return Wanted{Function: func(string) bool { return true }, File: func(string) bool { return true }}
}

func fixture(t testing.TB, format Format) []byte {
	t.Helper()
	content, err := os.ReadFile("testdata/" + map[Format]string{LLVM: "loops.opt.yaml", GCC: "loops.c.opt-record.json.gz", Go: "main.json"}[format])
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func fixtureText(t testing.TB, format Format) string {
	t.Helper()
	r, err := unpack(bytes.NewReader(fixture(t, format)))
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func mustRead(t *testing.T, r io.Reader, format Format, wanted Wanted) *Record {
	t.Helper()
	record, err := Read("record", r, format, wanted)
	if err != nil {
		t.Fatal(err)
	}
	return record
}

// Each loop of loops.c was written to have one obstacle.
func TestLoopsHaveTheirObstacles(t *testing.T) {
	for _, test := range []struct {
		line      uint32
		llvm, gcc string
	}{
		{4, "reorder floating-point", "reorder floating-point"},
		{5, "loop vectorized, 4 elements", "may overlap"},
		{6, "dependence through memory", "dependence through memory"},
		{7, "calls a function", "calls a function"},
		{8, "exit early", "early exit"},
		{9, "addresses are computed", "addresses are computed"},
		{10, "errno", "control flow"},
		{11, "value from the one before", "value from the one before"},
		{12, "no gain", "no vector instruction"},
	} {
		for format, want := range map[Format]string{LLVM: test.llvm, GCC: test.gcc} {
			got := slices.DeleteFunc(mustRead(t, bytes.NewReader(fixture(t, format)), format, everything()).Remarks,
				func(r Remark) bool { return r.At.Line != test.line || r.Topic != Vectorization })
			if len(got) != 1 || !strings.Contains(got[0].Message, want) || got[0].Passed != strings.HasPrefix(want, "loop vectorized") {
				t.Errorf("format %d, line %d: got %+v, want one remark with %q", format, test.line, got, want)
			}
		}
	}
}

func TestCostlyCallNamesItsCallee(t *testing.T) {
	for _, format := range []Format{LLVM, GCC} {
		got := slices.DeleteFunc(mustRead(t, bytes.NewReader(fixture(t, format)), format, everything()).Remarks, func(r Remark) bool { return r.Topic != Inlining })
		if len(got) != 1 || got[0].At.Line != 16 || got[0].Callee.Line != 15 || !strings.Contains(got[0].Message, "too costly") {
			t.Errorf("format %d: got %+v, want the call on line 16 of the function on line 15", format, got)
		}
	}
}

func TestGoRemarksHaveTheirInlinedCalls(t *testing.T) {
	record := mustRead(t, bytes.NewReader(fixture(t, Go)), Go, everything())
	for _, want := range []struct {
		line, call uint32
		message    string
	}{
		{5, 0, "`n` escapes to heap: it is stored in `kept`"},
		{5, 12, "`n` escapes to heap: it is stored in `kept`"},
		{7, 0, "bounds check not eliminated"},
		{7, 12, "bounds check not eliminated"},
		{0, 0, "not inlined: it has a `defer`"},
	} {
		if !slices.ContainsFunc(record.Remarks, func(r Remark) bool {
			return r.At.Line == want.line && r.Message == want.message && append(r.Calls, Position{})[0].Line == want.call
		}) {
			t.Errorf("no remark %+v among %+v", want, record.Remarks)
		}
	}
}

func TestOnlyWantedCodeIsKept(t *testing.T) {
	wanted := Wanted{Function: func(symbol string) bool { return symbol == "hash" }, File: func(string) bool { return false }}
	for format, want := range map[Format]int{LLVM: 1, GCC: 1, Go: 0} {
		record := mustRead(t, bytes.NewReader(fixture(t, format)), format, wanted)
		if len(record.Remarks) != want || format == LLVM && (len(record.Instructions) != 1 || record.Instructions["hash"] == 0) {
			t.Errorf("format %d: got %+v, want only what is about hash", format, record)
		}
	}
}

func TestSavedCopiesReadTheSame(t *testing.T) {
	for _, format := range []Format{LLVM, GCC, Go} {
		text := fixtureText(t, format)
		want := mustRead(t, strings.NewReader(text), format, everything())
		saved := "\ufeff\r\n" + strings.ReplaceAll(text, "\n", " \r\n\r\n")
		if got := mustRead(t, iotest.HalfReader(strings.NewReader(saved)), format, everything()); !reflect.DeepEqual(got, want) {
			t.Errorf("format %d: with a BOM, CRLF and blank lines: got %+v, want %+v", format, got, want)
		}
	}
}

func TestBadRecordsNameFilePlaceAndCure(t *testing.T) {
	llvm, gcc, golang := fixtureText(t, LLVM), fixtureText(t, GCC), fixtureText(t, Go)
	for _, test := range []struct {
		format     Format
		text, want string
	}{
		{LLVM, llvm[:strings.Index(llvm, "Function:")], "line 4: the file ends"},
		{LLVM, "name: build\n", "line 1: want the start of a remark"},
		{LLVM, "--- !Missed\nPass: loop-vectorize\nName: [\n...\n", "line 4: the remark that ends here"},
		{LLVM, "\n" + strings.Repeat("x", maxLine+1), "line 2: it is longer than the limit"},
		{LLVM, "RMRK\x01", "bitstream"},
		{LLVM, "\xff\xfe-\x00", "UTF-16"},
		{GCC, gcc[:len(gcc)/2], "of its text: the file ends"},
		{GCC, string(fixture(t, GCC)[:500]), "of its text: "},
		{GCC, gcc + "]", "more after the end"},
		{GCC, `[{"format": "2"}]`, "byte 1 of its text: this is not version 1"},
		{GCC, `[{"format": "1"}, [], [{"kind": "` + strings.Repeat("x", maxEntry), "byte 23 of its text: the entry that starts here is larger"},
		{Go, `{"version":1,"file":"a.go"}`, "line 1: this is not the header"},
		{Go, golang[:strings.Index(golang, `"source"`)], "line 2: want a whole diagnostic"},
	} {
		_, err := Read("a.record", strings.NewReader(test.text), test.format, everything())
		if err == nil {
			t.Errorf("no error, want %q", test.want)
		} else if p := problem.From(err); !strings.HasPrefix(p.Message, "a.record: ") || !strings.Contains(p.Message, test.want) || p.Cure == "" {
			t.Errorf("got %+v, want the file, %q and a cure", p, test.want)
		}
	}
}

func TestRecordsAreKnownByName(t *testing.T) {
	for name, want := range map[string]Format{
		"a.cpp.opt.yaml": LLVM, "app-opt.ld.yaml": LLVM, "app.opt.ld.yaml.thin.3.yaml": LLVM, "stats.1f-cgu.0.opt.opt.yaml": LLVM,
		"app.ltrans0.ltrans.opt-record.json.gz": GCC, "profile.yaml": 0, "opt.yaml": 0, "a.gcov.json.gz": 0,
	} {
		if got := FormatOf(name); got != want {
			t.Errorf("FormatOf(%q) = %d, want %d", name, got, want)
		}
	}
}

// seeds cuts a fixture into records of one remark each. The whole would slow the fuzzer to a few runs a second.
func seeds(t testing.TB, format Format) (records []string) {
	text := fixtureText(t, format)
	switch format {
	case LLVM:
		return slices.DeleteFunc(strings.SplitAfter(text, "...\n"), func(document string) bool { return strings.Contains(document, "InstructionMix") })
	case Go:
		return []string{text}
	}
	var parts [3]json.RawMessage
	var entries []json.RawMessage
	r := &gccReader{}
	if err := errors.Join(json.Unmarshal([]byte(text), &parts), json.Unmarshal(parts[2], &entries), r.header(1, parts[1])); err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if len(entry) < 1000 && (bytes.Contains(entry, r.vectorizer[0]) || bytes.Contains(entry, []byte("not inlinable"))) {
			records = append(records, fmt.Sprintf(`[{"format": "1"}, [{"name": "vect", "id": %s}], [%s]]`, r.vectorizer[0], entry))
		}
	}
	return records
}

func fuzz(f *testing.F, format Format) {
	for _, seed := range seeds(f, format) {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		record, err := Read("record", bytes.NewReader(data), format, everything())
		if err != nil {
			if p := problem.From(err); p.Code != CodeUnreadable || p.Cure == "" {
				t.Errorf("%+v has no cure", p)
			}
			return
		}
		for _, r := range record.Remarks {
			if strings.Count(r.Message, "`")%2 != 0 {
				t.Errorf("text from the record is not between backticks in %q", r.Message)
			}
		}
	})
}

func FuzzLLVM(f *testing.F) { fuzz(f, LLVM) }
func FuzzGCC(f *testing.F)  { fuzz(f, GCC) }
func FuzzGo(f *testing.F)   { fuzz(f, Go) }
