// Package text holds versions of a source file and maps lines between them.
// It does no I/O, and counts lines from 1.
package text

import (
	"strings"
	"sync"
)

// A Text is one version of a file. It never changes.
type Text struct {
	content string
	lines   []string
	outline func() outline // worked out when a Map first needs it
}

// New splits content into lines. A byte order mark and line ends are no part of a line.
func New(content string) *Text {
	t := &Text{content: content, lines: make([]string, 0, strings.Count(content, "\n")+1)}
	t.outline = sync.OnceValue(func() outline { return newOutline(t) })
	for line := range strings.Lines(strings.TrimPrefix(content, "\uFEFF")) {
		t.lines = append(t.lines, strings.TrimRight(line, "\r\n"))
	}
	return t
}

// String returns the content as it was given.
func (t *Text) String() string { return t.content }

// Len returns the number of lines.
func (t *Text) Len() int { return len(t.lines) }

// Line returns line n, or "" if there is none.
func (t *Text) Line(n int) string {
	if n < 1 || n > len(t.lines) {
		return ""
	}
	return t.lines[n-1]
}
