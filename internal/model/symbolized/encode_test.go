package symbolized

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/indexer"
)

func sampleProfile() *Profile {
	return &Profile{
		Metric: Metric{Name: "executions", Basis: Counted},
		Symbols: []*SymbolCounts{
			{
				Module: NoModule, Symbol: indexer.Symbol{Name: "f", Address: 0x1000}, Entries: 3, Identity: FunctionIdentity{9, 1, 2},
				Sites: []Site{{math.MaxUint64, 0, false, true, true, false}, {0, 300, true, false, true, true}},
				Jumps: []Jump{{1, []Edge{{Ref{2, 0}, 500, true}, {Ref{1, 1}, 0, false}}, 7}},
			},
			{Sites: []Site{{Count: 1}}},
			{Stale: true},
		},
		Calls:        []Call{{Ref{1, 1}, Ref{2, 0}, 4}},
		Stacks:       []Stack{{[]Ref{{2, 0}, {}, {1, 1}}, 5, EndIncomplete}},
		Samples:      []Sample{{0, 1, 2, 3, 5}},
		Labels:       []Labels{{}, {1, []Label{{"thread", "worker"}}}},
		Unresolved:   []Unresolved{{"libc.so.6", "", 0x40, BinaryMissing}},
		Accesses:     []Access{{Ref{1, 0}, "table", 6}},
		Unattributed: map[Reason]uint64{Kernel: 8},
		Inputs:       []Input{{Path: "a", Places: []Ref{{}, {1, 1}}, Lines: []int32{1, 2}}, {Path: "b"}},
	}
}

func TestStoredProfileComesBack(t *testing.T) {
	original := sampleProfile()
	data, err := original.AppendBinary(nil)
	if err != nil {
		t.Fatal(err)
	}
	var got Profile
	if err := got.UnmarshalBinary(data); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]*Profile{sampleProfile(), sampleProfile()}, []*Profile{original, &got}); diff != "" {
		t.Errorf("the original and the copy (-want +got):\n%s", diff)
	}
	for size := range data {
		if new(Profile).UnmarshalBinary(data[:size]) == nil {
			t.Errorf("the first %d of %d bytes gave no error", size, len(data))
		}
	}
}

func FuzzUnmarshalBinary(f *testing.F) {
	data, _ := sampleProfile().AppendBinary(nil)
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		var got Profile
		if got.UnmarshalBinary(data) != nil {
			return
		}
		if _, err := got.AppendBinary(nil); err != nil {
			t.Errorf("what was read cannot be written: %v", err)
		}
	})
}
