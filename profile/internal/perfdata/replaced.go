package perfdata

import (
	"cmp"
	"slices"
	"strings"
)

// A FileID is how the kernel tells one file from another that later has its name.
type FileID struct {
	Major, Minor uint32 // of the device
	Inode        uint64 // 0 if not recorded
	Generation   uint32 // tells apart the files that had one inode number in turn; 0 if not recorded
}

func (f FileID) differsFrom(other FileID) bool {
	reused := f.Generation != 0 && other.Generation != 0 && f.Generation != other.Generation
	return f.Major == other.Major && f.Minor == other.Minor && (f.Inode != other.Inode || reused)
}

// markReplaced finds the mappings, given oldest first, whose path led to another file later on.
func markReplaced(mappings []*Mapping) {
	last := map[string]FileID{}
	for _, m := range slices.Backward(mappings) {
		if m.File.Inode != 0 && !strings.HasSuffix(m.Path, " (deleted)") {
			last[m.Path] = cmp.Or(last[m.Path], m.File)
		}
	}
	for _, m := range mappings {
		current, ok := last[strings.TrimSuffix(m.Path, " (deleted)")]
		m.Replaced = ok && m.BuildID == "" && m.File.Inode != 0 && m.File.differsFrom(current)
	}
}
