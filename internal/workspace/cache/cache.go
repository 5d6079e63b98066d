// Package cache keeps results on disk between runs. It does not know what they
// mean: a key must hold everything that its data depends on.
//
// The cache is disposable. Whatever is damaged or cannot be written is simply
// absent, and any number of processes may share one folder.
package cache

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"hash/crc32"
	"os"
	"path/filepath"
	"time"

	"github.com/hotlens/hotlens/internal/base/regular"
)

const (
	version      = "v1" // of the layout on disk
	maxEntries   = 1 << 30
	maxDownloads = 8 << 30
	maxSections  = 4 << 30
)

// A Cache is a folder of entries. A nil *Cache is valid and keeps nothing.
type Cache struct {
	entries, downloads, sections store
}

// DefaultDir returns $HOTLENS_CACHE, or else a folder in the user's cache folder, or else "".
func DefaultDir() string {
	if dir := os.Getenv("HOTLENS_CACHE"); dir != "" {
		return dir
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "hotlens")
}

// Open returns the cache in dir, which the first write creates, or nil for "".
func Open(dir string) *Cache {
	if dir == "" {
		return nil
	}
	return &Cache{
		entries:   store{filepath.Join(dir, version, "entries"), maxEntries},
		downloads: store{filepath.Join(dir, version, "downloads"), maxDownloads},
		sections:  store{filepath.Join(dir, version, "sections"), maxSections},
	}
}

// Get returns what was last put under kind and key, if it is still there and whole.
func (c *Cache) Get(kind, key string) ([]byte, bool) {
	if c == nil {
		return nil, false
	}
	name := nameOf(kind, key)
	content, err := regular.ReadFile(c.entries.path(name), c.entries.limit)
	if err != nil || len(content) < crc32.Size {
		return nil, false
	}
	data := content[crc32.Size:]
	if binary.LittleEndian.Uint32(content) != checksum(name, data) {
		return nil, false
	}
	// The time of last use decides what is evicted; in a read-only cache nothing is.
	_ = os.Chtimes(c.entries.path(name), time.Time{}, time.Now())
	return data, true
}

// Put stores data under kind and key, if it can.
func (c *Cache) Put(kind, key string, data []byte) {
	if c == nil || int64(len(data)) > c.entries.limit/2 {
		return
	}
	name := nameOf(kind, key)
	_ = c.entries.write(name, func(f *os.File) error {
		_, headErr := f.Write(binary.LittleEndian.AppendUint32(nil, checksum(name, data)))
		_, err := f.Write(data)
		return errors.Join(headErr, err)
	})
}

// Download returns the path of a file that is too large to hold in memory. If the
// cache has none under key that is valid, fill writes it first.
func (c *Cache) Download(key string, valid func(path string) bool, fill func(*os.File) error) (string, error) {
	if c == nil {
		return "", errors.New("the cache is off, so there is nowhere to keep the file")
	}
	name := nameOf("download", key)
	path := c.downloads.path(name)
	if valid(path) {
		return path, nil // Its time stays as it is: a touched input would look changed.
	}
	return path, c.downloads.write(name, func(f *os.File) error {
		if err := fill(f); err != nil {
			return err
		}
		if !valid(f.Name()) {
			return errors.New("the file that arrived is not the one asked for")
		}
		return nil
	})
}

func nameOf(kind, key string) string {
	sum := sha256.Sum256([]byte(kind + "\x00" + key))
	return hex.EncodeToString(sum[:])
}

// checksum covers the name too, so that an entry is valid in its own place only.
func checksum(name string, data []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE([]byte(name)), crc32.IEEETable, data)
}
