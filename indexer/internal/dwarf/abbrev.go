package dwarf

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/hotlens/hotlens/internal/base/cursor"
)

const (
	tagInlinedSubroutine = 0x1d
	tagSubprogram        = 0x2e
)

// A role is what an entry means to a walk.
type role uint8

const (
	other       role = iota
	subprogram       // with code
	inlinedCall      // with code or without
)

// An abbrev is the layout that some entries share.
type abbrev struct {
	role        role
	hasChildren bool
	hasSibling  bool // its last four bytes say where its children end, as gcc writes them
	// To skip an entry, take each step and then skip tail bytes. Most entries need no step.
	tail  uint32
	steps []step

	code       uint64
	spec       int // where its attributes are listed in .debug_abbrev
	prepared   bool
	attributes []attribute // to read an entry, read these and then skip unread bytes
	unread     uint32
}

type attribute struct {
	constant uint64 // of a formImplicitConst
	skip     uint32 // bytes before it, of attributes that we have no use for
	form     form
	encoding encoding
	field    field
}

// A step skips some bytes, then one value whose size varies.
type step struct {
	bytes    uint32
	form     form
	encoding encoding
}

// fixedSkips say, by its first byte, how to skip an entry of fixed size. gcc gives its most frequent
// abbreviations the codes that fit in a byte. The walk waits for this lookup at every entry, so it is kept small.
type fixedSkips [256]fixedSkip

type fixedSkip struct {
	size  uint8 // with the code; 0 if the entry needs a closer look
	depth int8  // 1 if it has children, and -1 if it ends a list of them
}

// An abbrevTable is a unit's abbreviations, by ascending code.
type abbrevTable struct {
	abbrevs []abbrev
	skips   [walkModes]fixedSkips
	section []byte

	format    format
	encodings [formAddrx4 + 1]encoding // of the standard forms, since the processor cannot guess the way through a switch

	// The slices of all abbrevs are cut from these.
	attributes []attribute
	steps      []step
}

// parse replaces the table with that of a unit, reusing its memory. It returns how many bytes it read.
func (t *abbrevTable) parse(u *unit) (uint64, error) {
	t.reset(u)
	c := cursorAt(u.object.abbrev, u.abbrevOffset)
	available := c.Len()
	for c.Len() > 0 {
		code := c.ULEB()
		if code == 0 {
			break
		}
		t.add(&c, code)
	}
	byCode := func(a, b abbrev) int { return cmp.Compare(a.code, b.code) }
	if !slices.IsSortedFunc(t.abbrevs, byCode) {
		slices.SortStableFunc(t.abbrevs, byCode)
	}
	return uint64(available - c.Len()), inSection(".debug_abbrev", c.Err())
}

// parseOne is like parse, but keeps only one abbreviation.
func (t *abbrevTable) parseOne(u *unit, wanted uint64) (uint64, error) {
	t.reset(u)
	c := cursorAt(u.object.abbrev, u.abbrevOffset)
	available := c.Len()
	for code := c.ULEB(); code != 0; code = c.ULEB() {
		if code == wanted {
			t.add(&c, code)
			break
		}
		c.ULEB() // tag
		c.U8()   // children
		for form := uint64(1); form != 0; {
			if _, form = c.ULEB2(); form == uint64(formImplicitConst) {
				c.SLEB()
			}
		}
	}
	return uint64(available - c.Len()), inSection(".debug_abbrev", c.Err())
}

func (t *abbrevTable) reset(u *unit) {
	if t.section = u.object.abbrev; t.format != u.format {
		t.format = u.format
		for fm := range t.encodings {
			t.encodings[fm] = u.encodingOf(form(fm))
		}
	}
	for mode := range t.skips {
		t.skips[mode] = fixedSkips{0: {size: 1, depth: -1}}
	}
	t.abbrevs, t.attributes, t.steps = t.abbrevs[:0], t.attributes[:0], t.steps[:0]
}

