// Package perfdata decodes the files that perf record writes.
//
// It stops at run-time addresses and the mappings that hold them, and knows
// nothing of binaries or of the profile model. A file is not in time order, so it
// is read twice: Open gathers what the processes mapped, and Samples streams the rest.
package perfdata

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/hotlens/hotlens/internal/base/cursor"
)

// An Error is a fault in a file.
type Error struct {
	Offset int64
	Fault  Fault
	Reason string
}

func (e *Error) Error() string { return fmt.Sprintf("byte %d: %s", e.Offset, e.Reason) }

// A Fault is a kind of Error.
type Fault int

// The faults.
const (
	Damaged Fault = iota
	Cut
	Unsupported
)

func fault(f Fault, offset int64, format string, args ...any) *Error {
	return &Error{Offset: offset, Fault: f, Reason: fmt.Sprintf(format, args...)}
}

// A File is an open perf.data file.
type File struct {
	Events    []*Event
	Processes *Processes
	Elapsed   time.Duration // from the first sample to the last; 0 if they have no times

	Machine string // as uname names it; "" if not recorded

	UnknownRecords []uint32 // the types of the records that were skipped because they are newer than this package
	BadFeature     *Error   // why the build IDs or the names of the events could not be read, or nil

	Unfinished bool   // perf is still writing it, or was killed
	Stop       *Error // why the records of an unfinished file or a pipe end early, or nil
	HasTrace   bool   // it holds a hardware trace, which only perf can turn into samples

	r          io.ReaderAt
	data       section
	openEnd    bool   // the records go on to the end of the file
	timeless   bool   // some records have no time
	start      uint64 // the time of the first sample
	names      threadNames
	lastNaming uint64 // when a thread last got a name
	eventIDs   map[uint64]*Event
	buildIDs   map[string]string // by path
}

type section struct{ offset, size uint64 }

func readSection(c *cursor.Cursor) section { return section{c.U64(), c.U64()} }

const (
	magic          = "PERFILE2"
	swappedMagic   = "2ELIFREP"
	firstMagic     = "PERFFILE"
	pipeHeaderSize = 16
	fileHeaderSize = 104

	maxSectionSize = 256 << 20 // event IDs and build IDs take a few megabytes on the largest hosts
)

// HasMagic reports whether data starts like a perf.data file of any version.
func HasMagic(data []byte) bool {
	if len(data) < len(magic) {
		return false
	}
	m := string(data[:len(magic)])
	return m == swappedMagic || m == firstMagic || m[:7] == magic[:7] && m[7] >= '0' && m[7] <= '9'
}

// Open reads all of a file but its samples. It reads forwards wherever it can.
func Open(r io.ReaderAt) (*File, error) {
	f := &File{r: r, eventIDs: map[uint64]*Event{}, buildIDs: map[string]string{}}
	if err := f.readHeader(); err != nil {
		return nil, err
	}
	s := survey{File: f, lostRecords: map[*Event]uint64{}}
	if err := f.walk(s.record); err != nil {
		return nil, err
	}
	s.finish()
	return f, nil
}

func (f *File) readHeader() error {
	start, err := f.read(section{0, pipeHeaderSize}, "the header")
	if err != nil {
		return err
	}
	switch m, size := string(start.Bytes(8)), start.U64(); {
	case m == swappedMagic:
		return fault(Unsupported, 0, "the file is from a big-endian machine")
	case m != magic:
		return fault(Unsupported, 0, "unknown version %q at byte 0", m)
	case size == pipeHeaderSize:
		f.data, f.openEnd = section{pipeHeaderSize, math.MaxInt64 - pipeHeaderSize}, true
		return nil
	case size < fileHeaderSize:
		return fault(Unsupported, 8, "unknown version, with a header of %d bytes", size)
	}
	c, err := f.read(section{pipeHeaderSize, fileHeaderSize - pipeHeaderSize}, "the header")
	if err != nil {
		return err
	}
	entrySize, attrs := c.U64(), readSection(c)
	f.data = readSection(c)
	c.Skip(16)
	features := c.U64() // of 256 bits; those that matter here are among the first
	if f.data.offset < fileHeaderSize || !f.data.valid() {
		return fault(Damaged, 40, "the header gives an impossible place for the records")
	}
	if err := f.readAttrs(attrs, entrySize); err != nil {
		return err
	}
	if f.data.size == 0 {
		f.Unfinished, f.openEnd = true, true
		f.data.size = math.MaxInt64 - f.data.offset
		return nil
	}
	return f.readFeatures(features)
}

func (s section) valid() bool { return s.offset <= math.MaxInt64 && s.size <= math.MaxInt64-s.offset }

// read returns a section, taking memory only as its bytes really arrive.
func (f *File) read(s section, what string) (*cursor.Cursor, error) {
	if !s.valid() || s.size > maxSectionSize {
		return nil, fault(Damaged, 0, "%s cannot take %d bytes at byte %d", what, s.size, s.offset)
	}
	data, err := io.ReadAll(io.NewSectionReader(f.r, int64(s.offset), int64(s.size)))
	if err != nil {
		return nil, err
	}
	if uint64(len(data)) < s.size {
		end, err := io.Copy(io.Discard, io.NewSectionReader(f.r, 0, math.MaxInt64))
		return nil, cmp.Or[error](err, fault(Cut, end, "the file is cut short, before the end of %s", what))
	}
	c := cursor.New(data)
	return &c, nil
}
