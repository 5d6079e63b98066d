package cache

import (
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
)

// blockSize is the least that a file costs on disk.
const blockSize = 4096

// A store is a folder of files that together take about limit bytes at most.
type store struct {
	dir   string
	limit int64
}

func (s store) path(name string) string { return filepath.Join(s.dir, name) }

// write makes the file appear whole or not at all.
func (s store) write(name string, fill func(*os.File) error) error {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	f, err := os.CreateTemp(s.dir, "new-")
	if err != nil {
		return err
	}
	fillErr := fill(f)
	size, seekErr := f.Seek(0, io.SeekEnd)
	if err = errors.Join(fillErr, seekErr, f.Close()); err == nil {
		err = os.Rename(f.Name(), s.path(name))
	}
	if err != nil {
		_ = os.Remove(f.Name())
		return err
	}
	// Listing the folder after each small write would be quadratic. Trimming at
	// random does it about once for each 64th of the limit, however many processes write.
	if rand.Int64N(s.limit/64) < max(size, blockSize) {
		s.trim()
	}
	return nil
}

// trim removes the files that were used longest ago, leaving room for the writes until the next trim.
func (s store) trim() {
	entries, _ := os.ReadDir(s.dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	room := s.limit - s.limit/8
	for _, file := range files {
		room -= max(file.Size(), blockSize)
		if room < 0 {
			_ = os.Remove(s.path(file.Name())) // Another process may have been quicker.
		}
	}
}
