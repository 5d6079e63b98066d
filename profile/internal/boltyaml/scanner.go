package boltyaml

import (
	"fmt"
	"strconv"
	"strings"
)

// maxDepth is far above the seven levels of a profile.
const maxDepth = 64

// A scanner reads YAML's block and flow styles in one pass, and builds no tree. It
// rejects anchors, tags and scalars of several lines. The first error sticks.
//
// It is written by hand because go.yaml.in/yaml/v3 took 2.5 s and 188 MB for CPython's profile of
// 7.7 MB, and a scan 0.07 s and 12 MB. What it rejects goes through that library: see simplify.
type scanner struct {
	text      string
	pos       int
	line      int
	lineStart int
	end       int  // of the last token
	fresh     bool // pos is at the first token of its line
	done      bool // pos is at a document marker or the end of the text, or there is an error

	indent int // the column of the open block collection
	flow   int // how many flow collections are open
	depth  int
	err    *Error
}

func newScanner(text string) *scanner {
	s := &scanner{text: text, indent: -1}
	s.pos = len(text) - len(strings.TrimPrefix(text, "\uFEFF"))
	s.startLine()
	return s
}

func (s *scanner) fail(format string, args ...any) {
	if s.err != nil {
		return
	}
	s.err, s.done = &Error{Line: s.line, Reason: fmt.Sprintf(format, args...)}, true
	if s.at(s.lineStart) == '\t' {
		s.err.Reason = "the line is indented with tabs, which YAML forbids"
	}
}

func (s *scanner) expected(what string) {
	if rest := s.restOfLine(); rest != "" {
		s.fail("expected %s, found %.40q", what, rest)
	}
	s.fail("the line ends where %s should be", what)
}

func (s *scanner) restOfLine() string {
	rest, _, _ := strings.Cut(s.text[s.pos:], "\n")
	return strings.TrimSpace(rest)
}

// at returns the byte at an offset. The text seems to end in line breaks.
func (s *scanner) at(i int) byte {
	if i < len(s.text) {
		return s.text[i]
	}
	return '\n'
}

func (s *scanner) startLine() {
	s.line++
	s.lineStart, s.fresh = s.pos, true
	s.done = s.done || s.atMarker("...") || s.atMarker("---")
}

func (s *scanner) atMarker(marker string) bool {
	return strings.HasPrefix(s.text[s.pos:], marker) && s.at(s.pos+len(marker)) <= ' '
}

// passMarker moves past a document marker, if it is next.
func (s *scanner) passMarker(marker string) bool {
	s.space()
	if s.err != nil || !s.atMarker(marker) {
		return false
	}
	s.done = false
	s.advance(len(marker))
	return true
}

// space moves past white space and comments.
func (s *scanner) space() {
	for !s.done {
		text, i := s.text, s.pos
		for i < len(text) && (text[i] == ' ' || text[i] == '\r' || text[i] == '\t') {
			i++
		}
		s.pos = i
		switch {
		case i == len(text):
			s.done = true
		case text[i] == '\n' || text[i] == '#':
			s.nextLine()
		default:
			return
		}
	}
}

func (s *scanner) nextLine() {
	if s.at(s.pos) != '\n' {
		line, _, _ := strings.Cut(s.text[s.pos:], "\n")
		s.pos += len(line)
	}
	if s.pos < len(s.text) {
		s.pos++
		s.startLine()
	}
}

func (s *scanner) advance(n int) {
	s.pos += n
	s.end, s.fresh = s.pos, false
}

func (s *scanner) column() int { return s.pos - s.lineStart }

// next reports whether the next token starts with c.
func (s *scanner) next(c byte) bool {
	s.space()
	return !s.done && s.text[s.pos] == c
}

func (s *scanner) atItem() bool {
	return s.flow == 0 && s.next('-') && s.at(s.pos+1) <= ' ' && s.column() >= s.indent
}

// absent reports whether the value that should come next is left out.
func (s *scanner) absent() bool {
	s.space()
	return s.done || s.flow == 0 && s.fresh && s.column() <= s.indent
}

// mapping yields each key, and the loop's body must read its value.
func (s *scanner) mapping(yield func(key string) bool) {
	switch {
	case s.absent():
	case s.text[s.pos] == '{':
		s.inFlow('}', func() bool { return yield(s.key()) })
	case s.flow > 0:
		s.expected("a mapping")
	default:
		s.inBlock(func() bool { return yield(s.key()) })
	}
}

// sequence yields at each item, which the loop's body must read.
func (s *scanner) sequence(yield func() bool) {
	switch {
	case s.atItem():
		s.inBlock(func() bool {
			if !s.atItem() { // a sequence may be as far left as its key
				return false
			}
			s.advance(1)
			s.space()
			return yield()
		})
	case s.absent():
	case s.text[s.pos] == '[':
		s.inFlow(']', yield)
	default:
		s.expected("a list")
	}
}

