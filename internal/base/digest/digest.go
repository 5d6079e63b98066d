// Package digest tells contents apart. It guards against accidents, not forgery.
package digest

import (
	"fmt"
	"hash"
	"hash/crc32"
)

// A Digest is two CRCs and a length, which processors compute several times faster than any cryptographic hash.
type Digest struct {
	ieee, castagnoli hash.Hash32
	length           int
}

// New returns the digest of no bytes.
func New() *Digest {
	return &Digest{ieee: crc32.NewIEEE(), castagnoli: crc32.New(crc32.MakeTable(crc32.Castagnoli))}
}

func (d *Digest) Write(p []byte) (int, error) {
	d.length += len(p)
	d.ieee.Write(p)
	return d.castagnoli.Write(p)
}

func (d *Digest) String() string {
	return fmt.Sprintf("%08x%08x-%x", d.ieee.Sum32(), d.castagnoli.Sum32(), d.length)
}
