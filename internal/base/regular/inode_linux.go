package regular

import (
	"time"

	"golang.org/x/sys/unix"
)

// InodeOf returns the inode of the file or folder at path, following symbolic links.
func InodeOf(path string) Inode {
	var stat unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, path, 0, unix.STATX_INO|unix.STATX_BTIME, &stat) != nil {
		return Inode{}
	}
	inode := Inode{Major: stat.Dev_major, Minor: stat.Dev_minor, Number: stat.Ino}
	if stat.Mask&unix.STATX_BTIME != 0 {
		inode.Created = time.Unix(stat.Btime.Sec, int64(stat.Btime.Nsec))
	}
	if file, err := Open(path); err == nil {
		defer file.Close()
		const getVersion = unix.FS_IOC_GETFLAGS&^0xff00 | 'v'<<8 // FS_IOC_GETVERSION, which x/sys lacks
		generation, _ := unix.IoctlGetInt(int(file.Fd()), getVersion)
		inode.Generation = uint32(generation)
	}
	return inode
}
