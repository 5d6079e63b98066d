package objfile

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"slices"

	"github.com/hotlens/hotlens/internal/base/digest"
)

// A Store keeps inflated sections on disk. Inflating is most of what it costs to read compressed debug info.
type Store interface {
	Open(key string) (*os.File, error)
	// Create has fill write a file of a known size, which appears whole or not at all.
	Create(key string, size int64, fill func(io.Writer) error) error
}

type storeKey struct{}

// WithStore returns a context in which large inflated sections are kept in a store, and taken from it.
func WithStore(ctx context.Context, store Store) context.Context {
	return context.WithValue(ctx, storeKey{}, store)
}

const (
	// minKept is the size below which a section inflates in a few milliseconds.
	minKept = 1 << 20
	// chunkSize fits in the processor's cache, so that a second pass over a chunk is nearly free.
	chunkSize = 512 << 10
)

// A Decompressor returns a reader of what a compressed stream holds.
type Decompressor func(stream io.Reader) (io.ReadCloser, error)

// Inflate returns the size bytes that a part of the file holds in compressed form. They last as long as the source.
// For a mapped file they are outside the Go heap, where hundreds of megabytes would let as much garbage pile up.
func (s *Source) Inflate(ctx context.Context, stream []byte, size int, decompress Decompressor) ([]byte, error) {
	if store, ok := ctx.Value(storeKey{}).(Store); ok && s.mapped && size >= minKept {
		if data := s.inflateInStore(ctx, store, stream, size, decompress); data != nil {
			return data, nil
		}
	}
	data, err := s.allocate(size)
	if err != nil {
		return nil, err
	}
	return data, s.inflateThrough(ctx, data, io.Discard, stream, size, decompress)
}

// inflateInStore returns nil if the store cannot help. A kept section is followed by its checksum.
func (s *Source) inflateInStore(ctx context.Context, store Store, stream []byte, size int, decompress Decompressor) []byte {
	d := digest.New()
	s.scan(d, stream)
	key := d.String()
	if image := s.mapKept(store, key, size+crc32.Size); image != nil {
		sum := crc32.NewIEEE()
		if s.scan(sum, image[:size]); sum.Sum32() == binary.BigEndian.Uint32(image[size:]) {
			return image[:size:size]
		}
	}
	err := store.Create(key, int64(size), func(w io.Writer) error {
		sum := crc32.NewIEEE()
		if err := s.inflateThrough(ctx, make([]byte, chunkSize), io.MultiWriter(w, sum), stream, size, decompress); err != nil {
			return err
		}
		_, err := w.Write(sum.Sum(nil))
		return err
	})
	if err != nil {
		return nil
	}
	if image := s.mapKept(store, key, size+crc32.Size); image != nil {
		return image[:size:size]
	}
	return nil
}

// mapKept maps a file of the store until the source is closed. It returns nil if there is none of that size.
func (s *Source) mapKept(store Store, key string, size int) []byte {
	f, err := store.Open(key)
	if err != nil {
		return nil
	}
	defer f.Close()
	if info, err := f.Stat(); err != nil || info.Size() != int64(size) {
		return nil
	}
	image, err := mapFile(f, size)
	if err != nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.kept = append(s.kept, image)
	return image
}

// scan writes mapped bytes to a hash without holding them all in memory.
func (s *Source) scan(hash io.Writer, data []byte) {
	for part := range slices.Chunk(data, 16*chunkSize) {
		for chunk := range slices.Chunk(part, chunkSize) {
			_, _ = hash.Write(chunk)
		}
		s.Release(part)
	}
}

// inflateThrough inflates into room, which holds either one chunk at a time or all, and writes each chunk to w.
func (s *Source) inflateThrough(ctx context.Context, room []byte, w io.Writer, stream []byte, size int, decompress Decompressor) error {
	input := bytes.NewReader(stream)
	r, err := decompress(input)
	if err != nil {
		return err
	}
	defer r.Close()
	released := 0
	for at := 0; at < size; at += chunkSize {
		buffer := room[at%len(room):][:min(size-at, chunkSize)]
		if _, err := io.ReadFull(r, buffer); err != nil || ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
		if _, err := w.Write(buffer); err != nil {
			return err
		}
		if consumed := len(stream) - input.Len(); consumed-released >= chunkSize {
			s.Release(stream[released:consumed])
			released = consumed
		}
	}
	// The stream's own checksum is verified only at its end.
	if _, err := io.ReadFull(r, make([]byte, 1)); !errors.Is(err, io.EOF) {
		return cmp.Or(err, errors.New("it holds more than it claims"))
	}
	return nil
}

func (s *Source) allocate(size int) ([]byte, error) {
	if !s.mapped || size == 0 {
		return make([]byte, size), nil
	}
	memory, err := mapMemory(size)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.allocated = append(s.allocated, memory)
	return memory, nil
}
