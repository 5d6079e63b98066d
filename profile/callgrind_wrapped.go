package profile

import (
	"bytes"
	"encoding/binary"
	"io"
)

// pprof's format has no room for jumps and calls. So where hotlens record --exact writes a pprof
// file, that starts with a field of its own, which pprof skips and which holds callgrind's text.

const (
	callgrindFieldTag = 2000<<3 | 2 // a field's number, and that it has a length
	callgrindMagic    = "# callgrind format"
	maxWrappedSize    = 1 << 30 // if it is compressed, and so has to be in memory
)

// wrappedCallgrind returns where callgrind's text is in a pprof file that starts with head.
func wrappedCallgrind(head []byte) (start int, size uint64, ok bool) {
	tag, n := binary.Uvarint(head)
	if tag != callgrindFieldTag {
		return 0, 0, false
	}
	size, m := binary.Uvarint(head[n:])
	return n + m, size, m > 0 && bytes.HasPrefix(head[n+m:], []byte(callgrindMagic))
}

// unwrapCallgrind returns the part of an input that is callgrind's text.
func (in *input) unwrapCallgrind() (*input, error) {
	h, _ := in.head() // a failure recurs when the content is read
	start, size, ok := wrappedCallgrind(h.data)
	if !ok {
		return in, nil
	}
	file, end := in.file, in.size
	if in.compression != "" {
		data, err := in.readAll(maxWrappedSize)
		if err != nil {
			return nil, err
		}
		file, end = bytes.NewReader(data), int64(len(data))
	}
	if size > uint64(end-int64(start)) {
		return nil, &Error{Offset: end, Reason: "the file is cut short", Cure: cureCut}
	}
	return &input{ctx: in.ctx, file: io.NewSectionReader(file, int64(start), int64(size)), size: int64(size), format: in.format}, nil
}
