package report

import (
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/linemap"
)

// An Excerpt says which lines of a file to annotate.
type Excerpt struct {
	Spans    []Span // nil for the whole file
	Context  int    // how many lines to show around those that ran, or WholeFile
	WithBase bool   // JSON has what the baseline says, as that of a diff does
}

// WholeFile is the context with which no line is left out.
const WholeFile = -1

// A Span is the lines from First to Last.
type Span struct{ First, Last int }

func (e Excerpt) has(line int) bool {
	return e.Spans == nil || slices.ContainsFunc(e.Spans, func(s Span) bool { return s.First <= line && line <= s.Last })
}

// of returns the part of a file's heat that is in the excerpt.
func (e Excerpt) of(f *heat.File) *heat.File {
	if e.Spans == nil {
		return f
	}
	part := *f
	lineOutside := func(l *heat.Line) bool { return !e.has(l.Line) }
	functionOutside := func(f *heat.Function) bool { return !e.has(f.Line) }
	part.Lines = slices.DeleteFunc(slices.Clone(f.Lines), lineOutside)
	part.Uncounted = slices.DeleteFunc(slices.Clone(f.Uncounted), lineOutside)
	part.Unknown = slices.DeleteFunc(slices.Clone(f.Unknown), func(n int) bool { return !e.has(n) })
	part.Functions = slices.DeleteFunc(slices.Clone(f.Functions), functionOutside)
	part.Inlined = slices.DeleteFunc(slices.Clone(f.Inlined), functionOutside)
	return &part
}

// SpanOf returns the lines of the function that is declared on a line of f. Debug info does not
// say where a function ends. It is taken to end at the first closing brace that is indented
// no further than the declaration, or if there is none, before the next function.
func SpanOf(f *heat.File, declaration int) Span {
	span := Span{declaration, declaration}
	if f.Source != nil {
		depth := indentation(f.Source, declaration)
		if first := f.Source.Line(declaration); strings.Contains(first, "}") && strings.Count(first, "{") == strings.Count(first, "}") && !endsOpen(first) {
			return span
		}
		for span.Last = declaration + 1; span.Last <= f.Source.Len(); span.Last++ {
			if line := strings.TrimSpace(f.Source.Line(span.Last)); strings.HasPrefix(line, "}") && indentation(f.Source, span.Last) <= depth {
				return span
			}
		}
	}
	if len(f.Lines) > 0 {
		span.Last = max(span.Last, f.Lines[len(f.Lines)-1].Line)
	}
	if i := slices.IndexFunc(f.Functions, func(next *heat.Function) bool { return next.Line > declaration }); i >= 0 {
		span.Last = f.Functions[i].Line - 1
	}
	return span
}

// endsOpen reports whether a line stops in the middle of a declaration, whose braces are then those of a type or a default value.
func endsOpen(line string) bool {
	return strings.Count(line, "(") > strings.Count(line, ")") || strings.HasSuffix(strings.TrimSpace(line), "{})")
}

func indentation(source *linemap.Text, n int) int {
	line := expandTabs(source.Line(n))
	return len(line) - len(strings.TrimLeft(line, " "))
}
