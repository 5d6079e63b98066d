package order

import (
	"math/bits"
	"slices"
)

// ByKey returns items in the order of their keys. Those of one key are in the order of
// tie or, if that is nil or undecided, in the order that they had.
//
// It is a radix sort, which on a table of symbols takes a fifth of the time of one that compares.
func ByKey[T any](items []T, key func(*T) uint64, tie func(a, b T) int) []T {
	list := make([]keyed, len(items))
	for i := range items {
		list[i] = keyed{key(&items[i]), i}
	}
	list = radixSort(list)
	sorted, first := make([]T, len(items)), 0
	for i, k := range list {
		sorted[i] = items[k.index]
		if i+1 == len(list) || list[i+1].key != k.key {
			if tie != nil && first < i {
				slices.SortStableFunc(sorted[first:i+1], tie)
			}
			first = i + 1
		}
	}
	return sorted
}

type keyed struct {
	key   uint64
	index int
}

// radixSort makes a pass for each byte in which the keys differ, and none if they are in order.
func radixSort(list []keyed) []keyed {
	var differing uint64
	inOrder := true
	for i := 1; i < len(list); i++ {
		differing |= list[i].key ^ list[0].key
		inOrder = inOrder && list[i-1].key <= list[i].key
	}
	if inOrder {
		return list
	}
	spare := make([]keyed, len(list))
	for differing != 0 {
		shift := bits.TrailingZeros64(differing)
		differing &^= 0xff << shift
		var next [256]int
		for _, k := range list {
			next[byte(k.key>>shift)]++
		}
		start := 0
		for digit, n := range next {
			next[digit], start = start, start+n
		}
		for _, k := range list {
			digit := byte(k.key >> shift)
			spare[next[digit]] = k
			next[digit]++
		}
		list, spare = spare, list
	}
	return list
}

// An Index searches ascending keys, such as addresses. It divides their range into about as many
// equal buckets as there are keys, so a search looks at few unless the keys are bunched together.
type Index struct {
	keys   []uint64
	shift  int   // a bucket is 1<<shift wide
	firsts []int // by bucket, and then once more: the number of keys below it
}

// NewIndex returns an index of ascending keys, which it keeps.
func NewIndex(keys []uint64) Index {
	if len(keys) == 0 {
		return Index{}
	}
	span := keys[len(keys)-1] - keys[0]
	x := Index{keys: keys, shift: bits.Len64(span / uint64(len(keys)))}
	x.firsts = make([]int, span>>x.shift+2)
	for _, key := range keys {
		x.firsts[(key-keys[0])>>x.shift+1]++
	}
	for i := 1; i < len(x.firsts); i++ {
		x.firsts[i] += x.firsts[i-1]
	}
	return x
}

// Floor returns the position of the last key that is at most the given one, or -1.
func (x *Index) Floor(key uint64) int {
	if len(x.keys) == 0 || key < x.keys[0] {
		return -1
	}
	bucket := min((key-x.keys[0])>>x.shift, uint64(len(x.firsts)-2))
	low, high := x.firsts[bucket], x.firsts[bucket+1]
	for low < high {
		if middle := (low + high) / 2; x.keys[middle] <= key {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low - 1
}
