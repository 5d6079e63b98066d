package bat

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/hotlens/hotlens/internal/base/cursor"
)

const (
	noteName  = "BOLT\x00"
	noteType  = 1
	branchBit = 1 << 31 // in the fixed layout; so no layout has a larger offset
)

// A record is a fragment as the note states it, before it is tied to its parent.
type record struct {
	*Fragment
	parent uint64 // unless Kind is Main: an address in the fixed layout, else an index
}

// Decode reads the contents of the section [SectionName]. The note holds no names
// or sizes; they come from symbols, the output's functions in table order.
func Decode(note []byte, symbols []Symbol) (*Table, error) {
	table, err := decode(note, symbols)
	if err != nil {
		return nil, fmt.Errorf("section %s: %w", SectionName, err)
	}
	return table, nil
}

func decode(note []byte, symbols []Symbol) (*Table, error) {
	payload, err := payloadOf(note)
	if err != nil {
		return nil, err
	}
	layout, records, err := detect(payload)
	if err != nil {
		return nil, err
	}
	return link(layout, records, symbols)
}

// payloadOf checks the note's header and returns a cursor over just its payload.
func payloadOf(note []byte) (cursor.Cursor, error) {
	c := cursor.New(note)
	nameSize, size, kind := c.U32(), c.U32(), c.U32()
	name := c.Bytes(8)
	if c.Err() != nil {
		return c, c.Err()
	}
	if int(nameSize) != len(noteName) || string(name[:nameSize]) != noteName || kind != noteType {
		return c, errors.New("byte 0: not an address translation note")
	}
	start := c.Offset()
	c.Skip(uint64(size))
	if c.Err() != nil {
		return c, c.Err()
	}
	payload := cursor.New(note[:c.Offset()])
	payload.MoveTo(uint64(start))
	return payload, nil
}

// detect takes the first layout that accounts for every byte of the payload.
// If none does, it reports the failure of the one that got furthest.
func detect(payload cursor.Cursor) (Layout, []record, error) {
	var furthest *cursor.Error
	for _, layout := range []Layout{Fixed, Hashed, Delta, EarlyDelta} {
		r := reader{Cursor: payload, layout: layout}
		records := r.records()
		if r.Len() > 0 {
			r.Fail("%d bytes follow the last record", r.Len())
		}
		failure, failed := errors.AsType[*cursor.Error](r.Err())
		if !failed {
			return layout, records, nil
		}
		if furthest == nil || failure.Offset > furthest.Offset {
			furthest = failure
		}
	}
	return "", nil, fmt.Errorf("%w; it is damaged or from a newer BOLT, so write the binary again with BOLT 16 to 23", furthest)
}

// A reader reads the payload as one layout.
type reader struct {
	cursor.Cursor
	layout Layout

	// Running values of the LEB128 layouts. A step back is written as a huge
	// step forward, so they wrap.
	address, parent uint64
}

func (r *reader) records() []record {
	if r.layout == Fixed {
		return r.fixedRecords()
	}
	return r.table(r.table(nil, Main), Cold)
}

func (r *reader) fixedRecords() []record {
	var records []record
	position := map[Address]int{}
	for n := r.Count(uint64(r.U32()), 12); n > 0 && r.Err() == nil; n-- {
		f := &Fragment{Address: Address(r.U64())}
		f.Entries = make([]Entry, r.Count(uint64(r.U32()), 8))
		for i := range f.Entries {
			output, input := r.offset(uint64(r.U32())), r.U32()
			f.Entries[i] = Entry{Output: output, Input: input &^ branchBit, Branch: input&branchBit != 0}
		}
		r.checkOrder(f.Entries)
		position[f.Address] = len(records)
		records = append(records, record{Fragment: f})
	}
	for range r.Count(uint64(r.U32()), 16) {
		fragment, parent := Address(r.U64()), r.U64()
		if i, ok := position[fragment]; ok {
			records[i].Kind, records[i].parent = Cold, parent
		} else {
			r.Fail("the fragment at %#x has no record", fragment)
		}
	}
	return records
}

// table appends the records of the main fragments, or those of all others.
func (r *reader) table(records []record, kind Kind) []record {
	for n := r.Count(r.ULEB(), 2); n > 0 && r.Err() == nil; n-- {
		records = append(records, r.record(kind))
	}
	return records
}

func (r *reader) record(kind Kind) record {
	r.address += r.ULEB()
	f := &Fragment{Address: Address(r.address), Kind: kind}
	if kind != Main {
		r.parent += r.ULEB()
	}
	var skew, secondary uint64
	switch {
	case r.layout == Hashed && kind == Main:
		f.Hash, f.Blocks, secondary = r.U64(), r.offset(r.ULEB()), r.ULEB()
	case r.layout == Hashed:
		skew = r.ULEB()
	}
	r.entries(f, skew)
	var input uint64
	for range r.Count(secondary, 1) {
		input += r.ULEB()
		f.SecondaryEntries = append(f.SecondaryEntries, r.offset(input))
	}
	return record{f, r.parent}
}

func (r *reader) entries(f *Fragment, skew uint64) {
	f.Entries = make([]Entry, r.Count(r.ULEB(), 1))
	// The first entries may keep their offsets, and then store only a flag.
	var equal uint64
	if r.layout == Hashed || (r.layout == Delta && f.Kind == Main) {
		equal = r.ULEB()
		if equal > uint64(len(f.Entries)) {
			r.Fail("%d of %d entries are said to keep their offset", equal, len(f.Entries))
		}
	}
	flags := r.Bytes((equal + 7) / 8)

	var value, index uint64 // value is the input offset above the branch flag
	for i := 0; i < len(f.Entries) && r.Err() == nil; i++ {
		e := &f.Entries[i]
		r.address += r.ULEB()
		output := r.address - uint64(f.Address)
		e.Output = uint32(output)
		if uint64(i) < equal {
			value = (uint64(e.Output)+skew)<<1 | uint64(flags[i/8]>>(i%8)&1)
		} else {
			value += uint64(r.SLEB())
		}
		e.Input, e.Branch = r.offset(value>>1), value&1 != 0
		if !e.Branch || output > math.MaxUint32 {
			r.offset(output) // only checks it; a branch's may have wrapped, see below
		}
		if r.layout == Hashed && !e.Branch {
			e.BlockHash = r.U64()
			index += r.ULEB()
			e.BlockIndex = uint32(index)
		}
	}
	// After its more aggressive passes, BOLT 22 can list a branch that lies before the fragment, at an offset that wrapped.
	f.Entries = slices.DeleteFunc(f.Entries, func(e Entry) bool { return e.Output > math.MaxInt32 })
	r.checkOrder(f.Entries)
}

// offset checks that n can be an offset in a function.
func (r *reader) offset(n uint64) uint32 {
	if n > math.MaxInt32 {
		r.Fail("%#x is too large for a function", n)
	}
	return uint32(n)
}

func (r *reader) checkOrder(entries []Entry) {
	for i := 1; i < len(entries); i++ {
		if entries[i].Output < entries[i-1].Output {
			r.Fail("a record's entries are out of order")
			return
		}
	}
}
