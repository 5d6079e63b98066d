package heat

import "testing"

func TestStraySamplesMeritNoRemarks(t *testing.T) {
	for _, c := range []struct {
		weight, total, samples uint64
		want                   bool
	}{
		{weight: 10, total: 1000, samples: 100},
		{weight: 40, total: 1000, samples: 100, want: true},
		{weight: 4, total: 1000, samples: 100_000},
		{weight: 5, total: 1000, samples: 100_000, want: true},
		{weight: 5, total: 1000, want: true}, // exact counts
	} {
		h := Heat{Total: c.total, Samples: c.samples}
		if got := h.MeritsRemarks(c.weight); got != c.want {
			t.Errorf("%d of %d, in %d samples: %v", c.weight, c.total, c.samples, got)
		}
	}
}
