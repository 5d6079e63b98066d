//go:build linux && (amd64 || arm64)

package record

import (
	"encoding/binary"
	"os"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A ring is the buffer in which the kernel leaves the records of one processor.
type ring struct {
	fd, cpu int
	memory  []byte
	control *unix.PerfEventMmapPage
	data    []byte
	tail    uint64 // where the first unread record is, counted without wrapping
	joined  []byte // a copy of the record that wraps around
}

// A perfRecord is a record of a ring. Its body is valid until the ring is released.
type perfRecord struct {
	kind uint32
	misc uint16
	time uint64
	body []byte
}

func mapRing(fd, cpu, size int) (*ring, error) {
	page := os.Getpagesize()
	memory, err := unix.Mmap(fd, 0, page+size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return nil, err
	}
	return &ring{fd: fd, cpu: cpu, memory: memory, control: (*unix.PerfEventMmapPage)(unsafe.Pointer(&memory[0])), data: memory[page:]}, nil
}

func (r *ring) unmap() { _ = unix.Munmap(r.memory) } // it fails only for memory that is not mapped

// appendRecords appends the unread records that were made before a time.
func (r *ring) appendRecords(records []perfRecord, before uint64) []perfRecord {
	const headerSize = 8
	for head := atomic.LoadUint64(&r.control.Data_head); r.tail < head; {
		data := r.data[r.tail%uint64(len(r.data)):] // records are aligned, so a header never wraps
		size := int(binary.LittleEndian.Uint16(data[6:]))
		if size > len(data) {
			r.joined = append(append(r.joined[:0], data...), r.data[:size-len(data)]...)
			data = r.joined
		}
		record := perfRecord{kind: binary.LittleEndian.Uint32(data), misc: binary.LittleEndian.Uint16(data[4:]), body: data[headerSize:size]}
		timeAt := len(record.body) - 8
		if record.kind == unix.PERF_RECORD_SAMPLE {
			timeAt = 8 // after the IDs of the process and thread
		}
		if record.time = binary.LittleEndian.Uint64(record.body[timeAt:]); record.time >= before {
			break
		}
		records = append(records, record)
		r.tail += uint64(size)
	}
	return records
}

// release lets the kernel write over the records that have been read.
func (r *ring) release() { atomic.StoreUint64(&r.control.Data_tail, r.tail) }
