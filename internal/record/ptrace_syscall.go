//go:build linux && (amd64 || arm64)

package record

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// Stopping a thread wakes it from a system call, as a signal would. So does a signal that it
// ignores, which the kernel does not drop while it is traced. The kernel restarts most calls
// by itself. This file deals with the two kinds that it does not: calls that fail with EINTR,
// such as epoll_wait, and transfers that return a short count, such as a large write to a pipe.

// A systemCall points into the registers of a thread.
type systemCall struct {
	number    int64
	arguments [3]*uint64
	result    *uint64
}

// restart has the kernel make the call again, unless a signal handler runs first. Then it fails with EINTR, as it would alone.
func (c systemCall) restart() {
	const errRestartNoHandler = 514 // ERESTARTNOHAND
	*c.result = 1<<64 - errRestartNoHandler
}

// transfer returns the buffer and size of a call that moves all of its bytes unless a signal comes.
func (c systemCall) transfer(tid int) (buffer, size *uint64, ok bool) {
	switch c.number {
	case unix.SYS_GETRANDOM:
		return c.arguments[0], c.arguments[1], true
	case unix.SYS_WRITE, unix.SYS_SENDTO:
		return c.arguments[1], c.arguments[2], true
	case unix.SYS_READ:
		return c.arguments[1], c.arguments[2], *c.result < *c.arguments[2] && isMemoryDevice(tid, *c.arguments[0])
	}
	return nil, nil, false
}

// isMemoryDevice reports whether a descriptor is /dev/zero, /dev/urandom or the like.
func isMemoryDevice(tid int, fd uint64) bool {
	const memoryMajor = 1
	var stat unix.Stat_t
	return unix.Stat(fmt.Sprintf("/proc/%d/fd/%d", tid, fd), &stat) == nil && stat.Mode&unix.S_IFMT == unix.S_IFCHR && unix.Major(stat.Rdev) == memoryMajor
}

// A continuation is the rest of a transfer, which a thread is making as a second call.
type continuation struct {
	short   registers // as the first call left them
	entered bool
}

// repairCall makes up for what a stop did to the thread's system call. handled says that a signal handler is about to run.
func (t *tracee) repairCall(r registers, handled bool) {
	short := r
	call, ok := r.systemCall()
	if !ok || handled {
		return
	}
	if result := int64(*call.result); result == -int64(unix.EINTR) && call.number != unix.SYS_CLOSE { // the descriptor is gone all the same
		call.restart()
		t.setRegisters(&r)
	} else if buffer, size, ok := call.transfer(t.tid); ok && result > 0 && uint64(result) < *size {
		*buffer, *size = *buffer+uint64(result), *size-uint64(result)
		call.restart()
		t.setRegisters(&r)
		t.continuation = &continuation{short: short}
	}
}

// endContinuation makes the two calls look like one. returned says that the second has been made.
func (t *tracee) endContinuation(returned bool) {
	whole := t.continuation.short
	t.continuation = nil
	if now, ok := t.registers(); ok && returned {
		first, _ := whole.systemCall()
		if second, ok := now.systemCall(); ok && int64(*second.result) > 0 {
			*first.result += *second.result
		}
	}
	t.setRegisters(&whole)
}
