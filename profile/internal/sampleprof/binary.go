package sampleprof

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/hotlens/hotlens/internal/base/cursor"
)

const (
	// Version 104 differs only in the lookup tables that a compiler uses.
	oldestVersion, newestVersion = 103, 104

	// The last byte of the magic number.
	encodingPlain    = 0xff
	encodingExtended = 4
)

// A Fault is what kind of thing is wrong with a binary profile.
type Fault uint8

// The faults.
const (
	Damaged Fault = iota
	Cut
	Unsupported
)

// An Error is a fault, and the byte at which it showed.
type Error struct {
	Fault  Fault
	Offset int
	Reason string
}

func (e *Error) Error() string { return fmt.Sprintf("byte %d: %s", e.Offset, e.Reason) }

// IsBinary reports whether data starts with the magic number of a binary encoding: "SPROF42" and a byte, as a LEB128.
func IsBinary(data []byte) bool {
	const common = "\xd0\xb1\xf4\xc9\x94\xa8\x53"
	return len(data) >= 2+len(common) && data[0] >= 0x80 && data[1]|1 == 0xe5 && string(data[2:2+len(common)]) == common
}

// A decoder reads the parts that both binary encodings have.
type decoder struct {
	cursor.Cursor
	profile Profile
	names   []string

	fullContexts bool // an ID is an index into contexts, not names
	contexts     []*Frame
	vtables      bool
	byID         map[uint64]*Function
}

// Decode reads a profile of which IsBinary is true. An error is an *Error.
func Decode(data []byte) (*Profile, error) {
	d := &decoder{Cursor: cursor.New(data), byID: map[uint64]*Function{}}
	encoding := byte(d.ULEB())
	at, found := d.Offset(), d.ULEB()
	var err error
	switch {
	case d.Err() != nil:
		err = d.cutShort()
	case found < oldestVersion || found > newestVersion:
		err = &Error{Unsupported, at, fmt.Sprintf("version %d is not known, only %d and %d", found, oldestVersion, newestVersion)}
	case encoding == encodingPlain:
		err = d.plain()
	case encoding == encodingExtended:
		err = d.extended(data)
	default:
		err = &Error{Unsupported, at, fmt.Sprintf("binary encoding %d is not known, only the plain and the extensible one", encoding)}
	}
	if err != nil {
		return nil, err
	}
	return &d.profile, nil
}

// cutShort returns the cursor's failure, if any, where the likeliest cause is that the file's end is missing.
func (d *decoder) cutShort() error {
	if e, ok := errors.AsType[*cursor.Error](d.Err()); ok {
		return &Error{Cut, e.Offset, "the file is cut short or damaged: " + e.Reason}
	}
	return nil
}

func (d *decoder) plain() error {
	promised := d.summary()
	d.nameTable(func() string { return string(d.CString()) })
	d.functions()
	if n := uint64(len(d.profile.Functions)); n < promised {
		d.Fail("it ends after %d of %d functions", n, promised)
	}
	return d.cutShort()
}

// summary returns the number of functions. The rest of it is for the compiler.
func (d *decoder) summary() uint64 {
	d.skipNumbers(4)
	functions := d.ULEB()
	d.skipNumbers(3 * d.count(3))
	return functions
}

func (d *decoder) skipNumbers(n int) {
	for range n {
		d.ULEB()
	}
}

// count reads the length of a list whose items take at least so many bytes.
func (d *decoder) count(itemSize int) int { return d.Count(d.ULEB(), itemSize) }

func (d *decoder) nameTable(next func() string) {
	d.names = nil
	for n := d.count(1); n > 0 && d.Err() == nil; n-- {
		d.names = append(d.names, next())
	}
}

func hashedName(hash uint64) string { return strconv.FormatUint(hash, 10) }

func (d *decoder) name() string { return d.nameAt(d.ULEB()) }

func (d *decoder) nameAt(i uint64) string {
	if i >= uint64(len(d.names)) {
		d.Fail("there is no name number %d", i)
		return ""
	}
	return d.names[i]
}

func (d *decoder) site() Site { return Site{uint32(d.ULEB()), uint32(d.ULEB())} }

func (d *decoder) functions() {
	for d.Len() > 0 {
		f := &Function{Head: d.ULEB()}
		id := d.ULEB()
		switch {
		case !d.fullContexts:
			f.Name = d.nameAt(id)
		case id < uint64(len(d.contexts)) && d.contexts[id] != nil:
			f.Name, f.Caller = d.contexts[id].Name, d.contexts[id].Caller
		default:
			d.Fail("there is no context number %d", id)
		}
		d.body(f, 0)
		d.profile.Functions = append(d.profile.Functions, f)
		d.byID[id] = f
	}
}

func (d *decoder) body(f *Function, depth int) {
	d.ULEB() // the total
	for n := d.count(4); n > 0 && d.Err() == nil; n-- {
		record := Record{Site: d.site(), Count: d.ULEB()}
		for n := d.count(2); n > 0 && d.Err() == nil; n-- {
			record.Targets = append(record.Targets, Target{d.name(), d.ULEB()})
		}
		f.Records = append(f.Records, record)
	}
	for n := d.nestedCount(depth); n > 0 && d.Err() == nil; n-- {
		nested := &Function{Site: d.site(), Name: d.name()}
		d.body(nested, depth+1)
		f.Nested = append(f.Nested, nested)
	}
	if d.vtables {
		for range d.count(3) {
			d.site()
			d.skipNumbers(2 * d.count(2))
		}
	}
}

func (d *decoder) nestedCount(depth int) int {
	if depth > maxDepth {
		d.Fail("calls are nested more than %d deep", maxDepth)
	}
	return d.count(4)
}
