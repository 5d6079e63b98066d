package linemap

import "strings"

// A Cursor reads some lines of a text from top to bottom, which is quicker than finding the starts of all.
type Cursor struct {
	text *Text
	n    int // the last line that was found
	at   int // its start
}

// Cursor returns a cursor at the first line.
func (t *Text) Cursor() Cursor { return Cursor{t, 1, t.bodyStart()} }

// Line is [Text.Line]. It is slower for a line above the last one.
func (c *Cursor) Line(n int) string {
	if n < c.n || c.text.atLoneCR {
		return c.text.Line(n)
	}
	const stride, linesPerStride = 512, 16 // bytes, and about as many lines of code
	rest, left := c.text.content[c.at:], n-c.n
	for left > linesPerStride && len(rest) > stride {
		passed := strings.Count(rest[:stride], "\n")
		if passed >= left {
			break
		}
		rest, left = rest[stride:], left-passed
	}
	for ; left > 0; left-- {
		end := strings.IndexByte(rest, '\n')
		if end < 0 {
			return ""
		}
		rest = rest[end+1:]
	}
	c.n, c.at = n, len(c.text.content)-len(rest)
	line, _, _ := strings.Cut(rest, "\n")
	return strings.TrimRight(line, "\r")
}
