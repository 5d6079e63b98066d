package profile

import (
	"errors"
	"io"
)

// A randomAccess reads the content of an input at any offset. Under compression
// it keeps no copy: to go back is to start again, so a reader should seldom do so.
type randomAccess struct {
	in     *input
	stream *stream
}

func (in *input) randomAccess() *randomAccess { return &randomAccess{in, in.open()} }

func (r *randomAccess) close() { r.stream.close() }

func (r *randomAccess) ReadAt(p []byte, offset int64) (int, error) {
	if r.in.compression == "" {
		if err := r.in.ctx.Err(); err != nil {
			return 0, err
		}
		return io.NewSectionReader(r.in.file, 0, r.in.size).ReadAt(p, offset)
	}
	if offset < r.stream.offset {
		r.stream.close()
		r.stream = r.in.open()
	}
	if _, err := io.CopyN(io.Discard, r.stream, offset-r.stream.offset); err != nil {
		return 0, err
	}
	n, err := io.ReadFull(r.stream, p)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = io.EOF
	}
	return n, err
}

// verify reads on to the checksum that ends compressed data.
func (r *randomAccess) verify() error {
	if r.in.compression == "" {
		return nil
	}
	_, err := io.Copy(io.Discard, r.stream)
	return err
}
