package fit

import (
	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/profile"
)

// MappingsFit reports whether the code that the profile saw in memory had the
// size of a binary's segments. Two BOLT outputs of one input differ in that, but not in build ID.
func MappingsFit(mappings []profile.Mapping, segments []indexer.Segment) bool {
	for _, segment := range segments {
		var seen, fits bool
		for _, page := range []uint64{4 << 10, 16 << 10, 64 << 10} {
			start, end := uint64(segment.Offset)&^(page-1), (uint64(segment.Offset)+segment.Size+page-1)&^(page-1)
			for _, m := range mappings {
				seen = seen || page == 4<<10 && m.Offset == start
				fits = fits || m.Offset >= start && m.Offset+m.Size == end
			}
		}
		if seen && !fits {
			return false
		}
	}
	return true
}
