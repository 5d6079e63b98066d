//go:build !linux

package regular

// InodeOf returns the zero Inode: only Linux's recordings name inodes.
func InodeOf(string) Inode { return Inode{} }
