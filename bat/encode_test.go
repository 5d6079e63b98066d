package bat

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func noteOf(payload []byte) []byte {
	note := binary.LittleEndian.AppendUint32([]byte{5, 0, 0, 0}, uint32(len(payload)))
	note = append(append(note, "\x01\x00\x00\x00BOLT\x00\x00\x00\x00"...), payload...)
	return append(note, make([]byte, -len(note)&3)...)
}

func appendSLEB(b []byte, n int64) []byte {
	for ; n < -64 || n > 63; n >>= 7 {
		b = append(b, byte(n)|0x80)
	}
	return append(b, byte(n)&0x7f)
}

// A deltaEncoder writes the two layouts that no producer is at hand for.
type deltaEncoder struct {
	layout  Layout
	ownRank bool // store a split fragment's own rank in place of its parent's

	out             []byte
	address, parent uint64
}

func (e deltaEncoder) encode(fragments []*Fragment) []byte {
	mains := slices.DeleteFunc(slices.Clone(fragments), func(f *Fragment) bool { return f.Kind != Main })
	split := slices.DeleteFunc(slices.Clone(fragments), func(f *Fragment) bool { return f.Kind == Main })
	for _, table := range [][]*Fragment{mains, split} {
		e.out = binary.AppendUvarint(e.out, uint64(len(table)))
		for rank, f := range table {
			e.step(&e.address, uint64(f.Address))
			if f.Kind != Main {
				if !e.ownRank {
					rank = slices.Index(mains, f.Parent)
				}
				e.step(&e.parent, uint64(rank))
			}
			e.entries(f)
		}
	}
	return noteOf(e.out)
}

func (e *deltaEncoder) step(running *uint64, to uint64) {
	e.out, *running = binary.AppendUvarint(e.out, to-*running), to
}

func (e *deltaEncoder) entries(f *Fragment) {
	e.out = binary.AppendUvarint(e.out, uint64(len(f.Entries)))
	equal := 0
	if e.layout == Delta && f.Kind == Main {
		for equal < len(f.Entries) && f.Entries[equal].Input == f.Entries[equal].Output {
			equal++
		}
		flags := make([]byte, (equal+7)/8)
		for i, entry := range f.Entries[:equal] {
			if entry.Branch {
				flags[i/8] |= 1 << (i % 8)
			}
		}
		e.out = append(binary.AppendUvarint(e.out, uint64(equal)), flags...)
	}
	var previous int64
	for i, entry := range f.Entries {
		e.step(&e.address, uint64(f.Address)+uint64(entry.Output))
		value := int64(entry.Input) * 2
		if entry.Branch {
			value++
		}
		if i >= equal {
			e.out = appendSLEB(e.out, value-previous)
		}
		previous = value
	}
}

func TestDeltaLayoutsRoundTrip(t *testing.T) {
	notStored := cmp.Options{
		cmpopts.IgnoreFields(Fragment{}, "Parent", "SecondaryEntries", "Hash", "Blocks", "function"),
		cmpopts.IgnoreFields(Entry{}, "BlockIndex", "BlockHash"),
	}
	eachFixture(t, ".note", func(t *testing.T, f fixture) {
		want := f.table(t)
		encoders := []deltaEncoder{{layout: Delta}, {layout: EarlyDelta}}
		// Names alone cannot pair namesakes of which only one has a certain fragment.
		if !strings.HasSuffix(string(f), "-shattered") && !strings.HasSuffix(string(f), "-warm") {
			encoders = append(encoders, deltaEncoder{layout: Delta, ownRank: true}, deltaEncoder{layout: EarlyDelta, ownRank: true})
		}
		for _, e := range encoders {
			got, err := Decode(e.encode(want.Fragments), f.symbols(t))
			if err != nil {
				t.Fatalf("%+v: %v", e, err)
			}
			if diff := cmp.Diff(&Table{e.layout, want.Fragments}, got, notStored); diff != "" {
				t.Fatalf("%+v: %s", e, diff)
			}
			for i, fragment := range got.Fragments {
				if got, want := fragment.Parent.Address, want.Fragments[i].Parent.Address; got != want {
					t.Errorf("%+v: %s belongs to %#x, want %#x", e, fragment.Name, got, want)
				}
			}
		}
	})
}

