package heat

import (
	"slices"

	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/base/scratch"
)

// A counter keeps a count for each key, in order of appearance.
type counter[K comparable] struct {
	keys   []K
	counts []uint64
	index  map[K]int // empty while a scan is as quick
}

// grow adds to a key's count in a counter that is made when it is first needed.
func grow[K comparable](c **counter[K], key K, count uint64) {
	if *c == nil {
		*c = new(counter[K])
	}
	saturate.Grow((*c).at(key), count)
}

// all yields the keys and their counts. A nil counter has none.
func (c *counter[K]) all(yield func(K, uint64) bool) {
	for i := 0; c != nil && i < len(c.keys) && yield(c.keys[i], c.counts[i]); i++ {
	}
}

func (c *counter[K]) at(key K) *uint64 {
	i := c.indexOf(key)
	return &c.counts[i]
}

// indexOf adds a key if it is new.
func (c *counter[K]) indexOf(key K) int {
	const scanLimit = 8
	if last := len(c.keys) - 1; last >= 0 && c.keys[last] == key { // neighbouring instructions mostly agree
		return last
	}
	i, ok := c.index[key]
	if len(c.index) == 0 {
		i = slices.Index(c.keys, key)
		ok = i >= 0
	}
	if ok {
		return i
	}
	c.keys = append(c.keys, key)
	c.counts = append(c.counts, 0)
	if len(c.index) > 0 {
		c.index[key] = len(c.keys) - 1
	} else if len(c.keys) > scanLimit {
		c.index = scratch.Emptied(c.index)
		for i, k := range c.keys {
			c.index[k] = i
		}
	}
	return len(c.keys) - 1
}

func (c *counter[K]) reset() {
	c.keys, c.counts = c.keys[:0], c.counts[:0]
	c.index = scratch.Emptied(c.index)
}
