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
	content  string
	atLoneCR bool                // it has such line ends
	indexed  func() *indexedText // worked out when a Map first needs it

	splitting sync.Once // most files of a profile are never opened, and a Cursor does for checking them
	starts    []int
}

// New splits content into lines as LSP does, at LF, CRLF or a lone CR. A byte order mark and line ends are no part of a line.
func New(content string) *Text { return split(content, true) }

// OfSource splits a source file as its compiler does. Go and Rust do not end a line at a lone CR; gcc and clang do.
func OfSource(name, content string) *Text {
	return split(content, !strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, ".rs"))
}

func split(content string, atLoneCR bool) *Text {
	t := &Text{content: content}
	t.atLoneCR = atLoneCR && strings.Contains(content, "\r") && strings.Count(content, "\r") > strings.Count(content, "\r\n")
	t.indexed = sync.OnceValue(func() *indexedText { return newIndexedText(t) })
	return t
}

// bodyStart returns where the first line starts.
func (t *Text) bodyStart() int { return len(t.content) - len(strings.TrimPrefix(t.content, "\uFEFF")) }

// lineStarts returns the start of each line, and then the end of the content.
func (t *Text) lineStarts() []int {
	t.splitting.Do(func() {
		offset := t.bodyStart()
		t.starts = make([]int, 0, strings.Count(t.content, "\n")+2)
		for line := range strings.Lines(t.content[offset:]) {
			t.starts = append(t.starts, offset)
			for i := 1; t.atLoneCR && i < len(line); i++ {
				if line[i-1] == '\r' && line[i] != '\n' {
					t.starts = append(t.starts, offset+i)
				}
			}
			offset += len(line)
		}
		t.starts = append(t.starts, offset)
	})
	return t.starts
}

// String returns the content as it was given.
func (t *Text) String() string { return t.content }

// Len returns the number of lines.
func (t *Text) Len() int { return len(t.lineStarts()) - 1 }

// Line returns line n, or "" if there is none.
func (t *Text) Line(n int) string {
	starts := t.lineStarts()
	if n < 1 || n >= len(starts) {
		return ""
	}
	return strings.TrimRight(strings.TrimSuffix(t.content[starts[n-1]:starts[n]], "\n"), "\r")
}

// Start returns the byte offset of line n, or of the end if there are fewer lines.
func (t *Text) Start(n int) int { return t.lineStarts()[min(max(n-1, 0), t.Len())] }

// LineAt returns the line that holds a byte offset, or else the nearest.
func (t *Text) LineAt(offset int) int {
	return max(sort.SearchInts(t.lineStarts()[:t.Len()], offset+1), 1)
}
