package history

import (
	"bytes"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// realAnswers returns the locations of all the code of a fixture.
func realAnswers(t testing.TB) (a answers) {
	t.Helper()
	b, err := indexer.Open(filepath.Join("..", "..", "..", "testdata", "sieve", "original", "app"), indexer.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer b.Close()
	code := b.Info().Segments[0]
	for offset := range code.Size {
		a.addresses = append(a.addresses, code.Address+indexer.Address(offset))
	}
	located, err := b.Locate(t.Context(), a.addresses, nil)
	if err != nil {
		t.Fatal(err)
	}
	a.locations = located.Of
	return a
}

func TestCutAnswersAreNoAnswers(t *testing.T) {
	want := realAnswers(t)
	data := want.encode()
	if got := decodeAnswers(data); !reflect.DeepEqual(got, want) {
		t.Error("the answers changed on the way")
	}
	for size := range data {
		if got := decodeAnswers(data[:size]); len(got.addresses) > 0 {
			t.Fatalf("%d of %d bytes give %d answers", size, len(data), len(got.addresses))
		}
	}
}

func TestEndlessNestingIsRefused(t *testing.T) {
	// Without a limit this takes more stack than Go allows, which nothing recovers from.
	data := append([]byte{1, newScope}, bytes.Repeat([]byte{fresh}, 16<<20)...)
	if got := decodeAnswers(data); len(got.addresses) > 0 {
		t.Errorf("got %d answers", len(got.addresses))
	}
}

func FuzzEntries(f *testing.F) {
	seed := realAnswers(f)
	f.Add(seed.encode())
	f.Add(encodeStrings(map[string]string{"a.c": "int main;\n", "": ""}))
	f.Add([]byte{0, 1, newScope, fresh, none, none, 0, 0, 0, none, 0}) // a scope without a function
	store := Open(nil, nil)
	body := &symbolized.SymbolCounts{Sites: make([]symbolized.Site, len(seed.locations)), Locations: seed.locations}
	store.Remember("", "record", &symbolized.Profile{Symbols: []*symbolized.SymbolCounts{body}}, nil)
	f.Add(store.get(profileKind, ""))

	f.Fuzz(func(t *testing.T, data []byte) {
		a := decodeAnswers(data)
		if again := decodeAnswers(a.encode()); !slices.Equal(again.addresses, a.addresses) || !reflect.DeepEqual(again.locations, a.locations) && len(a.locations) > 0 {
			t.Error("answers change when they are stored again")
		}
		if m := decodeStrings(data); !maps.Equal(decodeStrings(encodeStrings(m)), m) {
			t.Error("strings change when they are stored again")
		}
		if kept := Open(nil, Memory{{profileKind, ""}: data}).Profile(""); kept != nil {
			for _, b := range kept.Symbols {
				if len(b.Locations) != len(b.Sites) {
					t.Errorf("%d locations for %d sites", len(b.Locations), len(b.Sites))
				}
			}
		}
	})
}
