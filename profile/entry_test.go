package profile_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hotlens/hotlens/profile"
)

func spellEntry(text string, e profile.Entry) string {
	return fmt.Sprintf("%q %s %s %d", text[e.Start:e.End], e.Name, spellPlace(e.Place), e.Count)
}

const chainsText = "PERF_RECORD_MMAP 7/7: [0x55550000(0x1000) @ 0]: x /app\n" +
	"app 7 1.000001: 5 cycles:\n\t 10 f+0x1 (/app)\n\t 20 g+0x2 (/app)\n 0x55550040/0x55550030/P/-/-/0/\n" +
	"app 7 1.000002: 6 cycles:\n\t 11 f+0x2 (/app)\n"

func TestEntryAt(t *testing.T) {
	for _, test := range []struct{ text, cursor, want string }{
		{"\uFEFF1 a\\ b 1 1 g 2 0 7\r\n", "\uFEFF", `"1 a\\ b 1" a b a b+1 7`},
		{"1 f 1 1 g 2 0 7\n", "g 2", `"1 g 2" g g+2 7`},
		{"no_lbr\n1 f 1 7\n", "7", `"1 f 1" f f+1 7`},
		{"no_lbr\n1 f 1 7\n", "lbr", ""},
		{"T 400 410 420 3\n", "410", `"410" 410 @410 3`},
		{"T 400 410 -1 3\n", "-1", ""},
		{chainsText, "g+", `"20 g+0x2 (/app)" g /app#1f 5`},
		{chainsText, "\t 20", `"20 g+0x2 (/app)" g /app#1f 5`},
		{chainsText, "1.000002", `"11 f+0x2 (/app)" f /app#11 6`},
		{chainsText, "0030", `"0x55550030" 0x55550030 /app#30 1`},
		{chainsText, "MMAP", ""},
		{"int main() {}\n", "main", ""},
	} {
		got := ""
		if e, ok := profile.EntryAt(test.text, strings.Index(test.text, test.cursor)); ok {
			got = spellEntry(test.text, e)
		}
		if got != test.want {
			t.Errorf("at %q of %q: got %s, want %s", test.cursor, test.text, got, test.want)
		}
	}
}

func TestOutline(t *testing.T) {
	for text, want := range map[string][]string{
		"1 f 1 1 g 0 0 7\n0 [unknown] 0 1 f 0 0 1\n1 g 4 1 g 8 0 2\n1 f 5 1 f 9 0 3\n": {`"1 f 1" f f+1 10`, `"1 g 4" g g+4 2`},
		chainsText:      {`"10 f+0x1 (/app)" f /app#10 11`},
		"F 400 410 1\n": nil,
	} {
		var got []string
		for _, e := range profile.Outline(text) {
			got = append(got, spellEntry(text, e))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("outline of %q (-want +got):\n%s", text, diff)
		}
	}
}

func TestEntriesAreAmongThePlaces(t *testing.T) {
	for name := range textFixtures() {
		text := fixture(t, name)
		places, entries := read(t, text).Places, profile.Outline(text)
		for offset := 0; offset < len(text); offset += 41 {
			if e, ok := profile.EntryAt(text, offset); ok {
				entries = append(entries, e)
			}
		}
		if len(entries) == 0 {
			t.Errorf("%s has no entries", name)
		}
		for _, e := range entries {
			if !slices.Contains(places, e.Place) {
				t.Errorf("%s: Read did not return %s", name, spellEntry(text, e))
			}
		}
	}
}