func TestNamesakesAreNotGuessedAt(t *testing.T) {
	entries := []Entry{{}}
	note := deltaEncoder{layout: Delta, ownRank: true}.encode([]*Fragment{
		{Address: 0x100, Entries: entries}, {Address: 0x200, Entries: entries}, {Address: 0x300, Entries: entries},
		{Address: 0x400, Entries: entries, Kind: Cold},
	})
	_, err := Decode(note, []Symbol{{"main", 0x100, 8}, {"f", 0x200, 8}, {"f", 0x300, 8}, {"f.cold.0", 0x400, 8}})
	if err == nil || !strings.Contains(err.Error(), "f.cold.0") {
		t.Errorf("got %v, want an error that names the fragment", err)
	}
}

func TestInput(t *testing.T) {
	// The input has blocks at 0, 10, 20, 30 and 40. The one at 20 became empty, and the one at 30 cold.
	main := &Fragment{Address: 0x100, Entries: []Entry{
		{Output: 2, Input: 0}, {Output: 6, Input: 5, Branch: true}, {Output: 16, Input: 20}, {Output: 16, Input: 10}, {Output: 30, Input: 40},
	}}
	cold := &Fragment{Address: 0x200, Kind: Cold, Parent: main, Entries: []Entry{{Output: 4, Input: 30}}}
	table, err := Decode(deltaEncoder{layout: Delta}.encode([]*Fragment{main, cold}), []Symbol{{"f", 0x100, 40}, {"f.cold.0", 0x200, 20}})
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		name    string
		address Address
		want    uint32
	}{
		{"before the first entry", 0x101, 0},
		{"within a block", 0x100 + 5, 3},
		{"after a call", 0x100 + 8, 7},
		{"a jump added to a block", 0x100 + 14, 9},
		{"where an empty block also starts", 0x100 + 16, 10},
		{"up against an empty block", 0x100 + 29, 19},
		{"in the last block", 0x100 + 39, 49},
		{"before a cold fragment's first entry", 0x200, 30},
		{"up against a block of another fragment", 0x200 + 19, 39},
	} {
		if got := table.Fragment(test.address).Input(test.address); got != test.want {
			t.Errorf("%s: got %d, want %d", test.name, got, test.want)
		}
	}
}

func TestSizesThatSymbolsLack(t *testing.T) {
	entries := []Entry{{}, {Output: 6, Input: 6}}
	note := deltaEncoder{layout: Delta}.encode([]*Fragment{
		{Address: 0x100, Entries: entries}, {Address: 0x200, Entries: entries}, {Address: 0x300, Entries: entries},
		{Address: 0x380}, {Address: 0x400, Entries: entries},
	})
	table, err := Decode(note, []Symbol{{"unsized", 0x100, 0}, {"next", 0x120, 4}, {"label", 0x200, 0}, {"sized", 0x200, 9}})
	if err != nil {
		t.Fatal(err)
	}
	var got []Symbol
	for _, f := range table.Fragments {
		got = append(got, Symbol{f.Name, f.Address, f.Size})
	}
	if want := []Symbol{{"unsized", 0x100, 0x20}, {"sized", 0x200, 9}, {"", 0x300, 0x80}, {"", 0x400, 7}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBranchBeforeItsFragmentIsDropped(t *testing.T) {
	entries := []Entry{{Output: 0, Input: 0}, {Output: 8, Input: 20}, {Output: 0xffffb982, Input: 30, Branch: true}}
	note := deltaEncoder{layout: Delta}.encode([]*Fragment{{Address: 0x1000, Entries: entries}})
	table, err := Decode(note, []Symbol{{Name: "f", Address: 0x1000, Size: 16}})
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(entries[:2], table.Fragments[0].Entries); diff != "" {
		t.Error(diff)
	}
}
