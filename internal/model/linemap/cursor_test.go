package linemap

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestCursorReadsTheLinesThatWereWritten(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		lines := make([]string, 1+random.IntN(500))
		for i := range lines {
			lines[i] = strings.Repeat(string(rune('a'+i%26)), random.IntN(1<<random.IntN(11)))
		}
		mark, end := []string{"", "\uFEFF"}[random.IntN(2)], []string{"\n", "\r\n", "\r"}[random.IntN(3)]
		cursor := New(mark + strings.Join(lines, end)).Cursor()
		for n := 0; n < len(lines)+100; n += random.IntN(1<<random.IntN(8)+2) - 1 {
			want := ""
			if n >= 1 && n <= len(lines) {
				want = lines[n-1]
			}
			if got := cursor.Line(n); got != want {
				t.Fatalf("line %d of %d, ended by %q, is %q; want %q", n, len(lines), end, got, want)
			}
		}
	}
}
