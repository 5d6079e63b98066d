package profile

import (
	"slices"
	"strings"
	"time"

	"github.com/hotlens/hotlens/profile/internal/perfdata"
)

// A MappedFile is what a recording says of a file that a process had in memory.
type MappedFile struct {
	Major, Minor uint32        // of its device
	Inode        uint64        // 0 if not recorded
	Generation   uint32        // of the inode; 0 if not recorded
	InUse        time.Duration // from when it was first mapped to the last sample; 0 if unknown

	// Gone means that the module's path no longer led to it when the recording ended. If another file
	// was mapped from that path later, this one is a module of its own, whose path ends in " (replaced)".
	Gone bool
	// OwnBuildID means that the module's build ID was read from this very file. Otherwise perf
	// read it when the recording ended, from whichever file had the path by then.
	OwnBuildID bool
}

func moduleOf(m *perfdata.Mapping) Module {
	if m.Replaced {
		return Module{Path: strings.TrimSuffix(m.Path, " (deleted)") + " (replaced)"}
	}
	return Module{m.Path, m.BuildID}
}

// mappedFile notes the file behind a mapping, once.
func (b *builder) mappedFile(m *perfdata.Mapping) {
	module := mappedPlace(moduleOf(m), 0).Module
	file := MappedFile{
		Major: m.File.Major, Minor: m.File.Minor, Inode: m.File.Inode, Generation: m.File.Generation, InUse: m.InUse,
		Gone: m.Replaced || strings.HasSuffix(m.Path, " (deleted)"), OwnBuildID: m.BuildID != "" && !m.BuildIDByPath,
	}
	const enough = 64 // for a program that is rebuilt and run in a loop
	known := b.files[module]
	if (file.Inode != 0 || file.Gone) && len(known) < enough && !slices.ContainsFunc(known, func(f MappedFile) bool {
		return f.Inode == file.Inode && f.Generation == file.Generation
	}) {
		b.files[module] = append(known, file)
	}
}
