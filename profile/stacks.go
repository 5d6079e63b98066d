package profile

import (
	"math/bits"
	"math/rand/v2"
	"slices"
)

// A stackSet numbers the distinct call stacks.
type stackSet struct {
	stacks [][]PlaceID
	ends   []StackEnd       // parallel to stacks
	leaves []int32          // by place: 1 + the number of the stack that is just that, as all are without call chains
	hashes map[uint64]int32 // the others; one that finds its hash taken has the next free value
	seed   uint64
	copies stackCopies
}

func newStackSet() stackSet {
	return stackSet{hashes: map[uint64]int32{}, seed: rand.Uint64()}
}

// add returns the number of a stack, which it copies if it is new.
func (s *stackSet) add(stack []PlaceID, end StackEnd) int {
	if len(stack) == 1 && end == EndUnknown {
		leaf := int(stack[0])
		if leaf >= len(s.leaves) {
			s.leaves = append(s.leaves, make([]int32, leaf+1-len(s.leaves))...)
		}
		if s.leaves[leaf] == 0 {
			s.leaves[leaf] = 1 + s.push(stack, end)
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
			i = s.push(stack, end)
			s.hashes[hash] = i
		}
		if s.ends[i] == end && slices.Equal(s.stacks[i], stack) {
			return int(i)
		}
	}
}

// goldenRatio spreads the bits of what it multiplies.
const goldenRatio = 0x9e3779b97f4a7c15

// fill gives a series each stack that has a weight, and the observations of those. It renumbers them in place.
func (s *stackSet) fill(series *Series, weights []uint64, observations []Observation) {
	numbers, n := make([]uint32, len(weights)), 0
	for _, weight := range weights {
		n += int(min(weight, 1))
	}
	series.Samples = slices.Grow(series.Samples, n)
	for i, weight := range weights {
		if weight > 0 {
			numbers[i] = uint32(len(series.Samples))
			series.Samples = append(series.Samples, Sample{Stack: s.stacks[i], Weight: weight, End: s.ends[i]})
		}
	}
	series.Observations = slices.DeleteFunc(observations, func(o Observation) bool { return o.Weight == 0 })
	for i := range series.Observations {
		o := &series.Observations[i]
		o.Sample = numbers[o.Sample]
	}
}

func (s *stackSet) push(stack []PlaceID, end StackEnd) int32 {
	s.ends = append(s.ends, end)
	s.stacks = append(doubled(s.stacks), s.copies.of(stack...))
	return int32(len(s.stacks) - 1)
}

// stackCopies is room for stacks, so that many short ones share an allocation.
type stackCopies struct{ room []PlaceID }

func (c *stackCopies) of(stack ...PlaceID) []PlaceID {
	const shared = 1 << 10
	if len(c.room) < len(stack) {
		c.room = make([]PlaceID, max(shared, len(stack)))
	}
	n := copy(c.room, stack)
	kept := c.room[:n:n]
	c.room = c.room[n:]
	return kept
}
