package history

import (
	"maps"
	"testing"

	"github.com/hotlens/hotlens/internal/workspace/cache"
)

func TestStringsComeBackWholeOrNotAtAll(t *testing.T) {
	want := map[string]string{"": "no key", "no value": "", "a.c\x00/src/a.c": "int main() {}\n"}
	data := encodeStrings(want)
	if got := decodeStrings(data); !maps.Equal(got, want) {
		t.Errorf("decoded %q, want %q", got, want)
	}
	for size := range data {
		if got := decodeStrings(data[:size]); len(got) > 0 {
			t.Errorf("the first %d bytes gave %q", size, got)
		}
	}
}

func TestNamesAreKeptForTheNextLoad(t *testing.T) {
	c := cache.Open(t.TempDir())
	for load, wantNew := range []bool{true, false} {
		store := Open(c, nil)
		names, keep := store.Names("app.fdata")
		if got := names.Demangle("_Z4stepj"); got != "step(unsigned int)" {
			t.Errorf("load %d: the name is %q", load, got)
		}
		if _, isNew := names.Asked(); isNew != wantNew {
			t.Errorf("load %d: the name is new = %v, want %v", load, isNew, wantNew)
		}
		keep()
		store.Commit()
	}
}
