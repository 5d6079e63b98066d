package elffile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime/debug"

	"github.com/hotlens/hotlens/internal/regular"
)

// ErrChanged means that a mapped file was cut or written to.
var ErrChanged = errors.New("the file changed while it was being read; try again when the build has finished")

// A Mapped is an ELF file mapped into memory. Read its content only under Guard.
type Mapped struct {
	*File
	Path string

	handle *os.File
	opened fs.FileInfo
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
	m.size = uint64(len(m.image))
	return m.readHeaders()
}

// Close unmaps the file. Content that was handed out must not be used afterwards.
func (m *Mapped) Close() error {
	image := m.image
	m.image, m.size = nil, 0
	if image == nil {
		return m.handle.Close()
	}
	return errors.Join(unmap(image), m.handle.Close())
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