// add works out how to skip the entries of an abbreviation. Few are ever read, so the rest is left to prepare.
func (t *abbrevTable) add(c *cursor.Cursor, code uint64) {
	tag := c.ULEB()
	a := abbrev{code: code, hasChildren: c.U8() != 0, spec: c.Offset()}
	firstStep := len(t.steps)
	for {
		name, number := c.ULEB2()
		fm := form(number)
		if fm == 0 {
			break
		} else if fm == formImplicitConst {
			c.SLEB()
		}
		if e := t.encodingOf(fm); e >= 0 {
			a.tail += uint32(e)
		} else {
			t.steps = append(t.steps, step{a.tail, fm, e})
			a.tail = 0
		}
		if tag == tagSubprogram && (name == attributeLowPC || name == attributeRanges) {
			a.role = subprogram
		}
		a.hasSibling = name == attributeSibling && fm == formRef4 && a.hasChildren
	}
	if tag == tagInlinedSubroutine {
		a.role = inlinedCall
	}
	a.steps = t.steps[firstStep:]
	t.abbrevs = append(t.abbrevs, a)
	if code >= 0x80 || len(a.steps) > 0 || a.tail >= math.MaxUint8 {
		return
	}
	skip := fixedSkip{size: 1 + uint8(a.tail)}
	if a.hasChildren {
		skip.depth = 1
	}
	for mode := range walkModes {
		if !mode.visits(&a) && !mode.leaps(&a) {
			t.skips[mode][code] = skip
		}
	}
}

func (t *abbrevTable) encodingOf(fm form) encoding {
	if int(fm) < len(t.encodings) {
		return t.encodings[fm]
	}
	return t.format.encodingOf(fm)
}

// prepare works out how to read the entries of an abbreviation.
func (t *abbrevTable) prepare(a *abbrev) {
	c, first := cursorAt(t.section, uint64(a.spec)), len(t.attributes)
	for name, fm := c.ULEB2(); form(fm) != 0; name, fm = c.ULEB2() {
		at := attribute{field: fieldOf(name), form: form(fm), encoding: t.encodingOf(form(fm))}
		if at.form == formImplicitConst {
			at.constant = uint64(c.SLEB())
		}
		if at.encoding >= 0 && (at.field == unused || at.field == fieldSibling) {
			a.unread += uint32(at.encoding)
		} else {
			at.skip, a.unread = a.unread, 0
			t.attributes = append(t.attributes, at)
		}
	}
	a.attributes, a.prepared = t.attributes[first:], true
}

// find returns the abbreviation with that code, or nil.
func (t *abbrevTable) find(code uint64) *abbrev {
	// Compilers number them from 1.
	if code-1 < uint64(len(t.abbrevs)) && t.abbrevs[code-1].code == code {
		return &t.abbrevs[code-1]
	}
	return t.search(code)
}

func (t *abbrevTable) search(code uint64) *abbrev {
	i, ok := slices.BinarySearchFunc(t.abbrevs, code, func(a abbrev, code uint64) int { return cmp.Compare(a.code, code) })
	if !ok {
		return nil
	}
	return &t.abbrevs[i]
}

// readEntry reads the entry at the cursor.
func (t *abbrevTable) readEntry(c *cursor.Cursor, e *entry) error {
	code := c.ULEB()
	if a := t.find(code); a != nil {
		t.read(c, a, e)
	} else {
		c.Fail("abbreviation %d is not defined", code)
	}
	return inSection(".debug_info", c.Err())
}

// read reads the attributes of an entry whose code has been read.
func (t *abbrevTable) read(c *cursor.Cursor, a *abbrev, e *entry) {
	if !a.prepared {
		t.prepare(a)
	}
	*e = entry{}
	for _, at := range a.attributes {
		c.Skip(uint64(at.skip))
		if at.encoding >= 0 && at.encoding <= 8 {
			e[at.field] = value{form: at.form, number: at.constant | c.Uint(int(at.encoding))}
		} else {
			e[at.field] = readValue(c, at.form, at.encoding, t.format)
		}
	}
	c.Skip(uint64(a.unread))
}

// inSection adds the name of a section to a cursor's error.
func inSection(section string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s, %w", section, err)
}
