package elffile

import (
	"bytes"
	"cmp"
	"context"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"

	"github.com/hotlens/hotlens/internal/base/cursor"
)

const (
	// A section may claim to inflate to maxRatio times its stored size, which is
	// the most that deflate can do, or to smallSize if that is more.
	maxRatio  = 1032
	smallSize = 1 << 20
	// maxInflatedSize is four times what 32-bit DWARF can address.
	maxInflatedSize = 16 << 30

	// MiniDebugInfo is a symbol table, which xz shrinks about tenfold.
	maxMiniDebugInfoRatio, maxMiniDebugInfoSize = 100, 512 << 20
)

func inflateLimit(stored uint64) uint64 { return min(maxInflatedSize, max(smallSize, maxRatio*stored)) }

// DebugSection returns the section .debug_SUFFIX, or its GNU compressed form, or nil.
func (f *File) DebugSection(suffix string) *Section {
	if s := f.Section(".debug_" + suffix); s != nil {
		return s
	}
	return f.Section(".zdebug_" + suffix)
}

func (s *Section) isCompressed() bool {
	return s.Flags&elf.SHF_COMPRESSED != 0 || strings.HasPrefix(s.Name, ".zdebug_")
}

// Content returns what a section holds, inflated if need be, and nil for a nil
// section. The caller must not change it.
func (f *File) Content(ctx context.Context, s *Section) ([]byte, error) {
	return f.content(ctx, s, func(size int) ([]byte, error) { return make([]byte, size), nil })
}

func (f *File) content(ctx context.Context, s *Section, allocate func(size int) ([]byte, error)) ([]byte, error) {
	if s == nil || s.Type == elf.SHT_NOBITS {
		return nil, nil
	}
	data, err := f.Bytes(s.Offset, s.Size)
	if err == nil && s.isCompressed() {
		data, err = f.inflate(ctx, data, s.Flags&elf.SHF_COMPRESSED == 0, allocate)
		if err != nil {
			err = fmt.Errorf("it does not inflate: %w; build or copy the file again", err)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("section %s: %w", s.Name, err)
	}
	return data, nil
}

func (f *File) inflate(ctx context.Context, stored []byte, gnu bool, allocate func(size int) ([]byte, error)) ([]byte, error) {
	method, size, stream := compressionOf(stored, gnu)
	if size > inflateLimit(uint64(len(stream))) {
		return nil, fmt.Errorf("%d bytes cannot hold the %d that they claim", len(stream), size)
	}
	input := bytes.NewReader(stream)
	r, err := decompressor(method, input)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	const step = 4 << 20
	released := 0
	data, err := allocate(int(size))
	if err != nil {
		return nil, err
	}
	for part := range slices.Chunk(data, step) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if _, err := io.ReadFull(r, part); err != nil {
			return nil, err
		}
		consumed := len(stream) - input.Len()
		f.Release(stream[released:consumed])
		released = consumed
	}
	// The checksum is verified only at the end of the stream.
	if _, err := io.ReadFull(r, make([]byte, 1)); !errors.Is(err, io.EOF) {
		return nil, cmp.Or(err, errors.New("it holds more than it claims"))
	}
	return data, nil
}

func compressionOf(stored []byte, gnu bool) (method elf.CompressionType, size uint64, stream []byte) {
	if gnu {
		if rest, ok := bytes.CutPrefix(stored, []byte("ZLIB")); ok && len(rest) >= 8 {
			return elf.COMPRESS_ZLIB, binary.BigEndian.Uint64(rest), rest[8:]
		}
		return 0, 0, nil
	}
	c := cursor.New(stored)
	method = elf.CompressionType(c.U32())
	c.Skip(4)
	size = c.U64()
	c.Skip(8) // alignment
	return method, size, stored[c.Offset():]
}

func decompressor(method elf.CompressionType, stream io.Reader) (io.ReadCloser, error) {
	switch method {
	case elf.COMPRESS_ZLIB:
		return zlib.NewReader(stream)
	case elf.COMPRESS_ZSTD:
		// With more goroutines, a fault in the mapped stream would be out of Guard's reach.
		r, err := zstd.NewReader(stream, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return nil, err
		}
		return r.IOReadCloser(), nil
	}
	return nil, fmt.Errorf("compression method %d is neither zlib nor zstd", uint32(method))
}

// MiniDebugInfo returns the file that is packed into .gnu_debugdata, or nil.
func (f *File) MiniDebugInfo() (*File, error) {
	s := f.Section(".gnu_debugdata")
	if s == nil {
		return nil, nil
	}
	packed, err := f.Bytes(s.Offset, s.Size)
	if err != nil {
		return nil, err
	}
	r, err := xz.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	limit := min(maxMiniDebugInfoSize, 16*smallSize+maxMiniDebugInfoRatio*len(packed))
	image, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if err != nil {
		return nil, err
	}
	if len(image) > limit {
		return nil, fmt.Errorf("its %d bytes unpack to more than %d", len(packed), limit)
	}
	return Parse(image)
}
