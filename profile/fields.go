package profile

import (
	"fmt"
	"strconv"
	"strings"
)

// fields reads the words of a line. The first error sticks.
type fields struct {
	line string
	pos  int
	err  error
}

// more skips white space and reports whether a word follows.
func (f *fields) more() bool {
	for f.pos < len(f.line) && isSpace(f.line[f.pos]) {
		f.pos++
	}
	return f.pos < len(f.line)
}

// word returns the next word, or "". A backslash makes the next byte a part of it.
func (f *fields) word() string {
	f.more()
	rest, n := f.line[f.pos:], 0
	for ; n < len(rest); n++ {
		if c := rest[n]; c > ' ' && c != '\\' {
			continue
		} else if isSpace(c) {
			break
		} else if c == '\\' && n+1 < len(rest) {
			n++
		}
	}
	f.pos += n
	return rest[:n]
}

// expected records that word is not what belongs in its place.
func (f *fields) expected(what, word string) {
	if f.err == nil {
		f.err = &wordError{what, word}
	}
}

// A wordError is put into words only on demand, since detection meets dozens in every file that is no profile.
type wordError struct{ expected, found string }

func (e *wordError) Error() string {
	if e.found == "" {
		return fmt.Sprintf("the line ends where %s should be", e.expected)
	}
	return fmt.Sprintf("expected %s, found %.40q", e.expected, e.found)
}

func (f *fields) hex(what string) uint64 {
	word := f.word()
	n, ok := parseHex(word)
	if !ok {
		f.expected(what, word)
	}
	return n
}

func (f *fields) decimal(what string) uint64 {
	word := f.word()
	n, err := strconv.ParseUint(word, 10, 64)
	if err != nil {
		f.expected(what, word)
	}
	return n
}

// end returns the first error, which may be that words are left.
func (f *fields) end() error {
	if f.more() {
		f.expected("the end of the line", f.word())
	}
	return f.err
}

// parseHex reads a 64-bit number, with or without 0x.
func parseHex(s string) (n uint64, ok bool) {
	if len(s) > 2 && s[0] == '0' && s[1]|0x20 == 'x' {
		s = s[2:]
	}
	for i := range len(s) {
		digit := s[i] - '0'
		if digit > 9 {
			digit = s[i] | 0x20 - 'a'
			if digit > 5 {
				return 0, false
			}
			digit += 10
		}
		if n>>60 != 0 {
			return 0, false
		}
		n = n<<4 | uint64(digit)
	}
	return n, s != ""
}

// consistsOf reports whether s has bytes, and only those of set.
func consistsOf(s, set string) bool { return s != "" && strings.Trim(s, set) == "" }

const (
	decimalDigits = "0123456789"
	hexDigits     = "0123456789abcdefABCDEF"
)
