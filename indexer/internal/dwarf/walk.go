package dwarf

import (
	"bytes"
	"context"
	"encoding/binary"

	"github.com/hotlens/hotlens/internal/base/cursor"
)

// maxNesting bounds the depth of functions and inlined calls. Template-heavy C++ reaches about a hundred.
const maxNesting = 10_000

// A walker passes over the entries of a unit and stops at functions and inlined calls.
type walker struct {
	unit    *unit
	abbrevs *abbrevTable
	open    []frame // the entries that the walk is in, outermost first
	entry   entry
	outside walkMode // that of the entries which are in no wanted function
	leapt   bool     // the walk has left out some entries
}

// A walkMode says which entries a walk looks at.
type walkMode uint8

const (
	// A lambda or a nested function can be anywhere, so only a thorough walk finds every function.
	thorough walkMode = iota
	// A shallow walk leaps over an entry's children if it tells where they end. In ceph-osd
	// that leaves out seven of eight entries, and one of 300 functions.
	shallow
	inWanted

	walkModes
)

func (m walkMode) visits(a *abbrev) bool {
	return a.role == subprogram || a.role == inlinedCall && m == inWanted
}

func (m walkMode) leaps(a *abbrev) bool { return m == shallow && a.hasSibling }

// A frame is a subprogram or inlined call that encloses the current entry.
type frame struct {
	offset uint64
	depth  int
	role   role
	wanted bool // its inlined calls are to be visited
}

// walk calls visit for each subprogram with code, and for the inlined calls
// within those that visit marks as wanted. The entry is then w.entry, and its frame the last of w.open.
func (w *walker) walk(ctx context.Context, u *unit, abbrevs *abbrevTable, mode walkMode, visit func(*frame) error) error {
	w.unit, w.abbrevs, w.open, w.outside, w.leapt = u, abbrevs, w.open[:0], mode, false
	c := u.cursorAt(u.first)
	for visited, depth := 0, 0; ; visited++ {
		f, a := w.advance(&c, depth)
		if a == nil {
			return inSection(".debug_info", c.Err())
		}
		abbrevs.read(&c, a, &w.entry)
		if len(w.open) >= maxNesting {
			c.Fail("functions are nested more than %d deep", maxNesting)
		}
		if c.Err() != nil {
			return inSection(".debug_info", c.Err())
		}
		if visited%1024 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		w.open = append(w.open, f)
		if err := visit(&w.open[len(w.open)-1]); err != nil {
			return err
		}
		depth = f.depth
		_, mode := w.innermost()
		if end := w.leap(a, c.Offset(), mode); end != 0 {
			c.MoveTo(uint64(end))
			w.open = w.open[:len(w.open)-1]
		} else if a.hasChildren {
			depth++
		} else {
			w.open = w.open[:len(w.open)-1]
		}
	}
}

// advance moves to the attributes of the next entry to visit; its abbreviation is nil at the end.
// It sees every entry of every unit that a query touches, so it works on the bytes directly.
func (w *walker) advance(c *cursor.Cursor, depth int) (frame, *abbrev) {
	data, at := w.unit.object.info[:w.unit.end], c.Offset()
	closesAt, mode := w.innermost()
	for {
		at, depth = skipFixed(data, at, depth, closesAt, &w.abbrevs.skips[mode])
		if at >= len(data) {
			break
		}
		start := at
		var code uint64
		code, at = uleb(data, at)
		if code == 0 {
			depth = max(depth-1, 0)
			if depth == closesAt {
				w.open = w.open[:len(w.open)-1]
				closesAt, mode = w.innermost()
			}
			continue
		}
		a := w.abbrevs.find(code)
		if a == nil {
			c.MoveTo(uint64(start))
			c.Fail("abbreviation %d is not defined", code)
			return frame{}, nil
		}
		if mode.visits(a) {
			c.MoveTo(uint64(at))
			return frame{offset: uint64(start), depth: depth, role: a.role, wanted: a.role == inlinedCall}, a
		}
		at = w.takeSteps(c, a.steps, data, at) + int(a.tail)
		if end := w.leap(a, at, mode); end != 0 {
			at = end
		} else if a.hasChildren {
			depth++
		}
	}
	if at > len(data) {
		c.MoveTo(uint64(len(data)))
		c.Fail("the last entry runs past the end of the unit")
	}
	return frame{}, nil
}

// skipFixed is the fast path of advance. It skips entries of fixed size, and ends of child lists that leave no frame.
// The table treats the two alike, since the processor cannot guess which comes next.
func skipFixed(data []byte, at, depth, closesAt int, skips *fixedSkips) (next, nextDepth int) {
	for uint(at) < uint(len(data)) {
		skip := skips[data[at]]
		if skip.size == 0 || depth+int(skip.depth) <= closesAt {
			break
		}
		at, depth = at+int(skip.size), depth+int(skip.depth)
	}
	return at, depth
}

// leap returns where the children that start at a position end, or 0 if they are to be walked.
func (w *walker) leap(a *abbrev, at int, mode walkMode) int {
	if !mode.leaps(a) || uint64(at) > w.unit.end {
		return 0
	}
	info := w.unit.object.info
	end := w.unit.start + uint64(binary.LittleEndian.Uint32(info[at-4:]))
	if end <= uint64(at) || end > w.unit.end || info[end-1] != 0 {
		return 0
	}
	w.leapt = true
	return int(end)
}

// innermost returns the depth of the innermost open frame, and the mode within it.
func (w *walker) innermost() (depth int, mode walkMode) {
	if len(w.open) == 0 {
		return -1, w.outside
	}
	f := &w.open[len(w.open)-1]
	if f.wanted {
		return f.depth, inWanted
	}
	return f.depth, w.outside
}

// takeSteps returns the position after the steps, which is past the end if they do not fit.
func (w *walker) takeSteps(c *cursor.Cursor, steps []step, data []byte, at int) int {
	for _, s := range steps {
		at += int(s.bytes)
		if at >= len(data) {
			return len(data) + 1
		}
		first := data[at]
		switch {
		case s.encoding == asULEB && first < 0x80:
			at++
		case s.encoding == asBlock && first < 0x80:
			at += 1 + int(first)
		case s.encoding == asULEB:
			_, at = uleb(data, at)
		case s.encoding == asCString:
			n := bytes.IndexByte(data[at:], 0)
			if n < 0 {
				return len(data) + 1
			}
			at += n + 1
		default:
			c.MoveTo(uint64(at))
			readValue(c, s.form, s.encoding, w.unit.format)
			at = c.Offset()
		}
	}
	return at
}

// uleb returns the number at a position and the position after it, which is past the end if it is cut.
func uleb(data []byte, at int) (value uint64, next int) {
	for shift := uint(0); at < len(data); shift += 7 {
		b := data[at]
		at++
		value |= uint64(b&0x7f) << shift
		if b < 0x80 {
			return value, at
		}
	}
	return 0, len(data) + 1
}
