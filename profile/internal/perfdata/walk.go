package perfdata

import (
	"errors"
	"io"

	"github.com/klauspost/compress/zstd"

	"github.com/hotlens/hotlens/internal/base/cursor"
)

const (
	// perf -z shrinks records by 5 to 50 times, and copies of a stack by some hundreds.
	maxInflateRatio = 2000
	minInflateLimit = 256 << 20
	maxZstdWindow   = 128 << 20 // that of level 22
)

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
			w.payload = c.Bytes(c.U64())
			if c.Err() != nil {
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
