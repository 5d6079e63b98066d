package cli

import (
	"runtime/debug"

	"golang.org/x/sys/unix"
)

// preferHugePages asks for the first bytes of the heap in huge pages, which many systems give only on request.
// That spares a page fault for every 4 KiB. The advice outlasts the block, whose untouched room the heap then grows into.
func preferHugePages(size int) {
	_ = unix.Madvise(make([]byte, size), unix.MADV_HUGEPAGE)
	debug.FreeOSMemory()
}
