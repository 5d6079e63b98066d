package regular

import (
	"os"
	"time"
)

// A Stamp tells versions of a file apart without reading it. Stamps are
// comparable; that of an absent file is the zero value.
type Stamp struct {
	Size     int64
	Modified int64 // nanoseconds since 1970
	Changed  int64 // the same for the inode, which no tool can set back; 0 where unknown
	Inode    uint64
}

// StampOf returns the stamp of the file at path, following symbolic links.
func StampOf(path string) Stamp {
	info, err := os.Stat(path)
	if err != nil {
		return Stamp{}
	}
	stamp := Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano()}
	stamp.Inode, stamp.Changed = inodeOf(info)
	return stamp
}

// Time returns when the file was last modified.
func (s Stamp) Time() time.Time { return time.Unix(0, s.Modified) }
