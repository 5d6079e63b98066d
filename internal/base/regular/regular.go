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
	return readUpTo(f, make([]byte, info.Size()))
}

// ReadHead fills a buffer from the start of a regular file, and returns the part that it has filled.
func ReadHead(path string, buffer []byte) ([]byte, error) {
	f, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	return readUpTo(f, buffer[:min(info.Size(), int64(len(buffer)))])
}

// readUpTo fills as much of a buffer as it can. Its callers ask for no more than the
// stated size of the file, which keeps them out of the endless files under /proc.
func readUpTo(f *os.File, buffer []byte) ([]byte, error) {
	n, err := io.ReadFull(f, buffer)
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		err = nil
	}
	return buffer[:n], err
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
