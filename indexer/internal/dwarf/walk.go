package dwarf

import (
	"bytes"
	"context"

	"github.com/hotlens/hotlens/internal/base/cursor"
)

// maxNesting bounds the depth of functions and inlined calls. Template-heavy C++ reaches about a hundred.
const maxNesting = 10_000

// A walker passes over the entries of a unit and stops at functions and inlined calls.
// It skips no subtree, since a lambda or a nested function can be anywhere.
type walker struct {
	unit    *unit
	abbrevs *abbrevTable
	open    []frame // the entries that the walk is in, outermost first
	entry   entry
}

// A frame is a subprogram or inlined call that encloses the current entry.
type frame struct {
	offset uint64
	depth  int
	role   role
	wanted bool // its inlined calls are to be visited
}

// walk calls visit for each subprogram with code, and for the inlined calls
// within those that visit marks as wanted. The entry is then w.entry, and its frame the last of w.open.
func (w *walker) walk(ctx context.Context, u *unit, abbrevs *abbrevTable, visit func(*frame) error) error {
	w.unit, w.abbrevs, w.open = u, abbrevs, w.open[:0]
	c := u.cursorAt(u.first)
	for visited, depth := 0, 0; ; visited++ {
		f, a := w.advance(&c, depth)
		if a == nil {
			return inSection(".debug_info", c.Err())
		}
		a.read(&c, u.format, &w.entry)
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
		if a.hasChildren {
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
	closesAt, wanted := w.innermost()
	for {
		at, depth = skipFixed(data, at, depth, closesAt, wanted, &w.abbrevs.skips)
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
				closesAt, wanted = w.innermost()
			}
			continue
		}
		a := w.abbrevs.find(code)
		if a == nil {
			c.MoveTo(uint64(start))
			c.Fail("abbreviation %d is not defined", code)
			return frame{}, nil
		}
		if a.role == subprogram || a.role == inlinedCall && wanted {
			c.MoveTo(uint64(at))
			return frame{offset: uint64(start), depth: depth, role: a.role, wanted: a.role == inlinedCall}, a
		}
		at = w.takeSteps(c, a.steps, data, at) + int(a.tail)
		if a.hasChildren {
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
func skipFixed(data []byte, at, depth, closesAt int, wanted bool, skips *[fixedSkipCount]fixedSkip) (next, nextDepth int) {
	for at+1 < len(data) {
		code, width := uint(data[at]), 1
		if code == 0 && depth-1 > closesAt {
			at, depth = at+1, depth-1
			continue
		}
		if code >= 0x80 {
			code, width = code&0x7f|uint(data[at+1])<<7, 2
		}
		if code >= fixedSkipCount {
			break
		}
		h := skips[code]
		if !h.possible || wanted && h.inlined {
			break
		}
		at, depth = at+width+int(h.size), depth+int(h.children)
	}
	return at, depth
}

func (w *walker) innermost() (depth int, wanted bool) {
	if len(w.open) == 0 {
		return -1, false
	}
	f := &w.open[len(w.open)-1]
	return f.depth, f.wanted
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
