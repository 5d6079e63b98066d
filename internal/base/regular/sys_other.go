//go:build !linux && !darwin

package regular

import "io/fs"

const nonblocking = 0

func inodeOf(fs.FileInfo) (inode uint64, changed int64) { return 0, 0 }
