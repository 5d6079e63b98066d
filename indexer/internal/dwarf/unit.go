package dwarf

import (
	"fmt"
	"sort"

	"github.com/hotlens/hotlens/internal/base/cursor"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/objfile"
)

const (
	unitType         = 2
	unitSkeleton     = 4
	unitSplitCompile = 5
	unitSplitType    = 6
)

// An object is the DWARF of one file, or of one unit's share of a package.
type object struct {
	sections
	split      bool    // its sections are those of a .dwo file
	supplement *object // what dwz moved out of it; nil if nothing, or not found
	units      []*unit // by offset
}

// A unit is what the header and root entry of a compilation unit say.
type unit struct {
	format
	object            *object
	start, first, end uint64 // the header, the root entry and the end, in .debug_info
	abbrevOffset      uint64
	isType            bool
	id                uint64 // pairs a skeleton with its split unit

	name, compDir, dwoName, stmtList value

	strOffsetsBase, addrBase, rnglistsBase uint64
	rangesBase                             uint64 // for the entries of a DWARF 4 split unit
	baseAddress                            uint64

	code []objfile.Range
}

// readUnits reads the root of each unit and passes it to visit. It returns an error for each unit that is lost.
func (o *object) readUnits(visit func(*unit, *entry) error) (lost []error) {
	roots := rootReader{budget: newReadBudget(&o.sections)}
	var root entry
	for c := cursor.New(o.info); c.Len() > 0; {
		u := &unit{object: o, start: uint64(c.Offset())}
		var length uint64
		length, u.offsetSize = readLength(&c)
		u.first = uint64(c.Offset())
		c.Skip(length)
		if c.Err() != nil {
			return append(lost, fmt.Errorf("%v, and any after it: its length of %d bytes runs past the end of .debug_info", u, length))
		}
		u.end = uint64(c.Offset())
		if length == 0 {
			continue // padding
		}
		err := u.readHeader()
		if err == nil && !u.isType && u.first < u.end {
			if err = roots.read(u, &root); err == nil {
				u.setRoot(&root)
				o.units = append(o.units, u)
				err = visit(u, &root)
			}
		}
		if err != nil {
			lost = append(lost, fmt.Errorf("%v: %w", u, err))
		}
	}
	return lost
}

func (u *unit) readHeader() error {
	c := u.cursorAt(u.first)
	var kind, size uint8
	u.version = c.U16()
	switch u.version {
	case 2, 3, 4:
		u.abbrevOffset, size = u.readOffset(&c), c.U8()
	case 5:
		kind, size, u.abbrevOffset = c.U8(), c.U8(), u.readOffset(&c)
	default:
		c.Fail("DWARF version %d is not one of 2 to 5", u.version)
	}
	if size != addressSize {
		c.Fail("its addresses have %d bytes, not %d", size, addressSize)
	}
	if kind == unitSkeleton || kind == unitSplitCompile {
		u.id = c.U64()
	}
	u.isType = kind == unitType || kind == unitSplitType
	u.first = uint64(c.Offset())
	return inSection(".debug_info", c.Err())
}

// A rootReader reads root entries without parsing the rest of each abbreviation table.
type rootReader struct {
	table  abbrevTable
	holds  abbrevKey
	budget *readBudget
}

// An abbrevKey identifies a parsed abbreviation table.
type abbrevKey struct {
	format
	object *object
	offset uint64
}

func (u *unit) abbrevKey() abbrevKey { return abbrevKey{u.format, u.object, u.abbrevOffset} }

func (r *rootReader) read(u *unit, root *entry) error {
	c := u.cursorAt(u.first)
	ahead := c
	if code := ahead.ULEB(); r.holds != u.abbrevKey() || r.table.find(code) == nil {
		r.holds = abbrevKey{}
		if err := r.budget.take(func() (uint64, error) { return r.table.parseOne(u, code) }); err != nil {
			return err
		}
		r.holds = u.abbrevKey()
	}
	return r.table.readEntry(&c, root)
}

