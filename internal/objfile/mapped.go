package objfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime/debug"
	"slices"

	"github.com/hotlens/hotlens/internal/base/regular"
)

// ErrChanged means that a mapped file was cut or written to.
var ErrChanged = errors.New("the file changed while it was being read; try again when the build has finished")

// A Mapped is a file mapped into memory. Read its content only under Guard.
type Mapped struct {
	File
	Path string

	source Source
	handle *os.File
	opened fs.FileInfo
}

// Map maps the file at path, and reads its headers with parse. Its errors name the file.
func Map(path string, parse func(*Source) (File, error)) (*Mapped, error) {
	handle, err := regular.Open(path)
	if err != nil {
		return nil, err
	}
	m := &Mapped{Path: path, handle: handle}
	if err := Guard(func() error { return m.load(parse) }); err != nil {
		m.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

func (m *Mapped) load(parse func(*Source) (File, error)) (err error) {
	if m.opened, err = m.handle.Stat(); err != nil {
		return err
	}
	if m.opened.Size() > 0 {
		if m.source.image, err = mapFile(m.handle, int(m.opened.Size())); err != nil {
			return err
		}
	}
	m.source.size, m.source.mapped = uint64(len(m.source.image)), true
	m.File, err = parse(&m.source)
	return err
}

// Close unmaps the file. Content that was handed out must not be used afterwards.
func (m *Mapped) Close() error {
	err := m.handle.Close()
	for _, memory := range slices.Concat(m.source.allocated, m.source.kept, [][]byte{m.source.image}) {
		if memory != nil {
			err = errors.Join(err, unmap(memory))
		}
	}
	m.source.image, m.source.size, m.source.allocated, m.source.kept = nil, 0, nil, nil
	return err
}

// Release is [Source.Release].
func (m *Mapped) Release(part []byte) { m.source.Release(part) }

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
