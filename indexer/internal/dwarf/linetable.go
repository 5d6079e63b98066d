package dwarf

import "github.com/hotlens/hotlens/internal/base/cursor"

// A lineTable is the header of a unit's line program.
type lineTable struct {
	fileTable
	start, program, end uint64 // in .debug_line

	instructionSize uint8
	lineBase        int8
	lineRange       uint8
	opcodeBase      uint8
	operandCounts   []byte
}

// parse replaces the table with that of a unit, reusing its memory. A unit without one gets an empty table.
func (t *lineTable) parse(u *unit) error {
	*t = lineTable{fileTable: fileTable{unit: u, line: u.object.line, dirs: t.dirs[:0], files: t.files[:0]}}
	if !u.stmtList.present() {
		return nil
	}
	c := cursorAt(t.line, u.stmtList.number)
	length, offsetSize := readLength(&c)
	header := uint64(c.Offset())
	c.Skip(length)
	if c.Err() != nil {
		return inSection(".debug_line", c.Err())
	}
	t.start, t.end = u.stmtList.number, uint64(c.Offset())
	c = cursorAt(t.line[:t.end], header)
	t.readHeader(&c, offsetSize)
	return inSection(".debug_line", c.Err())
}

func (t *lineTable) readHeader(c *cursor.Cursor, offsetSize uint8) {
	f := format{c.U16(), offsetSize}
	if f.version < 2 || f.version > 5 {
		c.Fail("line table version %d is not one of 2 to 5", f.version)
	}
	if f.version >= 5 {
		c.Skip(2) // the sizes of an address and a segment
	}
	headerLength := c.Count(f.readOffset(c), 1)
	t.program = uint64(c.Offset() + headerLength)
	t.instructionSize = c.U8()
	if f.version >= 4 {
		c.Skip(1) // operations per instruction, which only VLIW machines use
	}
	c.Skip(1) // whether rows start as statements
	t.lineBase, t.lineRange, t.opcodeBase = int8(c.U8()), c.U8(), c.U8()
	if t.lineRange == 0 || t.opcodeBase == 0 {
		c.Fail("the line table's header is damaged")
	}
	t.operandCounts = c.Bytes(uint64(t.opcodeBase - 1))
	if f.version < 5 {
		t.readOld(c)
		return
	}
	t.dirs = appendEntries(t.dirs, c, f)
	t.files = appendEntries(t.files, c, f)
}
