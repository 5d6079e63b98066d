package perfdata

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"

	"github.com/hotlens/hotlens/internal/base/cursor"
)

// The types of record.
const (
	recordMmap          = 1
	recordLost          = 2
	recordComm          = 3
	recordFork          = 7
	recordSample        = 9
	recordMmap2         = 10
	recordLostSamples   = 13
	recordDeferredChain = 22
	recordAttr          = 64
	recordTracingData   = 66
	recordBuildID       = 67
	recordAuxtrace      = 71
	recordEventUpdate   = 78
	recordFeature       = 80
	recordCompressed    = 81
	recordCompressed2   = 83

	// perf 7.2 knows the types up to these. Those not named above say nothing of where samples were taken.
	lastKernelRecord, lastToolRecord = 22, 86

	maxRecordType    = 1 << 10 // beyond any that perf will soon have
	recordHeaderSize = 8
)

// The bits of a record's misc field. Their meaning depends on its type.
const (
	miscMode        = 7
	miscMmapData    = 1 << 13
	miscCommExec    = 1 << 13
	miscForkExec    = 1 << 13
	miscMmapBuildID = 1 << 14
	miscBuildIDSize = 1 << 15
	miscFiltered    = 1 << 15

	modeKernel      = 1
	modeHypervisor  = 3
	modeGuestKernel = 4
	modeGuestUser   = 5
)

// A record is valid until the next is read.
type record struct {
	kind   uint32
	misc   uint16
	body   []byte
	offset int64  // in the file; for a compressed record, that of the record around it
	serial uint64 // its number in the file
}

func (r *record) damaged() error {
	return fault(Damaged, r.offset, "a record of type %d is too short for its fields", r.kind)
}

// A scanner splits a stream into records.
type scanner struct {
	r      *bufio.Reader
	window []byte // what is left of r's buffer, which spares most records a call to r
	offset int64  // of the next record
	record record
}

func newScanner(r io.Reader, offset int64) *scanner {
	return &scanner{r: bufio.NewReaderSize(r, 2*(math.MaxUint16+1)), offset: offset}
}

// errText is the end of a pipe to which perf's messages went as well.
var errText = errors.New("text follows the records")

// next returns io.EOF after the last record.
func (s *scanner) next() (*record, error) {
	header, err := s.peek(recordHeaderSize)
	if err != nil {
		if len(header) == 0 {
			return nil, err
		}
		return nil, s.cut(len(header), err)
	}
	r := &s.record
	r.kind, r.misc, r.offset = binary.LittleEndian.Uint32(header), binary.LittleEndian.Uint16(header[4:]), s.offset
	size := int(binary.LittleEndian.Uint16(header[6:]))
	if size < recordHeaderSize || r.kind == 0 || r.kind > maxRecordType {
		return nil, s.impossible(header[:recordHeaderSize])
	}
	whole, err := s.peek(size)
	if err != nil {
		return nil, s.cut(len(whole), err)
	}
	r.body, s.window = whole[recordHeaderSize:size], whole[size:]
	s.offset += int64(size)
	if r.kind == recordTracingData || r.kind == recordAuxtrace {
		return r, s.skipTrailer(r)
	}
	return r, nil
}

// peek returns n bytes or more, or else what there is and an error.
func (s *scanner) peek(n int) ([]byte, error) {
	if len(s.window) >= n {
		return s.window, nil
	}
	return s.refill(n)
}

func (s *scanner) refill(n int) ([]byte, error) {
	s.release()
	_, err := s.r.Peek(n)
	s.window, _ = s.r.Peek(s.r.Buffered())
	return s.window, err
}

// release hands the window back to r.
func (s *scanner) release() {
	_, _ = s.r.Discard(s.r.Buffered() - len(s.window)) // these are in the buffer
	s.window = nil
}

// skipTrailer passes the data that follows a record without being a part of it.
// That overwrites the record's body.
func (s *scanner) skipTrailer(r *record) error {
	c := cursor.New(r.body)
	size := uint64(c.U32())
	if r.kind == recordAuxtrace {
		size |= uint64(c.U32()) << 32
	}
	r.body = nil
	s.release()
	n, err := s.r.Discard(int(min(size, math.MaxInt)))
	if err != nil {
		return s.cut(n, err)
	}
	s.offset += int64(n)
	s.window, _ = s.r.Peek(s.r.Buffered())
	return nil
}

func (s *scanner) cut(have int, err error) error {
	if !errors.Is(err, io.EOF) {
		return err
	}
	return fault(Cut, s.offset+int64(have), "the file is cut short, within the record at byte %d", s.offset)
}

func (s *scanner) impossible(header []byte) error {
	err := fault(Damaged, s.offset, "no record starts here")
	if !bytes.ContainsFunc(header, func(r rune) bool { return r < '\t' || r > '~' }) {
		return errors.Join(err, errText)
	}
	return err
}
