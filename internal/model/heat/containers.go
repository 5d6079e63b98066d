package heat

import (
	"iter"
	"slices"
)

// A counter keeps a count for each key, in order of appearance.
type counter[K comparable] struct {
	keys   []K
	counts []uint64
	index  scratch[K, int] // empty while a scan is as quick
}

func (c *counter[K]) at(key K) *uint64 {
	const scanLimit = 8
	i, ok := c.index[key]
	if len(c.index) == 0 {
		i = slices.Index(c.keys, key)
		ok = i >= 0
	}
	if ok {
		return &c.counts[i]
	}
	c.keys = append(c.keys, key)
	c.counts = append(c.counts, 0)
	if len(c.index) > 0 {
		c.index[key] = len(c.keys) - 1
	} else if len(c.keys) > scanLimit {
		c.index.reset()
		for i, k := range c.keys {
			c.index[k] = i
		}
	}
	return &c.counts[len(c.counts)-1]
}

func (c *counter[K]) reset() {
	c.keys, c.counts = c.keys[:0], c.counts[:0]
	c.index.reset()
}

// A slab allocates values many at a time.
type slab[T any] struct{ blocks [][]T }

func (s *slab[T]) add() *T {
	const blockSize = 256
	if len(s.blocks) == 0 || len(s.blocks[len(s.blocks)-1]) == blockSize {
		s.blocks = append(s.blocks, make([]T, 0, blockSize))
	}
	block := &s.blocks[len(s.blocks)-1]
	*block = (*block)[:len(*block)+1]
	return &(*block)[len(*block)-1]
}

// all yields the values in the order that they were added.
func (s *slab[T]) all() iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for _, block := range s.blocks {
			for i := range block {
				if !yield(&block[i]) {
					return
				}
			}
		}
	}
}

// A scratch is a map that serves one symbol after another.
type scratch[K comparable, V any] map[K]V

// reset empties the map. Clearing takes as long as the map has ever been large, so a large one is let go.
func (s *scratch[K, V]) reset() {
	const large = 512
	if *s == nil || len(*s) > large {
		*s = scratch[K, V]{}
	}
	clear(*s)
}
