// Package slab allocates small values many at a time, for those that live and die together.
package slab

import "iter"

// A Slab holds values at addresses that do not change. The zero value is ready to use.
type Slab[T any] struct{ blocks [][]T }

// New adds a zero value.
func (s *Slab[T]) New() *T {
	const blockSize = 256
	if len(s.blocks) == 0 || len(s.blocks[len(s.blocks)-1]) == blockSize {
		s.blocks = append(s.blocks, make([]T, 0, blockSize))
	}
	block := &s.blocks[len(s.blocks)-1]
	*block = (*block)[:len(*block)+1]
	return &(*block)[len(*block)-1]
}

// Add adds a copy of a value.
func (s *Slab[T]) Add(value T) *T {
	added := s.New()
	*added = value
	return added
}

// All yields the values in the order that they were added.
func (s *Slab[T]) All() iter.Seq[*T] {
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
