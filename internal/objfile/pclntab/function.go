package pclntab

import (
	"math"
	"sort"

	"github.com/hotlens/hotlens/internal/base/cursor"
)

// The indexes of the 32-bit fields of a function's record. Its tables by address follow them, and then its data.
const (
	fieldName       = 1
	fieldFiles      = 5
	fieldLines      = 6
	fieldTableCount = 7
	fieldUnit       = 8
	fieldStartLine  = 9
	fieldDataCount  = 10 // in its last byte
	fields          = 11

	tableOfInlining = 2
	dataOfInlining  = 3
)

// The indexes of the 32-bit fields of a node of an inlining tree.
const (
	nodeName      = 1
	nodeCall      = 2 // the offset of an instruction that has the call's position
	nodeStartLine = 3
	nodeFields    = 4
)

// A Function is the code from Start up to End.
type Function struct {
	Start, End uint64

	table                  *Table
	record, tree           []byte
	files, lines, inlining []step
}

// A step is the value of a table for the offsets below end.
type step struct {
	end   uint64
	value int64
}

// A Frame is a position in a function, or in a call that was inlined into it.
type Frame struct {
	Function, File  string
	Line, StartLine uint32
	Call            int // tells the inlined calls of one Function apart; -1 for the function itself
}

func (t *Table) function(i int) *Function {
	record := t.record(i)
	f := &Function{Start: t.entry(i), End: t.entry(i + 1), table: t, record: record}
	f.files, f.lines = f.steps(word(record, fieldFiles)), f.steps(word(record, fieldLines))
	tables := word(record, fieldTableCount)
	if tables > tableOfInlining && word(record, fieldDataCount)>>24 > dataOfInlining {
		if offset := word(record, fields+tables+dataOfInlining); offset != math.MaxUint32 {
			f.inlining, f.tree = f.steps(word(record, fields+tableOfInlining)), from(t.trees, offset)
		}
	}
	return f
}

// steps decodes a table: pairs of a change in value, which starts at -1, and a number of instructions.
func (f *Function) steps(offset uint64) (steps []step) {
	c, last := cursor.New(from(f.table.values, offset)), step{value: -1}
	for offset != 0 && last.end < f.End-f.Start {
		change, length := c.ULEB(), c.ULEB()*f.table.quantum
		if c.Err() != nil || length == 0 || change == 0 && len(steps) > 0 {
			break
		}
		last = step{last.end + length, last.value + (int64(change>>1) ^ -int64(change&1))}
		steps = append(steps, last)
	}
	return steps
}

func valueAt(steps []step, offset uint64) int64 {
	if i := sort.Search(len(steps), func(i int) bool { return steps[i].end > offset }); i < len(steps) {
		return steps[i].value
	}
	return -1
}

// Frames returns the frames at an address of the function, innermost first. Padding has none.
func (f *Function) Frames(address uint64) (frames []Frame) {
	const maxDepth = 256 // far more than the compiler inlines
	t, offset := f.table, address-f.Start
	for len(frames) < maxDepth {
		file, line, call := valueAt(f.files, offset), valueAt(f.lines, offset), valueAt(f.inlining, offset)
		if file < 0 || line < 0 {
			break
		}
		frame := Frame{File: stringAt(t.files, word(t.units, word(f.record, fieldUnit)+uint64(file))), Line: uint32(line), Call: int(max(call, -1))}
		if call < 0 {
			frame.Function, frame.StartLine = stringAt(t.names, word(f.record, fieldName)), uint32(word(f.record, fieldStartLine))
			return append(frames, frame)
		}
		node := from(f.tree, uint64(call)*nodeFields*4)
		frame.Function, frame.StartLine = stringAt(t.names, word(node, nodeName)), uint32(word(node, nodeStartLine))
		frames, offset = append(frames, frame), word(node, nodeCall)
	}
	return nil
}

// File returns the file in which the function starts.
func (f *Function) File() string {
	frames := f.Frames(f.Start)
	if len(frames) == 0 {
		return ""
	}
	return frames[len(frames)-1].File
}
