package perfdata

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"

	"github.com/klauspost/compress/zstd"

	"github.com/hotlens/hotlens/internal/cursor"
)

// The types of record.
const (
	recordMmap        = 1
	recordLost        = 2
	recordComm        = 3
	recordFork        = 7
	recordSample      = 9
	recordMmap2       = 10
	recordLostSamples = 13
	recordAttr        = 64
	recordTracingData = 66
	recordBuildID     = 67
	recordAuxtrace    = 71
	recordEventUpdate = 78
	recordFeature     = 80
	recordCompressed  = 81
	recordCompressed2 = 83

	maxRecordType    = 1 << 10 // perf is at 85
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

const (
	// perf -z shrinks records by 5 to 50 times, and copies of a stack by some hundreds.
	maxInflateRatio = 2000
	minInflateLimit = 256 << 20
	maxZstdWindow   = 128 << 20 // that of level 22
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
	offset int64 // of the next record
	record record
}

func newScanner(r io.Reader, offset int64) *scanner {
	return &scanner{r: bufio.NewReaderSize(r, 2*(math.MaxUint16+1)), offset: offset}
}

// errText is the end of a pipe to which perf's messages went as well.
var errText = errors.New("text follows the records")

// next returns io.EOF after the last record.
func (s *scanner) next() (*record, error) {
	header, err := s.r.Peek(recordHeaderSize)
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
		return nil, s.impossible(header)
	}
	whole, err := s.r.Peek(size)
	if err != nil {
		return nil, s.cut(len(whole), err)
	}
	r.body = whole[recordHeaderSize:]
	return r, s.skip(uint64(size) + r.takeTrailer())
}

// takeTrailer returns the size of the data that follows a record without being a
// part of it. Skipping that overwrites the body.
func (r *record) takeTrailer() (size uint64) {
	if r.kind != recordTracingData && r.kind != recordAuxtrace {
		return 0
	}
	c := cursor.New(r.body)
	r.body = nil
	if r.kind == recordTracingData {
		return uint64(c.U32())
	}
	return min(c.U64(), math.MaxInt64)
}

func (s *scanner) skip(size uint64) error {
	n, err := s.r.Discard(int(min(size, math.MaxInt)))
	if err != nil {
		return s.cut(n, err)
	}
	s.offset += int64(n)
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

// A walker visits each record of a file, the compressed ones too.
type walker struct {
	*File
	outer   *scanner
	visit   func(*record) error
	serial  uint64
	payload []byte // what is left of the current compressed record
	err     error  // why the outer records ended
}

func (f *File) walk(visit func(*record) error) error {
	start := int64(f.data.offset)
	w := walker{File: f, visit: visit, outer: newScanner(io.NewSectionReader(f.r, start, int64(f.data.size)), start)}
	if w.advance() {
		if err := w.inflate(); err != nil {
			return err
		}
	}
	if !errors.Is(w.err, io.EOF) {
		return w.err
	}
	if end := start + int64(f.data.size); !f.openEnd && w.outer.offset < end {
		return fault(Cut, w.outer.offset, "the file is cut short: its records should go on to byte %d", end)
	}
	return nil
}

func (w *walker) emit(r *record) error {
	w.serial++
	r.serial = w.serial
	return w.visit(r)
}

// advance visits plain records until it has a compressed payload, or w.err.
func (w *walker) advance() bool {
	for len(w.payload) == 0 && w.err == nil {
		switch r, err := w.outer.next(); {
		case err != nil:
			w.err = w.excuse(err)
		case r.kind == recordCompressed:
			w.payload = r.body
		case r.kind == recordCompressed2:
			c := cursor.New(r.body)
			if w.payload = c.Bytes(c.U64()); c.Err() != nil {
				w.err = r.damaged()
			}
		default:
			w.err = w.emit(r)
		}
	}
	return w.err == nil
}

// excuse lets a file of unknown length end with whatever was last written to it.
func (w *walker) excuse(err error) error {
	e, ok := errors.AsType[*Error](err)
	if !ok || !w.openEnd {
		return err
	}
	if !errors.Is(err, errText) {
		w.Stop = e
	}
	return io.EOF
}

// Read yields the payloads of all compressed records, which form one zstd stream.
func (w *walker) Read(p []byte) (int, error) {
	if !w.advance() {
		return 0, io.EOF
	}
	n := copy(p, w.payload)
	w.payload = w.payload[n:]
	return n, nil
}

func (w *walker) inflate() error {
	d, err := zstd.NewReader(w, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
	if err != nil {
		return err
	}
	defer d.Close()
	inner := newScanner(d, 0)
	for {
		r, err := inner.next()
		offset := w.outer.record.offset
		switch {
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF): // perf never finishes the stream
			return nil
		case err != nil:
			return fault(Damaged, offset, "the compressed records are damaged")
		case inner.offset > minInflateLimit && inner.offset/maxInflateRatio > w.outer.offset:
			return fault(Unsupported, offset, "the compressed records grow more than %d-fold", maxInflateRatio)
		}
		r.offset = offset
		if err := w.emit(r); err != nil {
			return err
		}
	}
}
