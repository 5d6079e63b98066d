// Package regular opens regular files and nothing else. Paths come from
// folders, binaries and profiles that the user did not write, and opening a
// FIFO or reading a device could block for ever.
package regular

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"unsafe"
)

var errIrregular = errors.New("not a regular file")

// Open opens a regular file for reading, following symbolic links.
func Open(path string) (*os.File, error) {
	// Merely opening some devices has effects, so look first.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "open", Path: path, Err: errIrregular}
	}
	return os.OpenFile(path, os.O_RDONLY|nonblocking, 0)
}

// ReadFile returns the content of a regular file of at most limit bytes.
func ReadFile(path string, limit int64) ([]byte, error) {
	f, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > limit {
		return nil, &fs.PathError{Op: "read", Path: path, Err: fmt.Errorf("larger than the limit of %d bytes", limit)}
	}
	// Reading no more than the stated size keeps us out of endless files under /proc.
	data := make([]byte, info.Size())
	n, err := io.ReadFull(f, data)
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		err = nil
	}
	return data[:n], err
}

// ReadString is ReadFile without the copy that a conversion would make.
func ReadString(path string, limit int64) (string, error) {
	data, err := ReadFile(path, limit)
	return unsafe.String(unsafe.SliceData(data), len(data)), err
}

// Holds reports whether a regular file has just the given content, without keeping a copy of it.
func Holds(path, content string) bool {
	f, err := Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	var buffer [16 << 10]byte
	for {
		n, err := f.Read(buffer[:])
		if n > len(content) || string(buffer[:n]) != content[:n] {
			return false
		}
		content = content[n:]
		if err != nil {
			return errors.Is(err, io.EOF) && content == ""
		}
	}
}
