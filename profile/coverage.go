package profile

import (
	"bytes"
	"math"
	"strings"
)

// coverage returns the series of a file that counts the executions of source lines.
func (b *builder) coverage() *Series {
	s := b.series(Executions, Counted, unitCount)
	s.Method = Coverage
	return s
}

// A coveredFunction is a function of a coverage file. Only file is set for the lines that are in none.
type coveredFunction struct {
	file, name string
	line       int32
}

func (f coveredFunction) place(line int32) Place {
	return Place{Kind: Source, Symbol: f.name, Source: SourceLine{File: f.file, Line: line, FunctionLine: f.line}}
}

func (b *builder) addLineCount(p Place, count uint64) {
	s := b.coverage()
	s.Samples = append(doubled(s.Samples), Sample{Stack: []PlaceID{b.place(p)}, Weight: count})
}

func (b *builder) addEntries(f coveredFunction, count uint64) {
	s := b.coverage()
	s.Branches = append(s.Branches, Branch{From: b.place(Place{}), To: b.place(f.place(0)), Count: count})
}

// lineNumber reads the number of a source line.
func (f *fields) lineNumber() int32 {
	start := f.pos
	n := f.decimal("a line number")
	if n > math.MaxInt32 {
		f.expected("a line number", strings.TrimSpace(f.line[start:f.pos]))
	}
	return int32(min(n, math.MaxInt32))
}

// unconverted returns what to do with a file of counts that cannot be read as it is, or nil if it is none.
// Detect does not know these, so that a search for profiles passes them by.
func (h *head) unconverted() *Error {
	const export = "llvm-cov export -format=lcov -instr-profile app.profdata PROGRAM >app.lcov"
	starts := func(magic string) bool { return bytes.HasPrefix(h.data, []byte(magic)) }
	switch {
	case starts("adcg"), starts("oncg"):
		return &Error{Reason: "gcc's .gcda and .gcno files have to be converted", Cure: "Run `gcov --json-format FILE.gcda`, and load the .gcov.json.gz file that it writes."}
	case starts("\x81rforpl\xff"):
		return &Error{
			Reason: "LLVM's raw counters of instrumentation have to be converted",
			Cure:   "Run `llvm-profdata merge FILE.profraw -o app.profdata && " + export + "`, and load app.lcov. The program must be built for coverage.",
		}
	case starts("\xfflprofi\x81"), strings.HasPrefix(h.text, `{"data":[{"files":[`):
		return &Error{Reason: "LLVM's counters of instrumentation have to be converted", Cure: "Run `" + export + "`, and load app.lcov. The program must be built for coverage."}
	case starts("\x00cwm"), starts("\x00cvm"):
		return &Error{Reason: "Go's binary coverage files have to be converted", Cure: "Run `go tool covdata textfmt -i FOLDER -o cover.out`, and load cover.out."}
	case h.goCoverMode() == "set":
		return setModeError()
	}
	return nil
}
