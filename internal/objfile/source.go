package objfile

import (
	"fmt"
	"io"
	"sync"
)

// A Source is the bytes of a file, which are in memory, mapped, or read on demand.
type Source struct {
	reader io.ReaderAt
	size   uint64
	image  []byte // the whole file, unless there is a reader
	mapped bool

	mu        sync.Mutex
	allocated [][]byte // inflated sections in memory
	kept      [][]byte // those that are mapped from a Store
}

// FromReader returns a source that reads a file of the given size on demand.
func FromReader(r io.ReaderAt, size int64) *Source { return &Source{reader: r, size: uint64(size)} }

// FromMemory returns a source that shares the bytes of image.
func FromMemory(image []byte) *Source { return &Source{image: image, size: uint64(len(image))} }

// Size returns the length of the file.
func (s *Source) Size() uint64 { return s.size }

// Bytes returns a part of the file, which the caller must not change.
func (s *Source) Bytes(offset, size uint64) ([]byte, error) {
	if offset > s.size || size > s.size-offset {
		return nil, fmt.Errorf("%d bytes at byte %d lie past the end at byte %d: the file is cut short or damaged; build or copy it again", size, offset, s.size)
	}
	if s.reader == nil {
		return s.image[offset : offset+size : offset+size], nil
	}
	data := make([]byte, size)
	if n, err := s.reader.ReadAt(data, int64(offset)); n < len(data) {
		return nil, fmt.Errorf("byte %d: %w", offset, err)
	}
	return data, nil
}

// Release says that a part of the file is not needed soon, so that it stops
// counting as this process's memory. It ignores bytes that are not mapped from a file.
func (s *Source) Release(part []byte) {
	if !s.mapped {
		return
	}
	release(s.image, part)
	s.mu.Lock()
	kept := s.kept
	s.mu.Unlock()
	for _, image := range kept {
		release(image, part)
	}
}
