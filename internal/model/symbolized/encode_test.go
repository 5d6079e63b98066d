package symbolized

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/model/heat"
)

func sampleTally() *Tally {
	return &Tally{
		Metric: heat.Metric{Name: "executions", Basis: heat.Counted},
		Bodies: []*Body{
			{
				Module: NoModule, Symbol: indexer.Symbol{Name: "f", Address: 0x1000}, Entries: 3, Mark: Mark{9, 1, 2},
				Sites: []Site{{math.MaxUint64, 0, false, true}, {0, 300, true, false}},
				Jumps: []Jump{{1, []Way{{Ref{2, 0}, 500, true}, {Ref{1, 1}, 0, false}}, 7}},
			},
			{Sites: []Site{{Count: 1}}},
			{Stale: true},
		},
		Calls:    []Call{{Ref{1, 1}, Ref{2, 0}, 4}},
		Stacks:   []Stack{{[]Ref{{2, 0}, {}, {1, 1}}, 5}},
		Accesses: []Access{{Ref{1, 0}, "table", 6}},
		Unplaced: map[heat.Reason]uint64{heat.Kernel: 8},
		Profiles: []Profile{{Path: "a", Places: []Ref{{}, {1, 1}}, Lines: []int32{1, 2}}, {Path: "b"}},
	}
}

func TestStoredTallyComesBack(t *testing.T) {
	original := sampleTally()
	data, err := original.AppendBinary(nil)
	if err != nil {
		t.Fatal(err)
	}
	var got Tally
	if err := got.UnmarshalBinary(data); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]*Tally{sampleTally(), sampleTally()}, []*Tally{original, &got}); diff != "" {
		t.Errorf("the original and the copy (-want +got):\n%s", diff)
	}
	for size := range data {
		if new(Tally).UnmarshalBinary(data[:size]) == nil {
			t.Errorf("the first %d of %d bytes gave no error", size, len(data))
		}
	}
}

func FuzzUnmarshalBinary(f *testing.F) {
	data, _ := sampleTally().AppendBinary(nil)
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		var got Tally
		if got.UnmarshalBinary(data) != nil {
			return
		}
		if _, err := got.AppendBinary(nil); err != nil {
			t.Errorf("what was read cannot be written: %v", err)
		}
	})
}