func (u *unit) setRoot(root *entry) {
	u.name, u.compDir, u.dwoName = root[fieldName], root[fieldCompDir], root[fieldDWOName]
	u.stmtList = root[fieldStmtList]
	u.strOffsetsBase, u.addrBase = root[fieldStrOffsetsBase].number, root[fieldAddrBase].number
	u.rnglistsBase, u.rangesBase = root[fieldRnglistsBase].number, root[fieldGNURangesBase].number
	if id := root[fieldDWOID]; id.present() {
		u.id = id.number
	}
	if u.object.split && u.version >= 5 {
		// A split unit has these sections to itself, so its tables follow their headers.
		lengthSize := uint64(u.offsetSize)*2 - 4
		u.strOffsetsBase, u.rnglistsBase = lengthSize+4, lengthSize+8
	}
}

// String names the unit in errors.
func (u *unit) String() string {
	if name, _ := u.text(u.name); len(name) > 0 {
		return fmt.Sprintf("unit %s at %#x", name, u.start)
	}
	return fmt.Sprintf("unit at %#x", u.start)
}

// cursorAt returns a cursor over .debug_info that cannot leave the unit.
func (u *unit) cursorAt(offset uint64) cursor.Cursor { return cursorAt(u.object.info[:u.end], offset) }

// text returns a string attribute, without copying it.
func (u *unit) text(v value) ([]byte, error) {
	o := u.object
	switch v.form {
	case formString:
		return stringAt(".debug_info", o.info, v.number)
	case formStrp:
		return stringAt(".debug_str", o.str, v.number)
	case formLineStrp:
		return stringAt(".debug_line_str", o.lineStr, v.number)
	case formStrx, formStrx1, formStrx2, formStrx3, formStrx4, formGNUStrIndex:
		c := cursorAt(o.strOffsets, element(u.strOffsetsBase, v.number, u.offsetSize))
		offset := u.readOffset(&c)
		if c.Err() != nil {
			return nil, inSection(".debug_str_offsets", c.Err())
		}
		return stringAt(".debug_str", o.str, offset)
	case formStrpSup, formGNUStrpAlt:
		if o.supplement != nil {
			return stringAt("the common file's .debug_str", o.supplement.str, v.number)
		}
	}
	return nil, nil
}

func stringAt(name string, section []byte, offset uint64) ([]byte, error) {
	c := cursorAt(section, offset)
	return c.CString(), inSection(name, c.Err())
}

func element(base, index uint64, size uint8) uint64 {
	return saturate.Add(base, saturate.Mul(index, uint64(size)))
}

// address returns an address attribute; ok is false if the value is of another class.
func (u *unit) address(v value) (address uint64, ok bool, err error) {
	switch v.form {
	case formAddr:
		return v.number, true, nil
	case formAddrx, formAddrx1, formAddrx2, formAddrx3, formAddrx4, formGNUAddrIndex, formLLVMAddrxOffset:
		c := cursorAt(u.object.addr, element(u.addrBase, v.number, addressSize))
		return saturate.Add(c.U64(), uint64(v.addend)), true, inSection(".debug_addr", c.Err())
	}
	return 0, false, nil
}

// A reference is the place of an entry. Its object is nil if it cannot be followed.
type reference struct {
	object *object
	offset uint64
}

func (u *unit) reference(v value) reference {
	switch v.form {
	case formRef1, formRef2, formRef4, formRef8, formRefUdata:
		return reference{u.object, saturate.Add(u.start, v.number)}
	case formRefAddr:
		return reference{u.object, v.number}
	case formRefSup4, formRefSup8, formGNURefAlt:
		return reference{u.object.supplement, v.number}
	}
	return reference{}
}

func (u *unit) holds(r reference) bool {
	return r.object == u.object && u.first <= r.offset && r.offset < u.end
}

// unit returns the unit that holds the entry, or nil.
func (r reference) unit() *unit {
	units := r.object.units
	i := sort.Search(len(units), func(i int) bool { return units[i].end > r.offset })
	if i == len(units) || !units[i].holds(r) {
		return nil
	}
	return units[i]
}
