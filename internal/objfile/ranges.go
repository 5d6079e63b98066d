package objfile

import (
	"cmp"
	"slices"
	"sort"
)

// A Range is the addresses from Start up to End.
type Range struct{ Start, End uint64 }

// Ranges are ranges in order of their starts.
type Ranges []Range

// Find returns the range that holds an address.
func (rs Ranges) Find(address uint64) (Range, bool) {
	i := sort.Search(len(rs), func(i int) bool { return rs[i].Start > address })
	if i == 0 || address >= rs[i-1].End {
		return Range{}, false
	}
	return rs[i-1], true
}

// CodeRanges returns the addresses of the sections of code.
func (h *Header) CodeRanges() Ranges {
	var code Ranges
	for _, s := range h.Sections {
		if s.Kind == Code {
			code = append(code, Range{s.Address, s.Address + s.Size})
		}
	}
	slices.SortFunc(code, func(a, b Range) int { return cmp.Compare(a.Start, b.Start) })
	return code
}

// AddressOf returns the address of the code at an offset in the file.
func (h *Header) AddressOf(offset uint64) (address uint64, ok bool) {
	for _, s := range h.CodeSegments {
		if offset-s.Offset < s.Size {
			return s.Address + offset - s.Offset, true
		}
	}
	return 0, false
}

// Contains reports whether a range holds the address.
func (rs Ranges) Contains(address uint64) bool {
	_, ok := rs.Find(address)
	return ok
}
