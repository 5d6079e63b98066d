package watch

import (
	"slices"
	"testing"
	"time"
)

func TestDebounce(t *testing.T) {
	// A writer writes to its file at an interval; times are in milliseconds.
	type writer struct {
		path            string
		from, to, every int
	}
	for name, test := range map[string]struct {
		writers []writer
		want    []int
	}{
		"one write":            {[]writer{{"a", 0, 0, 1}}, []int{150}},
		"linker":               {[]writer{{"a", 0, 4000, 100}}, []int{4500}},
		"linker that pauses":   {[]writer{{"a", 0, 1000, 100}, {"a", 1400, 3000, 400}}, []int{3500}},
		"profile while linked": {[]writer{{"a", 0, 2000, 100}, {"b", 500, 500, 1}}, []int{2500}},
		"endless":              {[]writer{{"a", 0, 99000, 100}}, []int{5000, 10100, 15200}},
		"beside an endless":    {[]writer{{"a", 0, 99000, 100}, {"b", 7000, 7000, 1}}, []int{5000, 7150, 12200}},
	} {
		d := debouncer{timing: usualTiming(), bursts: map[string]*burst{}}
		var got []int
		for ms := range 16000 {
			now := time.UnixMilli(int64(ms))
			for _, w := range test.writers {
				if ms >= w.from && ms <= w.to && (ms-w.from)%w.every == 0 {
					d.note(w.path, now)
				}
			}
			if d.isDue(now) {
				d.clear(now)
				got = append(got, ms)
			}
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: reports at %v, want %v", name, got, test.want)
		}
	}
}
