package profile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

const maxZstdWindow = 256 << 20 // twice that of zstd --long

// An inflateLimit stops decompression once the content exceeds both size and factor times the compressed bytes.
type inflateLimit struct{ size, factor int64 }

// inflateLimitOf is strict with the formats that hold sums. They shrink by a factor of 5 to 50,
// and take many times their size in memory. perf's samples are added up as they
// are read, and the branch stacks of a tight loop shrink by some hundreds.
func inflateLimitOf(f Format) inflateLimit {
	if f == PerfData || f == PerfScript {
		return inflateLimit{256 << 20, 2000}
	}
	return inflateLimit{16 << 20, 200}
}

// An input is a file, seen through its compression.
type input struct {
	ctx         context.Context
	file        io.ReaderAt
	size        int64
	compression string // "gzip", "zstd" or ""
	format      Format // once it is known
	loneCR      bool   // head has found that lines end in a carriage return alone
}

func newInput(ctx context.Context, file io.ReaderAt, size int64) *input {
	in := &input{ctx: ctx, file: file, size: size}
	var magic [4]byte
	_, _ = io.NewSectionReader(file, 0, size).ReadAt(magic[:], 0) // a failure recurs in head
	switch {
	case string(magic[:3]) == "\x1f\x8b\x08":
		in.compression = "gzip"
	case string(magic[:]) == "\x28\xb5\x2f\xfd", string(magic[:]) == "\x50\x2a\x4d\x18": // pzstd starts with a skippable frame
		in.compression = "zstd"
	}
	return in
}

// head returns the start of the content, or as much as came before an error.
func (in *input) head() (*head, error) {
	size := int64(sniffSize)
	if in.compression == "" {
		size = max(0, min(size, in.size))
	}
	s := in.open()
	defer s.close()
	data := make([]byte, size+1)
	n, err := io.ReadFull(s, data)
	h := &head{data: data[:n]}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		h.whole, err = true, nil
	}
	decoded := h.data
	if n > 0 && mayBeMarked(data[0]) {
		decoded, _ = io.ReadAll(asUTF8(bytes.NewReader(h.data))) // from memory, and bad text is replaced
	}
	// A crash can leave zeros after good text, so only the first bytes decide.
	if bytes.IndexByte(decoded[:min(len(decoded), 16)], 0) < 0 {
		h.text = string(decoded)
	}
	in.loneCR = !strings.Contains(h.text, "\n") && strings.Contains(h.text, "\r")
	if in.loneCR {
		h.text = strings.ReplaceAll(h.text, "\r", "\n")
	}
	return h, err
}

// readAll returns the whole content, for a format that cannot be streamed.
func (in *input) readAll(limit int64) ([]byte, error) {
	s := in.open()
	defer s.close()
	data, err := io.ReadAll(io.LimitReader(s, limit+1))
	if int64(len(data)) > limit {
		return nil, tooLarge(limit)
	}
	return data, err
}

// A stream is one pass over the content of an input.
type stream struct {
	in      *input
	stored  *io.SectionReader
	r       io.Reader
	offset  int64
	err     error
	release func()
}

// open starts a pass. A failure to do so is the error of the first Read.
func (in *input) open() *stream {
	s := &stream{in: in, stored: io.NewSectionReader(in.file, 0, in.size)}
	s.r = s.stored
	switch in.compression {
	case "gzip":
		s.r, s.err = gzip.NewReader(s.r)
	case "zstd":
		var d *zstd.Decoder
		if d, s.err = zstd.NewReader(s.r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow)); s.err == nil {
			s.r, s.release = d, d.Close
		}
	}
	return s
}

func (s *stream) close() {
	if s.release != nil {
		s.release()
	}
}

func (s *stream) Read(p []byte) (n int, err error) {
	if err := s.in.ctx.Err(); err != nil {
		return 0, err
	}
	if s.err == nil {
		n, s.err = s.r.Read(p)
		s.offset += int64(n)
	}
	consumed, _ := s.stored.Seek(0, io.SeekCurrent) // staying in place cannot fail
	switch limit := inflateLimitOf(s.in.format); {
	case s.offset > limit.size && s.offset/limit.factor > consumed:
		reason := fmt.Sprintf("the %s data grows more than %d-fold", s.in.compression, limit.factor)
		return 0, &Error{Reason: reason, Cure: "If it is a profile, decompress it first."}
	case s.err == nil || s.in.compression == "" || errors.Is(s.err, io.EOF):
		return n, s.err
	case errors.Is(s.err, io.ErrUnexpectedEOF):
		return n, &Error{Offset: s.offset, Reason: fmt.Sprintf("the %s data is cut short", s.in.compression), Cure: cureCut}
	}
	return n, &Error{Offset: s.offset, Reason: fmt.Sprintf("the %s data is damaged: %v", s.in.compression, s.err), Cure: cureDamaged}
}

// readText returns the whole content as UTF-8.
func (in *input) readText(limit int64) (string, error) {
	s := in.open()
	defer s.close()
	var text strings.Builder
	text.Grow(int(min(in.size, limit)))
	n, err := io.Copy(&text, io.LimitReader(asUTF8(s), limit+1))
	if n > limit {
		return "", tooLarge(limit)
	}
	if in.loneCR {
		return strings.ReplaceAll(text.String(), "\r", "\n"), err
	}
	return text.String(), err
}
