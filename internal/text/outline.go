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
}

func newOutline(t *Text) outline {
	type header struct{ row, indent int }
	var (
		keys strings.Builder
		open = []header{{0, -1}}
		rows = make(outline, 1, t.Len()+2)
	)
	keys.Grow(len(t.content))
	for n := 1; n <= t.Len(); n++ {
		line, start := t.Line(n), keys.Len()
		squeeze(&keys, line)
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
		r.parent = open[len(open)-1].row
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

// squeeze writes line without its white space, but for one space between two words.
func squeeze(out *strings.Builder, line string) {
	afterWord, spaced := false, false
	for i := 0; i < len(line); i++ {
		c := line[i]
		if c <= ' ' {
			spaced = true
			continue
		}
		word := c == '_' || c >= utf8.RuneSelf || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
		if spaced && afterWord && word {
			out.WriteByte(' ')
		}
		afterWord, spaced = word, false
		out.WriteByte(c)
	}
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
