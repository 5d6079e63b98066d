package regular

import (
	"errors"

	"golang.org/x/sys/unix"
)

// HasWriter reports whether some process is known to have a file open for writing.
// Linux tells only for the user's own files, by refusing a read lease.
func HasWriter(path string) bool {
	f, err := Open(path)
	if err != nil {
		return false
	}
	defer f.Close() // which gives up the lease
	_, err = unix.FcntlInt(f.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	if !errors.Is(err, unix.EAGAIN) {
		return false
	}
	// Network file systems refuse in the same way whenever the server has not delegated the file.
	var fs unix.Statfs_t
	if unix.Fstatfs(int(f.Fd()), &fs) != nil {
		return false
	}
	switch uint32(fs.Type) {
	case unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC:
		return false
	}
	return true
}
