package elffile

import (
	"bytes"
	"cmp"
	"context"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"

	"github.com/hotlens/hotlens/internal/base/cursor"
	"github.com/hotlens/hotlens/internal/objfile"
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

// dwarfSection returns the section .debug_NAME, or its GNU compressed form, or nil.
func (f *file) dwarfSection(name string) *section {
	return cmp.Or(f.section(".debug_"+name), f.section(".zdebug_"+name))
}

func (s *section) isCompressed() bool {
	return s.Flags&elf.SHF_COMPRESSED != 0 || strings.HasPrefix(s.Name, ".zdebug_")
}

func (f *file) Content(ctx context.Context, name string) ([]byte, error) {
	return f.content(ctx, f.section(name))
}

// DWARF joins the sections of one name, of which gcc's .dwo files with type units have several.
func (f *file) DWARF(ctx context.Context, name string) ([]byte, error) {
	first := f.dwarfSection(name)
	var parts [][]byte
	var stored, inflated uint64
	for i := range f.sections {
		s := &f.sections[i]
		if first == nil || s.Name != first.Name {
			continue
		}
		part, err := f.content(ctx, s)
		if err != nil {
			return nil, err
		}
		parts, stored, inflated = append(parts, part), stored+s.Size, inflated+uint64(len(part))
		if inflated > inflateLimit(stored) {
			return nil, fmt.Errorf("the sections %s: %d bytes cannot hold the %d that they claim; build or copy the file again", s.Name, stored, inflated)
		}
	}
	if len(parts) == 1 {
		return parts[0], nil
	}
	return slices.Concat(parts...), nil
}

func (f *file) content(ctx context.Context, s *section) ([]byte, error) {
	if s == nil || !s.InFile {
		return nil, nil
	}
	data, err := f.Bytes(s.Offset, s.Size)
	if err == nil && s.isCompressed() {
		data, err = f.inflate(ctx, data, s.Flags&elf.SHF_COMPRESSED == 0)
		if err != nil {
			err = fmt.Errorf("it does not inflate: %w; build or copy the file again", err)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("section %s: %w", s.Name, err)
	}
	return data, nil
}

func (f *file) inflate(ctx context.Context, stored []byte, gnu bool) ([]byte, error) {
	method, size, stream := compressionOf(stored, gnu)
	if size > inflateLimit(uint64(len(stream))) {
		return nil, fmt.Errorf("%d bytes cannot hold the %d that they claim", len(stream), size)
	}
	return f.Inflate(ctx, stream, int(size), func(r io.Reader) (io.ReadCloser, error) { return decompressor(method, r) })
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
		// This inflates the debug info of ceph-osd in 4.1 s, where compress/zlib takes 9.6 s.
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

// miniDebugInfo returns the file that is packed into .gnu_debugdata, or nil.
func (f *file) miniDebugInfo() (*file, error) {
	s := f.section(".gnu_debugdata")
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
	return parse(objfile.FromMemory(image))
}
