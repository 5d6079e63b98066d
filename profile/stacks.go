package profile

import (
	"math/bits"
	"math/rand/v2"
	"slices"
)

// A stackSet numbers the distinct call stacks.
type stackSet struct {
	stacks [][]PlaceID
	leaves []int32          // by place: 1 + the number of the stack that is just that, as all are without call chains
	hashes map[uint64]int32 // the others; one that finds its hash taken has the next free value
	seed   uint64
}

func newStackSet() stackSet {
	return stackSet{hashes: map[uint64]int32{}, seed: rand.Uint64()}
}

// add returns the number of a stack, which it copies if it is new.
func (s *stackSet) add(stack []PlaceID) int {
	if len(stack) == 1 {
		leaf := int(stack[0])
		if leaf >= len(s.leaves) {
			s.leaves = append(s.leaves, make([]int32, leaf+1-len(s.leaves))...)
		}
		if s.leaves[leaf] == 0 {
			s.leaves[leaf] = 1 + s.push(stack)
		}
		return int(s.leaves[leaf] - 1)
	}
	hash := s.seed
	for _, id := range stack {
		hash = bits.RotateLeft64((hash^uint64(id))*goldenRatio, 32)
	}
	for ; ; hash++ {
		i, ok := s.hashes[hash]
		if !ok {
			i = s.push(stack)
			s.hashes[hash] = i
		}
		if slices.Equal(s.stacks[i], stack) {
			return int(i)
		}
	}
}

// goldenRatio spreads the bits of what it multiplies.
const goldenRatio = 0x9e3779b97f4a7c15

func (s *stackSet) push(stack []PlaceID) int32 {
	s.stacks = append(s.stacks, slices.Clip(slices.Clone(stack)))
	return int32(len(s.stacks) - 1)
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
