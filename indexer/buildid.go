package indexer

import (
	"fmt"

	"github.com/hotlens/hotlens/indexer/internal/elffile"
	"github.com/hotlens/hotlens/internal/regular"
)

// BuildID returns the build ID of an ELF file in hex, or "" if it has none.
// Unlike Identify it takes any type of file, such as the one that dwz makes.
func BuildID(path string) (string, error) {
	handle, err := regular.Open(path)
	if err != nil {
		return "", err
	}
	defer handle.Close()
	f, err := elffile.Read(handle, regular.StampOf(path).Size)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return f.BuildID(), nil
}
