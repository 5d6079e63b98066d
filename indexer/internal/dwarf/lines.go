package dwarf

import (
	"math"
	"slices"

	"github.com/hotlens/hotlens/indexer/internal/elffile"
	"github.com/hotlens/hotlens/internal/cursor"
)

// The opcodes of a line program that we act on.
const (
	opExtended       = 0
	opCopy           = 1
	opAdvancePC      = 2
	opAdvanceLine    = 3
	opSetFile        = 4
	opSetColumn      = 5
	opNegateStmt     = 6
	opConstAddPC     = 8
	opFixedAdvancePC = 9

	opEndSequence      = 1
	opSetAddress       = 2
	opSetDiscriminator = 4
)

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
	if c.Skip(length); c.Err() != nil {
		return within(".debug_line", c.Err())
	}
	t.start, t.end = u.stmtList.number, uint64(c.Offset())
	c = cursorAt(t.line[:t.end], header)
	t.readHeader(&c, offsetSize)
	return within(".debug_line", c.Err())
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

// A row is the source of the addresses from its own up to the next row's.
type row struct {
	file, line, column, discriminator uint32
	found                             bool
}

// A lineMachine runs a line program, and keeps only the rows that hold wanted addresses.
type lineMachine struct {
	code      elffile.Ranges
	addresses []uint64
	rows      []row // parallel to addresses

	address  uint64
	current  row
	previous row

	started bool   // of the sequence
	next    int    // the first address that the sequence has not passed
	horizon uint64 // a row past this address needs attention
}

// run fills in the rows. Where sequences overlap, as those of folded functions do, the first one wins.
func (m *lineMachine) run(t *lineTable) error {
	if t.program == t.end {
		return nil
	}
	var special [256]struct {
		address uint16
		line    int16
	}
	for i := range 256 - int(t.opcodeBase) {
		s := &special[i+int(t.opcodeBase)]
		s.address = uint16(uint8(i)/t.lineRange) * uint16(t.instructionSize)
		s.line = int16(t.lineBase) + int16(uint8(i)%t.lineRange)
	}
	m.endSequence()
	c := cursorAt(t.line[:t.end], t.program)
	for c.Len() > 0 {
		op := c.U8()
		if op >= t.opcodeBase {
			m.address += uint64(special[op].address)
			m.current.line += uint32(special[op].line)
			m.emit()
			continue
		}
		switch op {
		case opExtended:
			m.extended(&c)
		case opCopy:
			m.emit()
		case opAdvancePC:
			m.address += c.ULEB() * uint64(t.instructionSize)
		case opAdvanceLine:
			m.current.line += uint32(c.SLEB())
		case opSetFile:
			m.current.file = uint32(c.ULEB())
		case opSetColumn:
			m.current.column = uint32(c.ULEB())
		case opNegateStmt:
		case opConstAddPC:
			m.address += uint64(special[255].address)
		case opFixedAdvancePC:
			m.address += uint64(c.U16())
		default:
			for range t.operandCounts[op-1] {
				c.ULEB()
			}
		}
	}
	return within(".debug_line", c.Err())
}

func (m *lineMachine) extended(c *cursor.Cursor) {
	operation := c.Bytes(c.ULEB())
	if len(operation) == 0 {
		return
	}
	operand := cursor.New(operation[1:])
	switch operation[0] {
	case opEndSequence:
		m.emit()
		m.endSequence()
	case opSetAddress:
		address := operand.U64()
		if address < m.address {
			m.started, m.horizon = false, 0 // the previous row has no end, so it holds nothing
		}
		m.address = address
	case opSetDiscriminator:
		m.current.discriminator = uint32(operand.ULEB())
	}
	if operand.Err() != nil {
		c.Fail("extended opcode %d is too short", operation[0])
	}
}

func (m *lineMachine) endSequence() {
	m.address, m.current = 0, row{file: 1, line: 1, found: true}
	m.started, m.horizon = false, 0
}

func (m *lineMachine) emit() {
	if m.address >= m.horizon {
		m.pass()
	}
	m.previous = m.current
	m.current.discriminator = 0
}

// pass gives the previous row to the addresses below the current one.
func (m *lineMachine) pass() {
	if !m.started {
		m.started, m.next = true, len(m.addresses)
		if m.code.Contains(m.address) { // or else the linker discarded this code
			m.next, _ = slices.BinarySearch(m.addresses, m.address)
		}
	}
	for ; m.next < len(m.addresses); m.next++ {
		if wanted := m.addresses[m.next]; wanted >= m.address {
			m.horizon = wanted + 1
			return
		}
		if !m.rows[m.next].found {
			m.rows[m.next] = m.previous
		}
	}
	m.horizon = math.MaxUint64
}
