package profile

import (
	"encoding/binary"
	"slices"
)

// A stackSet numbers the distinct call stacks.
type stackSet struct {
	stacks [][]PlaceID
	index  map[string]int
	key    []byte
}

// add returns the number of a stack, which it copies if it is new.
func (s *stackSet) add(stack []PlaceID) int {
	s.key = s.key[:0]
	for _, id := range stack {
		s.key = binary.LittleEndian.AppendUint32(s.key, uint32(id))
	}
	i, ok := s.index[string(s.key)]
	if !ok {
		if s.index == nil {
			s.index = map[string]int{}
		}
		i = len(s.stacks)
		s.index[string(s.key)] = i
		s.stacks = append(s.stacks, slices.Clip(slices.Clone(stack)))
	}
	return i
}

// samples pairs each stack with its weight, and leaves out those that have none.
func (s *stackSet) samples(weights []uint64) []Sample {
	var samples []Sample
	for i, weight := range weights {
		if weight > 0 {
			samples = append(samples, Sample{s.stacks[i], weight})
		}
	}
	return samples
}
