package text

import (
	"strings"
	"unicode/utf8"
)

// An outline is the rows of a text: its lines that are not blank, between two
// empty rows that stand for the start and the end of the file.
type outline []row

type row struct {
	key    string // the text, white space aside
	line   int
	parent int // the row that heads its block, judged by indentation; 0 for none
	root   int // the outermost of its parents
}

func newOutline(t *Text) outline {
	type header struct{ row, indent int }
	var (
		keys strings.Builder // one allocation holds them all
		key  []byte
		open = []header{{0, -1}}
		rows = make(outline, 1, t.Len()+2)
	)
	keys.Grow(len(t.content))
	for n := 1; n <= t.Len(); n++ {
		line, start := t.Line(n), keys.Len()
		key = squeeze(key[:0], line)
		keys.Write(key)
		r := row{key: keys.String()[start:], line: n}
		if r.key == "" {
			continue
		}
		indent := indentation(line)
		if r.key == "{" || r.closes() {
			indent++ // a brace belongs to the header that it lines up with
		}
		for !r.outdented() && open[len(open)-1].indent >= indent {
			open = open[:len(open)-1]
		}
		r.parent, r.root = open[len(open)-1].row, open[min(1, len(open)-1)].row
		if r.key != "{" && !r.closes() && !r.outdented() {
			open = append(open, header{len(rows), indent})
		}
		rows = append(rows, r)
	}
	return append(rows, row{line: t.Len() + 1})
}

func (r row) closes() bool { return strings.HasPrefix(r.key, "}") }

// outdented reports whether r is a directive, a comment or a label, whose indentation means nothing.
func (r row) outdented() bool {
	return r.key[0] == '#' || r.key[0] == '/' || r.key[len(r.key)-1] == ':'
}

// distinctive reports whether r is too long to turn up in other code by chance.
func (r row) distinctive() bool { return len(r.key) >= 16 }

// squeeze appends line without its white space, but for one space between two words.
func squeeze(out []byte, line string) []byte {
	spaced := false
	for _, c := range []byte(line) {
		if c <= ' ' {
			spaced = true
			continue
		}
		if spaced && len(out) > 0 && inWord(out[len(out)-1]) && inWord(c) {
			out = append(out, ' ')
		}
		out, spaced = append(out, c), false
	}
	return out
}

func inWord(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c >= utf8.RuneSelf
}

func indentation(line string) int {
	const tabWidth = 8
	width := 0
	for _, c := range line {
		switch c {
		case ' ':
			width++
		case '\t':
			width += tabWidth - width%tabWidth
		default:
			return width
		}
	}
	return width
}
