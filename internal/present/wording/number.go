// Package wording puts heat into words: numbers, hints, lenses and hovers. It knows
// nothing of LSP or of disks, and takes every position to be a current one.
package wording

import (
	"strconv"
	"strings"
)

// A scale is the units of one quantity, each a step larger than the one before.
type scale struct {
	step  float64
	units []string
}

func scaleOf(unit string) scale {
	time := []string{"ns", "µs", "ms", "s"}
	switch unit {
	case "nanoseconds":
		return scale{1000, time}
	case "microseconds":
		return scale{1000, time[1:]}
	case "milliseconds":
		return scale{1000, time[2:]}
	case "seconds":
		return scale{1000, time[3:]}
	case "bytes":
		return scale{1024, []string{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"}}
	}
	return scale{1000, []string{"", "K", "M", "G", "T", "P", "E"}}
}

// Scale returns the units that Short chooses from, and the factor from each to the next.
// It is for a client that has too many numbers to be sent each one as text.
func Scale(unit string) (step float64, units []string) {
	s := scaleOf(unit)
	return s.step, s.units
}

// Short writes n in two or three digits: 1.2M, 34ms, 512KiB.
func Short(n uint64, unit string) string {
	if n == 0 {
		return "0"
	}
	s := scaleOf(unit)
	value, k := float64(n), 0
	for value >= 999.5 && k+1 < len(s.units) {
		value, k = value/s.step, k+1
	}
	decimals := 0
	if k > 0 && value < 9.95 {
		decimals = 1
	}
	return strconv.FormatFloat(value, 'f', decimals, 64) + s.units[k]
}

// Digits writes n in full: 1,234.
func Digits(n uint64) string {
	digits := strconv.FormatUint(n, 10)
	var b strings.Builder
	for i := range len(digits) {
		if i > 0 && (len(digits)-i)%3 == 0 {
			b.WriteByte(',')
		}
		b.WriteByte(digits[i])
	}
	return b.String()
}

// Percent writes a share from 0 to 1. It never rounds to 0% or to 100%.
func Percent(share float64) string {
	switch {
	case share == 0:
		return "0%"
	case share == 1:
		return "100%"
	case share > 0 && share < 0.0005:
		return "<0.1%"
	case share < 1 && share >= 0.9995:
		return ">99.9%"
	}
	return strconv.FormatFloat(100*share, 'f', 1, 64) + "%"
}

// AtLeast marks a text that starts with a figure as a lower bound. Nothing is above 100%, and "<0.1%" would be untrue.
func AtLeast(figure string) string {
	if figure == "" || strings.HasPrefix(figure, "100%") || strings.HasPrefix(figure, "≥") {
		return figure
	}
	if rest, ok := strings.CutPrefix(figure, "<0.1%"); ok {
		return "≥0%" + rest
	}
	return "≥" + strings.TrimPrefix(figure, ">")
}

// Plural writes n with its noun: 1 line, 1,200 lines.
func Plural[N int | uint64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Digits(uint64(n)) + " " + noun
}
