package linemap

// A Fate is what became of a line.
type Fate uint8

// The fates.
const (
	Removed Fate = iota
	Changed      // it was edited, or cannot be told from an identical line
	Kept         // it is the same line with the same text, white space aside
)

// A Map pairs the lines of two versions of a file, one to one. Where it is in
// doubt it says Changed or Removed. A nil Map keeps every line where it is.
type Map struct {
	forward []link // by old line
	origin  []int  // by new line
}

type link struct {
	line int
	fate Fate
}

// NewMap maps the lines of from to those of to, in time close to linear. It
// returns nil if the two are the same, or if either is nil.
func NewMap(from, to *Text) *Map {
	if from == nil || to == nil || from.content == to.content && from.Len() == to.Len() {
		return nil
	}
	m := &Map{forward: make([]link, from.Len()+1), origin: make([]int, to.Len()+1)}
	a := align(from.indexed(), to)
	for i := 1; i < a.old.last(); i++ {
		if j := a.old.partner[i]; j != none {
			m.pair(a.old.rows[i].line, a.new.rows[j].line, a.fate[i])
		}
	}
	m.pairBlanks(from, to)
	return m
}

func (m *Map) pair(from, to int, fate Fate) {
	m.forward[from], m.origin[to] = link{to, fate}, from
}

// pairBlanks pairs each blank line with a blank line under the partner of the line above it.
func (m *Map) pairBlanks(from, to *Text) {
	for n := 1; n <= from.Len(); n++ {
		above := m.forward[n-1]
		next := above.line + 1
		if m.forward[n].fate == Removed && (n == 1 || above.fate != Removed) && next <= to.Len() && blank(from.Line(n)) && blank(to.Line(next)) {
			m.pair(n, next, Kept)
		}
	}
}

func blank(line string) bool {
	for i := len(line) - 1; i >= 0; i-- { // backwards, so that the indentation of other lines is never read
		if line[i] > ' ' {
			return false
		}
	}
	return true
}

// Line returns where old line n is now, or 0 if it was removed.
func (m *Map) Line(n int) (int, Fate) {
	if m == nil {
		return n, Kept
	}
	if n < 1 || n >= len(m.forward) {
		return 0, Removed
	}
	return m.forward[n].line, m.forward[n].fate
}

// Origin returns the old line that is now line n, or 0 if n is new.
func (m *Map) Origin(n int) int {
	if m == nil {
		return n
	}
	if n < 1 || n >= len(m.origin) {
		return 0
	}
	return m.origin[n]
}
