package regular

import "time"

// An Inode is how the kernel knows a file, whatever its name. Fields that the system does not tell are zero.
type Inode struct {
	Major, Minor uint32 // of its device
	Number       uint64
	Generation   uint32 // tells apart the files that had one number in turn
	Created      time.Time
}
