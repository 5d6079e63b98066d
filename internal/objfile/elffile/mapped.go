package elffile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/hotlens/hotlens/internal/base/regular"
)

// ErrChanged means that a mapped file was cut or written to.
var ErrChanged = errors.New("the file changed while it was being read; try again when the build has finished")

// A Mapped is an ELF file mapped into memory. Read its content only under Guard.
type Mapped struct {
	*File
	Path string

	handle *os.File
	opened fs.FileInfo

	mu       sync.Mutex
	inflated [][]byte
}

// Map opens and maps the file at path. Its errors name the file.
func Map(path string) (*Mapped, error) {
	handle, err := regular.Open(path)
	if err != nil {
		return nil, err
	}
	m := &Mapped{File: &File{}, Path: path, handle: handle}
	if err := Guard(m.load); err != nil {
		m.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

func (m *Mapped) load() (err error) {
	if m.opened, err = m.handle.Stat(); err != nil {
		return err
	}
	if m.opened.Size() > 0 {
		if m.image, err = mapFile(m.handle, int(m.opened.Size())); err != nil {
			return err
		}
	}
	m.size, m.mapped = uint64(len(m.image)), true
	return m.readHeaders()
}

// Close unmaps the file. Content that was handed out must not be used afterwards.
func (m *Mapped) Close() error {
	err := m.handle.Close()
	for _, memory := range append(m.inflated, m.image) {
		if memory != nil {
			err = errors.Join(err, unmap(memory))
		}
	}
	m.image, m.size, m.inflated = nil, 0, nil
	return err
}

// Debug returns the content of .debug_SUFFIX, valid until Close. If there are
// several such sections, as in gcc's .dwo files with type units, it joins them.
func (m *Mapped) Debug(ctx context.Context, suffix string) ([]byte, error) {
	first := m.DebugSection(suffix)
	var parts [][]byte
	var stored, inflated uint64
	for i := range m.Sections {
		s := &m.Sections[i]
		if first == nil || s.Name != first.Name {
			continue
		}
		part, err := m.content(ctx, s, m.allocate)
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

// allocate takes memory from outside the Go heap, where hundreds of megabytes
// would let as much garbage pile up, and would linger after Close.
func (m *Mapped) allocate(size int) ([]byte, error) {
	if size == 0 {
		return nil, nil
	}
	memory, err := mapMemory(size)
	if err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.inflated = append(m.inflated, memory)
	return memory, nil
}

// Release says that a part of the file is not needed soon, so that it stops
// counting as this process's memory. It ignores bytes that are not mapped from the file.
func (f *File) Release(part []byte) {
	if f.mapped {
		release(f.image, part)
	}
}

// Unchanged returns an error if the file was written to since it was mapped.
// A file that was replaced or removed is unchanged: the mapping keeps the old one.
func (m *Mapped) Unchanged() error {
	now, err := m.handle.Stat()
	if err != nil {
		return err
	}
	if now.Size() != m.opened.Size() || !now.ModTime().Equal(m.opened.ModTime()) {
		return fmt.Errorf("%s: %w", m.Path, ErrChanged)
	}
	return nil
}

// Guard runs read and turns a panic in its goroutine into an error. The usual
// one is the fault that follows when a linker cuts a file that is mapped.
func Guard(read func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case interface{ Addr() uintptr }:
			err = ErrChanged
		default:
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return read()
}
