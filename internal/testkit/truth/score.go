package truth

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Score compares a report with the truth, over all that either of them
// counts above zero: a phantom count is a miss like any other.
type Score struct {
	Total  int
	Misses []Miss
}

// A Miss is a line or function whose count is wrong.
type Miss struct {
	Name      string
	Got, Want uint64
	Unknown   bool // the report has no count for it, not even zero
}

func (m Miss) String() string {
	if m.Unknown {
		return fmt.Sprintf("%s: unknown, want %d", m.Name, m.Want)
	}
	return fmt.Sprintf("%s: got %d, want %d", m.Name, m.Got, m.Want)
}

// Share returns the part that is right, from 0 to 1. With nothing to compare it is 0.
func (s Score) Share() float64 {
	return float64(s.Total-len(s.Misses)) / float64(max(s.Total, 1))
}

func (s Score) String() string {
	return fmt.Sprintf("%d of %d (%.2f%%)", s.Total-len(s.Misses), s.Total, 100*s.Share())
}

// Details returns the misses, one on each line.
func (s Score) Details() string {
	var text strings.Builder
	for _, m := range s.Misses {
		fmt.Fprintln(&text, m)
	}
	return text.String()
}

// Within returns the score that forgives counts off by at most a fraction of the true one.
func (s Score) Within(fraction float64) Score {
	s.Misses = slices.DeleteFunc(slices.Clone(s.Misses), func(m Miss) bool {
		return float64(max(m.Got, m.Want)-min(m.Got, m.Want)) <= fraction*float64(m.Want)
	})
	return s
}

// CalledNeverRun returns what ran although the report gives it a count of zero.
func (s Score) CalledNeverRun() []Miss {
	return slices.DeleteFunc(slices.Clone(s.Misses), func(m Miss) bool { return m.Unknown || m.Got > 0 })
}

func (s *Score) add(m Miss) {
	if m.Got > 0 || m.Want > 0 {
		s.Total++
	}
	if m.Got != m.Want {
		s.Misses = append(s.Misses, m)
	}
}

// ScoreLines compares the counts of lines. Derived counts are left out, as
// their lines have no instruction for the truth to count.
func (c *Counts) ScoreLines(r *Report) Score {
	got := map[Line]uint64{}
	for _, l := range r.Lines {
		if !l.Derived {
			got[Line{l.Path, l.Line}] += l.Count
		}
	}
	either := maps.Clone(got)
	maps.Copy(either, c.Lines)
	var s Score
	for _, line := range slices.SortedFunc(maps.Keys(either), compareLines) {
		count, known := got[line]
		s.add(Miss{Name: line.String(), Got: count, Want: c.Lines[line], Unknown: !known})
	}
	return s
}

// ScoreEntries compares how often functions were entered. Namesakes are paired
// by rank. It is over the symbols that the report lists, since the truth has
// several for one function (aliases, gcc's cold parts) and some with no source.
func (c *Counts) ScoreEntries(r *Report) Score {
	got, want := map[string][]uint64{}, map[string][]uint64{}
	for _, f := range r.Functions {
		got[f.Symbol] = append(got[f.Symbol], f.Entries)
	}
	for _, f := range c.Functions {
		want[f.Symbol] = append(want[f.Symbol], f.Entries)
	}
	var s Score
	for _, symbol := range slices.Sorted(maps.Keys(got)) {
		n := max(len(got[symbol]), len(want[symbol]))
		reported, counted := ranked(got[symbol], n), ranked(want[symbol], n)
		for i := range n {
			s.add(Miss{Name: symbol, Got: reported[i], Want: counted[i]})
		}
	}
	return s
}

// ranked returns the counts, filled up to n with zeros, in ascending order.
func ranked(counts []uint64, n int) []uint64 {
	all := make([]uint64, n)
	copy(all, counts)
	slices.Sort(all)
	return all
}
