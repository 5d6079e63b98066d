package linemap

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
	parent int   // the row that heads its block, judged by indentation; 0 for none
	root   int   // the outermost of its parents
	indent int32 // in columns
	first  int32 // the first row of the old version with this key; 0 for none
}

// An indexedText is the old version of a file. Its index is kept, as each keystroke needs a new Map.
type indexedText struct {
	text     *Text
	rows     outline
	first    map[string]int32 // by key
	repeated []bool           // by first row: another has the same key
}

func newIndexedText(t *Text) *indexedText {
	o := &indexedText{text: t, rows: newOutline(t, newRow), first: make(map[string]int32, t.Len())}
	o.repeated = make([]bool, len(o.rows))
	for i := 1; i < len(o.rows)-1; i++ {
		r := &o.rows[i]
		r.first = o.first[r.key]
		if r.first == 0 {
			r.first, o.first[r.key] = int32(i), int32(i)
		} else {
			o.repeated[r.first] = true
		}
	}
	return o
}

// outlineOf outlines another version. Most of its lines equal the old version's
// next line byte for byte, so that row is reused without normalizing or hashing.
func (o *indexedText) outlineOf(t *Text) outline {
	next := 1
	return newOutline(t, func(line string) row {
		if next < len(o.rows)-1 && o.text.Line(o.rows[next].line) == line {
			next++
			return o.rows[next-1]
		}
		r := newRow(line)
		r.first = o.first[r.key]
		if r.first != 0 && !o.repeated[r.first] {
			next = int(r.first) + 1
		}
		return r
	})
}

func newRow(line string) row {
	var buffer [128]byte
	r := row{key: string(normalizeSpace(buffer[:0], line)), indent: int32(indentation(line))}
	if r.brace() {
		r.indent++ // it belongs to the header that it lines up with
	}
	return r
}

func newOutline(t *Text, rowOf func(line string) row) outline {
	rows := append(make(outline, 0, t.Len()+2), row{indent: -1})
	open := []int{0} // the headers of the blocks that the next row may be in
	for n := 1; n <= t.Len(); n++ {
		line := t.Line(n)
		if blank(line) {
			continue
		}
		r := rowOf(line)
		for !r.ignoresIndent() && rows[open[len(open)-1]].indent >= max(r.indent, 0) {
			open = open[:len(open)-1]
		}
		r.line, r.parent, r.root = n, open[len(open)-1], open[min(1, len(open)-1)]
		if !r.brace() && !r.ignoresIndent() {
			open = append(open, len(rows))
		}
		rows = append(rows, r)
	}
	return append(rows, row{line: t.Len() + 1})
}

func (r *row) brace() bool { return r.key == "{" || r.closingBrace() }

func (r *row) closingBrace() bool { return strings.HasPrefix(r.key, "}") }

// ignoresIndent reports whether r is a directive, a comment or a label, whose indentation means nothing.
func (r *row) ignoresIndent() bool {
	return r.key[0] == '#' || r.key[0] == '/' || r.key[len(r.key)-1] == ':'
}

// distinctiveLength is longer than the statements that any function may have, such as "return false;".
const distinctiveLength = 16

// distinctive reports whether r is too long to turn up in other code by chance.
func (r *row) distinctive() bool { return len(r.key) >= distinctiveLength }

// normalizeSpace appends line without its white space, but for one space between two words.
func normalizeSpace(out []byte, line string) []byte {
	spaced := false
	for _, c := range []byte(line) {
		if c <= ' ' {
			spaced = true
			continue
		}
		if spaced && len(out) > 0 && inWord(out[len(out)-1]) && inWord(c) {
			out = append(out, ' ')
		}
		out = append(out, c)
		spaced = false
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
