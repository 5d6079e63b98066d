//go:build !unix

package objfile

import (
	"io"
	"os"
)

// mapFile reads the file instead: on Windows a mapping would make a linker fail to overwrite it.
func mapFile(f *os.File, size int) ([]byte, error) {
	image := make([]byte, size)
	_, err := io.ReadFull(f, image)
	return image, err
}

func unmap([]byte) error { return nil }

func mapMemory(size int) ([]byte, error) { return make([]byte, size), nil }

func release(_, _ []byte) {}
