package bolt

import "testing"

func TestWhenAnInputIsTheOutputs(t *testing.T) {
	for _, c := range []struct {
		paired, unpaired, hits, misses int
		want                           bool
	}{{20, 1, 100, 1, true}, {19, 1, 100, 0, false}, {20, 0, 99, 1, false}} {
		if got := isPair(c.paired, c.unpaired, c.hits, c.misses); got != c.want {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}
