package compare

import (
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/linemap"
)

// A lineMap carries the line numbers of a baseline's file to the current file.
type lineMap interface {
	// line returns where the baseline's line n is now, if that is known.
	line(n int) (int, bool)
	// origin says where the current line n came from.
	origin(n int) origin
}

type origin int

const (
	originUnknown origin = iota
	originBaseline
	originInserted
)

func newLineMap(from, to *heat.File, functions functionMatch) lineMap {
	if from.Source != nil && to.Source != nil && from.Source.String() != to.Source.String() {
		return newTextMap(from.Source, to.Source)
	}
	// Equal texts do not prove that nothing moved: when the baseline's version of a
	// file is not available, it is loaded with the current version.
	return newShiftMap(from, to, functions)
}

// A textMap follows the differences between two texts.
type textMap struct {
	lines   *linemap.Map
	to      *linemap.Text
	removed map[string]bool // the lines that have no counterpart, trimmed
}

func newTextMap(from, to *linemap.Text) textMap {
	m := textMap{lines: linemap.NewMap(from, to), to: to, removed: map[string]bool{}}
	for was := 1; was <= from.Len(); was++ {
		if _, ok := m.line(was); !ok {
			m.removed[strings.TrimSpace(from.Line(was))] = true
		}
	}
	return m
}

func (m textMap) line(n int) (int, bool) {
	n, fate := m.lines.Line(n)
	return n, fate != linemap.Removed
}

func (m textMap) origin(n int) origin {
	switch {
	case m.lines.Origin(n) != 0:
		return originBaseline
	case n > m.to.Len() || m.removed[strings.TrimSpace(m.to.Line(n))]:
		return originUnknown // it may have been moved here
	}
	return originInserted
}

// A shiftMap is used when there are no two texts to compare. Each line moves as far as the function
// declared above it did. The map holds, in order, only the spans that show no sign of an edit within.
type shiftMap []span

// A span is the baseline's lines from first up to end, which moved by shift.
type span struct{ first, end, shift int }

// gainByChance is how many more lines a wrong shift may happen to put on code.
const gainByChance = 1

func newShiftMap(from, to *heat.File, functions functionMatch) shiftMap {
	spans := []span{{first: 0, end: math.MaxInt32}}
	for _, was := range from.Functions {
		now, last := functions.counterpart[was], &spans[len(spans)-1]
		if now != nil && now.Path == to.Path && was.Line > last.first {
			last.end = was.Line
			spans = append(spans, span{first: was.Line, end: math.MaxInt32, shift: now.Line - was.Line})
		}
	}
	unmoved := shiftMap{{first: 0, end: math.MaxInt32}}
	if !slices.ContainsFunc(spans, func(s span) bool { return s.shift != 0 }) {
		return unmoved
	}
	// Declarations can mislead, as in assembly, which has none. Do not shift if fewer lines then land on code.
	switch gain := shiftMap(spans).linesOnCode(from, to) - unmoved.linesOnCode(from, to); {
	case gain < 0:
		return unmoved
	case gain <= gainByChance && strings.EqualFold(filepath.Ext(to.Path), ".s"):
		return nil
	}
	var m shiftMap
	for i, s := range spans {
		if i+1 < len(spans) && spans[i+1].shift == s.shift {
			m = append(m, s)
		} else if s, ok := s.confirm(from, to); ok {
			m = append(m, s)
		}
	}
	return m
}

// confirm returns the span up to its last counted line, if the current file has
// code at its counted lines.
func (s span) confirm(from, to *heat.File) (span, bool) {
	const rarely = 50 // a sampled line with less than a fiftieth of the cost may well draw no sample in another run
	var all, missing uint64
	end := 0
	for _, l := range from.Lines {
		if l.Line < s.first || l.Line >= s.end {
			continue
		}
		saturate.Grow(&all, l.Inclusive)
		if !hasCode(to, l.Line+s.shift) {
			if l.Inclusive == 0 { // it is of executions, which miss no line by chance
				return s, false
			}
			saturate.Grow(&missing, l.Inclusive)
		}
		end = l.Line + 1
	}
	s.end = end
	return s, end > 0 && missing <= all/rarely
}

// linesOnCode returns how many of the baseline's counted lines m puts on current code.
func (m shiftMap) linesOnCode(from, to *heat.File) int {
	linesOnCode := 0
	for _, l := range from.Lines {
		if n, ok := m.line(l.Line); ok && hasCode(to, n) {
			linesOnCode++
		}
	}
	return linesOnCode
}

func hasCode(f *heat.File, n int) bool {
	return f.IsUnknown(n) || f.Line(n) != nil
}

func (m shiftMap) line(n int) (int, bool) {
	for _, s := range m {
		if s.first <= n && n < s.end {
			return n + s.shift, true
		}
	}
	return 0, false
}

func (m shiftMap) origin(n int) origin {
	if slices.ContainsFunc(m, func(s span) bool { return s.first <= n-s.shift && n-s.shift < s.end }) {
		return originBaseline
	}
	return originUnknown
}
