package dwarf

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/hotlens/hotlens/internal/objfile"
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

// A row is the source of the addresses from its own up to the next row's.
type row struct {
	file, line, column, discriminator uint32
}

// noFile is the file of an address that no row has been found for.
const noFile = math.MaxUint32

// A lineMachine runs a line program, and keeps only the rows that hold wanted addresses.
type lineMachine struct {
	code      objfile.Ranges
	addresses []uint64
	rows      []row // parallel to addresses
	found     int

	address  uint64
	current  row
	previous row

	started   bool   // whether the current sequence has had a row
	next      int    // the first address that the sequence has not passed
	threshold uint64 // rows below this address cannot end the row of a wanted address
}

// A special is the effect of an opcode that advances both address and line.
type special struct {
	address uint16
	line    int16
}

func (t *lineTable) specials() (byOpcode [256]special) {
	for i := range 256 - int(t.opcodeBase) {
		byOpcode[i+int(t.opcodeBase)] = special{
			address: uint16(uint8(i)/t.lineRange) * uint16(t.instructionSize),
			line:    int16(t.lineBase) + int16(uint8(i)%t.lineRange),
		}
	}
	return byOpcode
}

// run fills in the rows. Where sequences overlap, as those of folded functions do, the first one wins.
// Like the walk over entries, it works on the bytes directly.
func (m *lineMachine) run(t *lineTable) error {
	if t.program == t.end {
		return nil
	}
	specials := t.specials()
	m.endSequence()
	data, at := t.line[:t.end], int(t.program)
	for at < len(data) {
		op := data[at]
		at++
		if op >= t.opcodeBase {
			m.address += uint64(specials[op].address)
			m.current.line += uint32(specials[op].line)
			m.emit()
			continue
		}
		var operand uint64
		switch op {
		case opExtended:
			if at = m.extended(data, at); m.found == len(m.rows) && at <= len(data) {
				return nil
			}
		case opCopy:
			m.emit()
		case opAdvancePC:
			operand, at = uleb(data, at)
			m.address += operand * uint64(t.instructionSize)
		case opAdvanceLine:
			start := at
			operand, at = uleb(data, at)
			spare := max(0, 64-7*(at-start)) // bits, to extend the sign into
			m.current.line += uint32(int64(operand) << spare >> spare)
		case opSetFile:
			operand, at = uleb(data, at)
			m.current.file = uint32(operand)
		case opSetColumn:
			operand, at = uleb(data, at)
			m.current.column = uint32(operand)
		case opNegateStmt:
		case opConstAddPC:
			m.address += uint64(specials[255].address)
		case opFixedAdvancePC:
			at += 2
			if at <= len(data) {
				m.address += uint64(binary.LittleEndian.Uint16(data[at-2:]))
			}
		default:
			for range t.operandCounts[op-1] {
				_, at = uleb(data, at)
			}
		}
	}
	if at > len(data) {
		return fmt.Errorf(".debug_line, byte %d: the line program is damaged or cut short", t.start)
	}
	return nil
}

// extended runs an extended opcode. It returns the position after it, which is past the end if it is damaged.
func (m *lineMachine) extended(data []byte, at int) int {
	length, at := uleb(data, at)
	if at > len(data) || length > uint64(len(data)-at) {
		return len(data) + 1
	}
	if length == 0 {
		return at // padding
	}
	switch operand := data[at+1 : at+int(length)]; data[at] {
	case opEndSequence:
		m.emit()
		m.endSequence()
	case opSetAddress:
		if len(operand) != addressSize {
			return len(data) + 1
		}
		address := binary.LittleEndian.Uint64(operand)
		if address < m.address {
			m.started, m.threshold = false, 0 // the previous row has no end, so it holds nothing
		}
		m.address = address
	case opSetDiscriminator:
		discriminator, _ := uleb(operand, 0)
		m.current.discriminator = uint32(discriminator)
	}
	return at + int(length)
}

func (m *lineMachine) endSequence() {
	m.address, m.current = 0, row{file: 1, line: 1}
	m.started, m.threshold = false, 0
}

func (m *lineMachine) emit() {
	if m.address >= m.threshold {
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
			m.threshold = wanted + 1
			return
		}
		if m.rows[m.next].file == noFile {
			m.rows[m.next] = m.previous
			m.found++
		}
	}
	m.threshold = math.MaxUint64
}
