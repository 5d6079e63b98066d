package dwarf

import (
	"math"
	"slices"

	"github.com/hotlens/hotlens/internal/base/cursor"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/objfile"
)

// The kinds of entry in a DWARF 5 range list.
const (
	rleEndOfList = iota
	rleBaseAddressx
	rleStartxEndx
	rleStartxLength
	rleOffsetPair
	rleBaseAddress
	rleStartEnd
	rleStartLength
)

// A rangeList is a reusable buffer for the addresses of one entry.
type rangeList []objfile.Range

// read replaces the list with the ranges of an entry, in the order recorded.
func (l *rangeList) read(u *unit, e *entry) error {
	*l = (*l)[:0]
	switch ranges := e[fieldRanges]; {
	case ranges.present() && u.version >= 5:
		return l.readRnglist(u, ranges)
	case ranges.present():
		return l.readPairs(u, ranges.number)
	}
	low, ok, err := u.address(e[fieldLowPC])
	if !ok || err != nil {
		return err
	}
	high, ok, err := u.address(e[fieldHighPC])
	if !ok {
		high = saturate.Add(low, e[fieldHighPC].number)
	}
	l.add(low, high)
	return err
}

func (l *rangeList) add(start, end uint64) {
	if start < end {
		*l = append(*l, objfile.Range{Start: start, End: end})
	}
}

// dropDiscarded drops the ranges of code that the linker left out. Linkers set their
// start to 0, 1, -1 or -2, and a long range from 0 or 1 would overlap real code.
func (l *rangeList) dropDiscarded(code objfile.Ranges) {
	*l = slices.DeleteFunc(*l, func(r objfile.Range) bool { return !code.Contains(r.Start) })
}

func (l *rangeList) readPairs(u *unit, offset uint64) error {
	if u.object.split {
		offset = saturate.Add(offset, u.rangesBase)
	}
	c := cursorAt(u.object.ranges, offset)
	for base := u.baseAddress; ; {
		switch start, end := c.U64(), c.U64(); {
		case start == 0 && end == 0:
			return inSection(".debug_ranges", c.Err())
		case start == math.MaxUint64:
			base = end
		default:
			l.add(saturate.Add(base, start), saturate.Add(base, end))
		}
	}
}

func (l *rangeList) readRnglist(u *unit, v value) error {
	c := cursor.New(u.object.rnglists)
	if v.form == formRnglistx {
		c.MoveTo(element(u.rnglistsBase, v.number, u.offsetSize))
		v.number = saturate.Add(u.rnglistsBase, u.readOffset(&c))
	}
	c.MoveTo(v.number)
	indexed := func() uint64 {
		address, _, err := u.address(value{form: formAddrx, number: c.ULEB()})
		if err != nil {
			c.Fail("%v", err)
		}
		return address
	}
	for base := u.baseAddress; ; {
		switch kind := c.U8(); kind {
		case rleEndOfList:
			return inSection(".debug_rnglists", c.Err())
		case rleBaseAddressx:
			base = indexed()
		case rleBaseAddress:
			base = c.U64()
		case rleOffsetPair:
			l.add(saturate.Add(base, c.ULEB()), saturate.Add(base, c.ULEB()))
		case rleStartxEndx:
			l.add(indexed(), indexed())
		case rleStartEnd:
			l.add(c.U64(), c.U64())
		case rleStartxLength:
			start := indexed()
			l.add(start, saturate.Add(start, c.ULEB()))
		case rleStartLength:
			start := c.U64()
			l.add(start, saturate.Add(start, c.ULEB()))
		default:
			c.Fail("range list entry %#x is unknown", kind)
		}
	}
}
