package cache

import (
	"errors"
	"io"
	"os"
	"time"

	"github.com/hotlens/hotlens/internal/base/regular"
)

// Sections is the part of a cache that holds inflated debug info. Its user checks that a file is whole.
type Sections struct{ store }

// Sections returns that part of the cache, which must not be nil.
func (c *Cache) Sections() Sections { return Sections{c.sections} }

// Open opens the file that was created under a key.
func (s Sections) Open(key string) (*os.File, error) {
	path := s.path(nameOf("section", key))
	_ = os.Chtimes(path, time.Time{}, time.Now()) // as in Get
	return regular.Open(path)
}

// Create has fill write the file of a key, which is to have about size bytes.
func (s Sections) Create(key string, size int64, fill func(io.Writer) error) error {
	if size > s.limit/2 {
		return errors.New("the section is too large for the cache")
	}
	return s.write(nameOf("section", key), func(f *os.File) error { return fill(f) })
}
