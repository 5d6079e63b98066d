package regular

import (
	"io/fs"
	"syscall"
)

const nonblocking = syscall.O_NONBLOCK

func inodeOf(info fs.FileInfo) (inode uint64, changed int64) {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return stat.Ino, stat.Ctim.Nano()
	}
	return 0, 0
}
