package order

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"testing"
)

// randomKeys returns keys that differ in a random set of bits, so that some repeat and some lie far apart.
func randomKeys(random *rand.Rand) []uint64 {
	mask := random.Uint64() >> random.IntN(65) << random.IntN(64)
	keys := make([]uint64, random.IntN(1<<random.IntN(9)))
	for i := range keys {
		keys[i] = random.Uint64() & mask
	}
	return keys
}

func TestByKeyIsAStableSort(t *testing.T) {
	type item struct {
		key         uint64
		rank, place int
	}
	random := rand.New(rand.NewPCG(1, 1))
	byRank := func(a, b item) int { return cmp.Compare(a.rank, b.rank) }
	for range 500 {
		var items []item
		for i, key := range randomKeys(random) {
			items = append(items, item{key, random.IntN(3), i})
		}
		for _, tie := range []func(a, b item) int{nil, byRank} {
			want := slices.SortedStableFunc(slices.Values(items), func(a, b item) int {
				if a.key == b.key && tie != nil {
					return tie(a, b)
				}
				return cmp.Compare(a.key, b.key)
			})
			if got := ByKey(items, func(it *item) uint64 { return it.key }, tie); !slices.Equal(got, want) {
				t.Fatalf("ByKey(%v) = %v, want %v", items, got, want)
			}
		}
	}
}

func TestFloorAgreesWithABinarySearch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		keys := randomKeys(random)
		slices.Sort(keys)
		index := NewIndex(keys)
		for _, near := range slices.Concat(keys, []uint64{0, math.MaxUint64, random.Uint64()}) {
			for _, key := range []uint64{near - 1, near, near + 1} {
				want := sort.Search(len(keys), func(i int) bool { return keys[i] > key }) - 1
				if got := index.Floor(key); got != want {
					t.Fatalf("Floor(%d) in %v = %d, want %d", key, keys, got, want)
				}
			}
		}
	}
}
