//go:build unix

package objfile

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

func mapFile(f *os.File, size int) ([]byte, error) {
	return unix.Mmap(int(f.Fd()), 0, size, unix.PROT_READ, unix.MAP_SHARED)
}

func unmap(image []byte) error { return unix.Munmap(image) }

func mapMemory(size int) ([]byte, error) {
	memory, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err == nil {
		preferHugePages(memory)
	}
	return memory, err
}

// minRelease is the size below which a system call costs more than the memory is worth.
const minRelease = 64 << 10

func release(image, part []byte) {
	start := uintptr(unsafe.Pointer(unsafe.SliceData(part))) - uintptr(unsafe.Pointer(unsafe.SliceData(image)))
	if len(part) < minRelease || start >= uintptr(len(image)) {
		return
	}
	page := start &^ uintptr(os.Getpagesize()-1)
	_ = unix.Madvise(image[page:int(start)+len(part)], unix.MADV_DONTNEED) // only advice
}
