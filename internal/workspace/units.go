package workspace

import (
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/profile"
)

// sizeOf returns how many of its finest unit a unit is, in the spellings that pprof knows.
func sizeOf(unit string) (finest string, size uint64) {
	const nanoseconds, bytes = "nanoseconds", "bytes"
	switch strings.TrimSuffix(strings.ToLower(unit), "s") {
	case "n", "nanosecond":
		return nanoseconds, 1
	case "u", "μ", "microsecond":
		return nanoseconds, 1e3
	case "m", "millisecond":
		return nanoseconds, 1e6
	case "sec", "second":
		return nanoseconds, 1e9
	case "b", "byte":
		return bytes, 1
	case "kb", "kbyte", "kilobyte":
		return bytes, 1 << 10
	case "mb", "mbyte", "megabyte":
		return bytes, 1 << 20
	case "gb", "gbyte", "gigabyte":
		return bytes, 1 << 30
	}
	if unit == "s" {
		return nanoseconds, 1e9
	}
	return unit, 1
}

// useFinestUnit converts the samples of a series, so that they can be added to those in another unit.
func useFinestUnit(s *profile.Series) {
	var size uint64
	s.Unit, size = sizeOf(s.Unit)
	s.Lost = saturate.Mul(s.Lost, size)
	for i := range s.Samples {
		s.Samples[i].Weight = saturate.Mul(s.Samples[i].Weight, size)
	}
	for i := range s.Observations {
		s.Observations[i].Weight = saturate.Mul(s.Observations[i].Weight, size)
	}
}

// unifyUnits converts the series of a metric, if they are not all in one unit.
func unifyUnits(files []*profileFile, metric string) {
	var all []*profile.Series
	for _, file := range files {
		for _, s := range file.Series {
			if s.Metric == metric {
				all = append(all, s)
			}
		}
	}
	if slices.ContainsFunc(all, func(s *profile.Series) bool { return s.Unit != all[0].Unit }) {
		for _, s := range all {
			useFinestUnit(s)
		}
	}
}