func (s *scanner) descend() {
	s.depth++
	if s.depth > maxDepth {
		s.fail("lists and mappings are nested more than %d deep", maxDepth)
	}
}

func (s *scanner) inBlock(entry func() bool) {
	outer := s.indent
	s.indent = s.column()
	for s.descend(); !s.done && s.column() >= s.indent && entry(); {
		s.space()
		if !s.done && !s.fresh {
			s.expected("the end of the line")
		} else if !s.done && s.column() > s.indent {
			s.fail("the line is indented too far")
		}
	}
	s.indent, s.depth = outer, s.depth-1
}

func (s *scanner) inFlow(closer byte, entry func() bool) {
	s.flow++
	s.descend()
	for s.advance(1); !s.next(closer) && !s.done && entry() && s.next(','); {
		s.advance(1)
	}
	if s.next(closer) {
		s.advance(1)
	} else {
		s.expected(`"," or "` + string(closer) + `"`)
	}
	s.flow, s.depth = s.flow-1, s.depth-1
}

func (s *scanner) key() string {
	// The short way for nearly every key.
	start, i := s.pos, s.pos
	for i < len(s.text) && s.text[i]-'a' < 26 {
		i++
	}
	if i > start && s.at(i) == ':' && s.at(i+1) <= ' ' {
		s.advance(i + 1 - start)
		return s.text[start:i]
	}
	key := s.token()
	if s.at(s.pos) != ':' {
		s.pos = start
		s.expected("a key and a colon")
		return ""
	}
	s.advance(1)
	return key
}

func (s *scanner) scalar() string {
	if s.absent() {
		return ""
	}
	return s.token()
}

func (s *scanner) token() string {
	switch s.at(s.pos) {
	case '\'', '"':
		return s.quoted()
	case '&', '*', '!', '|', '>', '[', '{', '?', '<':
		s.expected("a plain value")
		return ""
	}
	start, end := s.pos, s.pos
	for i := start; !s.endsPlain(i); i++ {
		if s.text[i] > ' ' {
			end = i + 1
		}
	}
	s.advance(end - start)
	return s.text[start:end]
}

func (s *scanner) endsPlain(i int) bool {
	switch s.at(i) {
	case '\n':
		return true
	case ':':
		return s.at(i+1) <= ' '
	case '#':
		return i > 0 && s.text[i-1] <= ' '
	case ',', ']', '}':
		return s.flow > 0
	}
	return false
}

func (s *scanner) quoted() string {
	start, quote := s.pos, s.text[s.pos]
	for i := start + 1; s.at(i) != '\n'; i++ {
		switch c := s.text[i]; {
		case quote == '"' && c == '\\' && s.at(i+1) != '\n', quote == '\'' && c == quote && s.at(i+1) == quote:
			i++
		case c == quote && quote == '\'':
			s.advance(i + 1 - start)
			return strings.ReplaceAll(s.text[start+1:i], "''", "'")
		case c == quote:
			value, err := strconv.Unquote(s.text[start : i+1])
			if err != nil {
				s.expected("a string with known escapes")
			}
			s.advance(i + 1 - start)
			return value
		}
	}
	s.fail("a quote is not closed")
	return ""
}

// number reads a decimal or 0x number of at most so many bits.
func (s *scanner) number(bits int) uint64 {
	if s.absent() {
		s.fail("a number is missing")
		return 0
	}
	start := s.pos
	word, base := s.token(), 10
	if len(word) > 2 && word[0] == '0' && word[1]|0x20 == 'x' {
		word, base = word[2:], 16
	}
	n, err := strconv.ParseUint(word, base, bits)
	if err != nil {
		s.pos = start
		s.expected(fmt.Sprintf("a %d-bit number", bits))
	}
	return n
}

func (s *scanner) count() uint64 { return s.number(64) }
func (s *scanner) index() uint32 { return uint32(s.number(32)) }

// skip moves past a value of any kind.
func (s *scanner) skip() {
	if s.flow == 0 {
		s.skipIndented()
	} else if s.next('[') {
		for range s.sequence {
			s.skip()
		}
	} else if s.next('{') {
		for range s.mapping {
			s.skip()
		}
	} else {
		s.scalar()
	}
}

// skipIndented moves past the value of a block mapping's key, unread.
func (s *scanner) skipIndented() {
	for !s.absent() || s.atItem() {
		s.nextLine()
	}
}

// open starts a Span at the next token, and close ends it after the last one.
func (s *scanner) open() Span {
	s.space()
	return Span{Start: s.pos, End: s.pos, Line: s.line}
}

func (s *scanner) close(span *Span) { span.End = max(span.Start, s.end) }
