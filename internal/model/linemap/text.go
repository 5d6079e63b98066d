// Package linemap holds versions of a source file and maps lines between them.
// It does no I/O, knows no language's grammar, and counts lines from 1.
package linemap

import (
	"sort"
	"strings"
	"sync"
)

// MaxSize is the most that is read of a source file.
const MaxSize = 64 << 20

// A Text is one version of a file. It never changes.
type Text struct {
	content string
	starts  []int               // of each line, and then the end of the content
	indexed func() *indexedText // worked out when a Map first needs it
}

// New splits content into lines as LSP does, at LF, CRLF or a lone CR. A byte order mark and line ends are no part of a line.
func New(content string) *Text { return split(content, true) }

// OfSource splits a source file as its compiler does. Go and Rust do not end a line at a lone CR; gcc and clang do.
func OfSource(name, content string) *Text {
	return split(content, !strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, ".rs"))
}

func split(content string, atLoneCR bool) *Text {
	body := strings.TrimPrefix(content, "\uFEFF")
	offset := len(content) - len(body)
	t := &Text{content: content, starts: make([]int, 0, strings.Count(body, "\n")+2)}
	atLoneCR = atLoneCR && strings.Contains(body, "\r") && strings.Count(body, "\r") > strings.Count(body, "\r\n")
	for line := range strings.Lines(body) {
		t.starts = append(t.starts, offset)
		for i := 1; atLoneCR && i < len(line); i++ {
			if line[i-1] == '\r' && line[i] != '\n' {
				t.starts = append(t.starts, offset+i)
			}
		}
		offset += len(line)
	}
	t.starts = append(t.starts, offset)
	t.indexed = sync.OnceValue(func() *indexedText { return newIndexedText(t) })
	return t
}

// String returns the content as it was given.
func (t *Text) String() string { return t.content }

// Len returns the number of lines.
func (t *Text) Len() int { return max(len(t.starts)-1, 0) }

// Line returns line n, or "" if there is none.
func (t *Text) Line(n int) string {
	if n < 1 || n > t.Len() {
		return ""
	}
	return strings.TrimRight(strings.TrimSuffix(t.content[t.starts[n-1]:t.starts[n]], "\n"), "\r")
}

// Start returns the byte offset of line n, or of the end if there are fewer lines.
func (t *Text) Start(n int) int { return t.starts[min(max(n-1, 0), t.Len())] }

// LineAt returns the line that holds a byte offset, or else the nearest.
func (t *Text) LineAt(offset int) int {
	return max(sort.SearchInts(t.starts[:t.Len()], offset+1), 1)
}
