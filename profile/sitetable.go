package profile

import (
	"math/bits"
	"math/rand/v2"
)

// A siteTable is a hash table over a list of sites. Every record of a profile is looked up in one. It
// holds only IDs, which makes it a fraction of a map's size, so it tends to stay in the processor's cache.
type siteTable struct {
	slots []PlaceID // 1 + the index of a site, or 0; a site whose slot is taken has the next free one
	seeds [2]uint64
}

// newSiteTable returns a table of some sites that has room for more than n in all.
func newSiteTable(sites []site, n int) siteTable {
	t := siteTable{slots: make([]PlaceID, 2<<bits.Len(uint(n))), seeds: [2]uint64{rand.Uint64(), rand.Uint64()}}
	for i, s := range sites {
		*t.find(sites, s) = PlaceID(i + 1)
	}
	return t
}

// isCrowded reports whether n sites call for a larger table.
func (t *siteTable) isCrowded(n int) bool { return 2*n >= len(t.slots) }

// find returns the slot of a site, which holds 0 if the site is new.
func (t *siteTable) find(sites []site, s site) *PlaceID {
	mix := func(a, b uint64) uint64 {
		high, low := bits.Mul64(a, b)
		return high ^ low
	}
	hash := mix(mix(s.offset^t.seeds[0], (uint64(s.scope)<<32|uint64(s.index))^t.seeds[1]), goldenRatio)
	for ; ; hash++ {
		if slot := &t.slots[hash&uint64(len(t.slots)-1)]; *slot == 0 || sites[*slot-1] == s {
			return slot
		}
	}
}
