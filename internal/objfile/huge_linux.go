package objfile

import "golang.org/x/sys/unix"

// preferHugePages spares a page fault for every 4 KiB that is inflated.
func preferHugePages(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }
