//go:build linux && (amd64 || arm64)

package record

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/hotlens/hotlens/internal/attribute/unwind"
)

const (
	// A ring is as large as the limit on locked memory allows, within these bounds.
	maxRingSize, minRingSize = 8 << 20, 128 << 10
	// usualRingSize is what the kernel grants each user on every processor, whatever that limit.
	usualRingSize = 512 << 10
	// maxRingsSize bounds all rings together, on a machine with many processors.
	maxRingsSize = 64 << 20

	// A sample copies as much of the stack as leaves room for samplesPerRing of them, within these bounds.
	maxStackSize, minStackSize = 63 << 10, 16 << 10
	samplesPerRing             = 128

	perfBitBuildID = unix.CBitFieldMaskBit34
)

// perfEvents are an event and a ring on each processor, and the further events that write to those rings.
//
// The events of the rings belong to the calling thread, where they stay disabled. A command
// that the thread starts inherits them, and its exec enables them.
type perfEvents struct {
	attr  unix.PerfEventAttr
	rings []*ring
	fds   []int
}

// openEvents opens the best kind of event that the system allows.
func openEvents(rate int) (*perfEvents, error) {
	cpus, err := onlineCPUs()
	if err != nil {
		return nil, err
	}
	size := maxRingSize
	for size > usualRingSize && size*len(cpus) > maxRingsSize {
		size /= 2
	}
	for _, attr := range eventChoices(rate) {
		e := &perfEvents{attr: attr}
		err = e.openRings(cpus, size)
		for ; errors.Is(err, errNoRing) && size > minRingSize; err = e.openRings(cpus, size) {
			size /= 2
		}
		if err == nil {
			return e, nil
		}
	}
	return nil, err
}

// eventChoices lists the events to try, best first: cycles before the CPU clock,
// with the kernel's time before without it, and the features of newer kernels first.
func eventChoices(rate int) (choices []unix.PerfEventAttr) {
	cycles := unix.PerfEventAttr{Type: unix.PERF_TYPE_HARDWARE, Config: unix.PERF_COUNT_HW_CPU_CYCLES, Sample: uint64(rate), Bits: unix.PerfBitFreq}
	clock := unix.PerfEventAttr{Type: unix.PERF_TYPE_SOFTWARE, Config: unix.PERF_COUNT_SW_CPU_CLOCK, Sample: uint64(time.Second) / uint64(rate)}
	for _, attr := range []unix.PerfEventAttr{cycles, clock} {
		attr.Size = uint32(unsafe.Sizeof(attr))
		attr.Sample_type = unix.PERF_SAMPLE_TID | unix.PERF_SAMPLE_TIME | unix.PERF_SAMPLE_PERIOD |
			unix.PERF_SAMPLE_CALLCHAIN | unix.PERF_SAMPLE_REGS_USER | unix.PERF_SAMPLE_STACK_USER
		attr.Sample_regs_user, attr.Clockid = unwind.PerfMask(architecture), unix.CLOCK_MONOTONIC
		attr.Bits |= unix.PerfBitDisabled | unix.PerfBitEnableOnExec | unix.PerfBitInherit | unix.PerfBitExcludeHv | unix.PerfBitExcludeCallchainKernel | unix.PerfBitWatermark |
			unix.PerfBitMmap | unix.PerfBitMmap2 | unix.PerfBitComm | unix.PerfBitCommExec | unix.PerfBitTask | unix.PerfBitSampleIDAll | unix.PerfBitUseClockID
		for _, mode := range []uint64{0, unix.PerfBitExcludeKernel} {
			oldest := attr
			oldest.Bits |= mode
			withBuildIDs := oldest // Linux 5.12
			withBuildIDs.Bits |= perfBitBuildID
			withLostCount := withBuildIDs // Linux 6.0
			withLostCount.Read_format = unix.PERF_FORMAT_LOST
			choices = append(choices, withLostCount, withBuildIDs, oldest)
		}
	}
	return choices
}

var errNoRing = errors.New("too little memory may be locked")

func (e *perfEvents) openRings(cpus []int, size int) error {
	e.attr.Sample_stack_user = uint32(min(max(size/samplesPerRing, minStackSize), maxStackSize))
	e.attr.Wakeup = uint32(size / 4)
	for _, cpu := range cpus {
		fd, err := e.open(&e.attr, 0, cpu)
		if err != nil {
			e.close()
			return err
		}
		r, err := mapRing(fd, cpu, size)
		if err != nil {
			e.close()
			return errNoRing
		}
		e.rings = append(e.rings, r)
	}
	return nil
}

func (e *perfEvents) open(attr *unix.PerfEventAttr, tid, cpu int) (int, error) {
	fd, err := unix.PerfEventOpen(attr, tid, cpu, -1, unix.PERF_FLAG_FD_CLOEXEC)
	if err == nil {
		e.fds = append(e.fds, fd)
	}
	return fd, err
}

// attach samples the threads of a running process, and the threads and children that they start.
func (e *perfEvents) attach(pid int) error {
	attr := e.attr
	attr.Bits &^= unix.PerfBitDisabled | unix.PerfBitEnableOnExec
	for _, tid := range readThreads(pid) {
		for _, r := range e.rings {
			fd, err := e.open(&attr, tid, r.cpu)
			if err == nil {
				err = unix.IoctlSetInt(fd, unix.PERF_EVENT_IOC_SET_OUTPUT, r.fd)
			}
			if err != nil && !errors.Is(err, unix.ESRCH) {
				return err
			}
		}
	}
	return nil
}

// lost returns how many records did not fit in the rings, or 0 if the kernel does not count them.
func (e *perfEvents) lost() (total int64) {
	for _, fd := range e.fds {
		var values struct{ count, lost int64 }
		_, _ = unix.Read(fd, unsafe.Slice((*byte)(unsafe.Pointer(&values)), unsafe.Sizeof(values))) // a short read leaves 0
		total += values.lost
	}
	return total
}

func (e *perfEvents) close() {
	for _, r := range e.rings {
		r.unmap()
	}
	for _, fd := range e.fds {
		unix.Close(fd)
	}
	e.rings, e.fds = nil, nil
}

// onlineCPUs reads a list such as "0-3,8".
func onlineCPUs() (cpus []int, err error) {
	const path = "/sys/devices/system/cpu/online"
	list, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	for span := range strings.SplitSeq(strings.TrimSpace(string(list)), ",") {
		ends := strings.Split(span, "-")
		first, firstErr := strconv.Atoi(ends[0])
		last, lastErr := strconv.Atoi(ends[len(ends)-1])
		if err := errors.Join(firstErr, lastErr); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		for cpu := first; cpu <= last; cpu++ {
			cpus = append(cpus, cpu)
		}
	}
	return cpus, nil
}
