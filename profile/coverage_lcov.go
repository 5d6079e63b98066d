package profile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/saturate"
)

// An lcov tracefile has a record for each source file:
//
//	SF:PATH
//	FN:LINE[,END],NAME and FNDA:COUNT,NAME             a function
//	FNL:INDEX,LINE[,END] and FNA:INDEX,COUNT,NAME      the same, from lcov 2.2 on
//	DA:LINE,COUNT[,CHECKSUM]                           a line
//	end_of_record
//
// Its other lines, such as branches without targets, are of no use here.

func detectLcov(h *head) bool {
	for line := range h.lines() {
		if !strings.HasPrefix(line, "TN:") {
			return strings.HasPrefix(line, "SF:")
		}
	}
	return false
}

type lcovFunction struct {
	name        string
	first, last int32 // last is 0 if not recorded
	entries     uint64
	hasEntries  bool
}

type lcovLine struct {
	number int32
	count  uint64
}

type lcovReader struct {
	*builder
	file      string                   // "" between records
	functions map[string]*lcovFunction // by name, or by index
	lines     []lcovLine
}

func readLcov(in *input, b *builder) error {
	r := &lcovReader{builder: b}
	err := in.eachLine(b, r.readLine)
	if err == nil && r.file != "" {
		return &Error{Line: b.line, Reason: "the file is cut short: it ends before end_of_record", Cure: cureCut}
	}
	b.Lines = nil // places are made at the end of their record
	return err
}

func (r *lcovReader) readLine(line string) error {
	key, value, ok := strings.Cut(line, ":")
	switch {
	case isComment(line), key == "TN":
		return nil
	case key == "SF" && r.file != "":
		return errors.New("expected end_of_record before the next source file")
	case key == "SF" && value != "":
		r.file, r.functions, r.lines = strings.Clone(value), map[string]*lcovFunction{}, r.lines[:0]
		return nil
	case r.file == "":
		return fmt.Errorf("expected SF: and a path, found %.40q", line)
	case line == "end_of_record":
		r.endRecord()
		return nil
	case !ok || !consistsOf(key, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"):
		return fmt.Errorf("expected a record such as DA:LINE,COUNT, found %.40q", line)
	}
	var f fields
	next := func() *fields {
		f.line, value, _ = strings.Cut(value, ",")
		f.pos = 0
		return &f
	}
	switch key {
	case "DA":
		r.lines = append(r.lines, lcovLine{next().lineNumber(), next().decimal("a count")})
	case "FN":
		first, last := next().lineNumber(), int32(0)
		if end, _, _ := strings.Cut(value, ","); consistsOf(end, decimalDigits) {
			last = next().lineNumber()
		}
		fn := r.function(value)
		fn.name, fn.first, fn.last = value, first, last
	case "FNDA":
		count := next().decimal("a count")
		r.function(value).enter(count)
	case "FNL":
		fn := r.function(next().line)
		if fn.first = next().lineNumber(); value != "" {
			fn.last = next().lineNumber()
		}
	case "FNA":
		fn := r.function(next().line)
		fn.enter(next().decimal("a count"))
		fn.name = cmp.Or(fn.name, value)
	}
	return f.err
}

func (r *lcovReader) function(key string) *lcovFunction {
	if r.functions[key] == nil {
		r.functions[key] = &lcovFunction{}
	}
	return r.functions[key]
}

func (f *lcovFunction) enter(count uint64) {
	f.entries, f.hasEntries = saturate.Add(f.entries, count), true
}

// isLocal reports whether a function's mangled name says that it is within another, as a lambda or a closure is.
func (f *lcovFunction) isLocal() bool {
	symbol := f.name[strings.LastIndexAny(f.name, ":;")+1:]
	return strings.HasPrefix(symbol, "_ZZ") || strings.HasPrefix(symbol, "_RNC") || strings.Contains(symbol, "$u7b$closure$u7d$")
}

// endRecord gives each line to the last function that starts at or before it and has not ended.
func (r *lcovReader) endRecord() {
	functions := r.declared()
	for _, f := range functions {
		if f.hasEntries {
			r.addEntries(r.covered(f), f.entries)
		}
	}
	slices.SortStableFunc(r.lines, func(a, b lcovLine) int { return cmp.Compare(a.number, b.number) })
	open := []*lcovFunction{{}}
	for _, l := range r.lines {
		for len(functions) > 0 && functions[0].first <= l.number {
			// A lambda that took all the lines up to the next function would take the rest of the one that it is in.
			if f := functions[0]; f.last != 0 || !f.isLocal() {
				open = append(open, f)
			}
			functions = functions[1:]
		}
		for f := open[len(open)-1]; f.last != 0 && f.last < l.number; f = open[len(open)-1] {
			open = open[:len(open)-1]
		}
		r.addLineCount(r.covered(open[len(open)-1]).place(l.number), l.count)
	}
	r.file = ""
}

// declared returns the record's functions by line. The instances of a template become one, as their lines are.
func (r *lcovReader) declared() (functions []*lcovFunction) {
	var all []*lcovFunction
	for _, f := range r.functions {
		if f.first > 0 {
			all = append(all, f)
		}
	}
	slices.SortFunc(all, func(a, b *lcovFunction) int {
		return cmp.Or(cmp.Compare(a.first, b.first), strings.Compare(a.name, b.name))
	})
	for _, f := range all {
		if n := len(functions); n > 0 && functions[n-1].first == f.first && functions[n-1].isLocal() == f.isLocal() {
			saturate.Grow(&functions[n-1].entries, f.entries)
		} else {
			functions = append(functions, f)
		}
	}
	return functions
}

func (r *lcovReader) covered(f *lcovFunction) coveredFunction {
	name := f.name
	// llvm-cov puts a file's name before that of a static function.
	if i := strings.LastIndexAny(name, ":;"); i > 0 && strings.Contains(name[:i], ".") && !strings.Contains(name, "::") {
		name = name[i+1:]
	}
	return coveredFunction{r.file, name, f.first}
}
