// Package perftest writes the perf.data files that take hardware, or another
// version of perf, to record. It is for tests, and shares no code with the reader.
package perftest

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/klauspost/compress/zstd"
)

// The bits of sample_type.
const (
	HasIP, HasTID, HasTime, HasAddr, HasChain     = 1 << 0, 1 << 1, 1 << 2, 1 << 3, 1 << 5
	HasID, HasCPU, HasPeriod, HasRaw, HasBranches = 1 << 6, 1 << 7, 1 << 8, 1 << 10, 1 << 11
	HasUserStack, HasIdentifier                   = 1 << 13, 1 << 16

	UsualFields = HasIP | HasTID | HasTime | HasPeriod
)

// The bits of branch_sample_type, and what tells the kernel from the user.
const (
	AnyBranch, OnlyCalls, CallStack, WithHWIndex = 1 << 3, 1 << 4, 1 << 11, 1 << 17

	KernelMode, UserMode     = 1, 2
	KernelMarker, UserMarker = 1<<64 - 128, 1<<64 - 512
	KernelText               = 0xffffffff81000000
)

// An Event is a perf_event_attr and its name.
type Event struct {
	Name                       string
	Kind, Config               uint64
	Period, Fields, BranchType uint64
}

// A Recording gives its events the IDs 1, 2 and so on.
type Recording struct {
	Events   []Event
	AttrSize int  // 128 if 0
	Untimed  bool // without sample_id_all
	BuildIDs []byte
	Records  []byte
}

// Words encodes 64-bit values.
func Words(values ...uint64) (b []byte) {
	for _, v := range values {
		b = binary.LittleEndian.AppendUint64(b, v)
	}
	return b
}

// Halves packs two 32-bit values into a word.
func Halves(low, high uint64) uint64 { return low | high<<32 }

// Padded ends a string and fills its last word.
func Padded(s string) []byte { return append([]byte(s), make([]byte, 8-len(s)%8)...) }

// Record puts a header before a body.
func Record(kind, misc uint64, parts ...[]byte) []byte {
	body := slices.Concat(parts...)
	return append(Words(kind|misc<<32|uint64(len(body)+8)<<48), body...)
}

// Add adds any record.
func (r *Recording) Add(kind, misc uint64, parts ...[]byte) {
	r.Records = append(r.Records, Record(kind, misc, parts...)...)
}

// present takes pairs of a bit and a value, and encodes the values whose bit an event has.
func (r *Recording) present(event int, pairs ...uint64) (b []byte) {
	for pair := range slices.Chunk(pairs, 2) {
		if r.Events[event].Fields&pair[0] != 0 {
			b = append(b, Words(pair[1])...)
		}
	}
	return b
}

// Stamp ends a record on behalf of the last event.
func (r *Recording) Stamp(pid, time uint64) []byte {
	if r.Untimed {
		return nil
	}
	id := uint64(len(r.Events))
	return r.present(len(r.Events)-1, HasTID, Halves(pid, pid), HasTime, time, HasID, id, HasCPU, 0, HasIdentifier, id)
}

// Mmap adds an executable mapping.
func (r *Recording) Mmap(pid, time, start, size, offset uint64, path string) {
	r.Add(10, UserMode, Words(Halves(pid, pid), start, size, offset, 0, 0, 0, 5), Padded(path), r.Stamp(pid, time))
}

// Fork adds the start of a process, or of a thread if it is its own parent.
func (r *Recording) Fork(pid, parent, time uint64) {
	r.Add(7, 0, Words(Halves(pid, parent), Halves(pid+100, parent), time), r.Stamp(pid, time))
}

// Exec adds the replacement of a process's program.
func (r *Recording) Exec(pid, time uint64) {
	r.Add(3, 1<<13, Words(Halves(pid, pid)), Padded("app"), r.Stamp(pid, time))
}

// Sample adds a sample. It takes the fields after the period ready-made.
func (r *Recording) Sample(event int, pid, time, ip, period uint64, rest ...[]byte) {
	mode, id := uint64(UserMode), uint64(event+1)
	if ip >= KernelText {
		mode = KernelMode
	}
	r.Add(9, mode, r.present(event, HasIdentifier, id, HasIP, ip, HasTID, Halves(pid, pid+1), HasTime, time,
		HasAddr, 0, HasID, id, HasCPU, 0, HasPeriod, period), slices.Concat(rest...))
}

// Chain encodes a call chain.
func Chain(addresses ...uint64) []byte {
	return append(Words(uint64(len(addresses))), Words(addresses...)...)
}

// BranchStack takes from, to and flags for each branch.
func BranchStack(entries ...uint64) []byte {
	return append(Words(uint64(len(entries)/3)), Words(entries...)...)
}

func (r *Recording) attr(e Event) []byte {
	size, flags := r.AttrSize, uint64(1<<18)
	if size == 0 {
		size = 128
	}
	if r.Untimed {
		flags = 0
	}
	b := Words(Halves(e.Kind, uint64(size)), e.Config, e.Period, e.Fields, 0, flags, 0, 0, 0, e.BranchType)
	return append(b, make([]byte, size)...)[:size]
}

func (r *Recording) names() []byte {
	b := Words(Halves(uint64(len(r.Events)), uint64(len(r.attr(Event{})))))
	for i, e := range r.Events {
		name := Padded(e.Name)
		b = slices.Concat(b, r.attr(e), Words(Halves(1, uint64(len(name)))), name, Words(uint64(i+1)))
	}
	return b
}

// Encode returns the file as perf leaves it, or as it is while perf runs.
func (r *Recording) Encode(finished bool) string {
	const headerSize = 104
	var ids, attrs []byte
	for i, e := range r.Events {
		attrs = slices.Concat(attrs, r.attr(e), Words(uint64(headerSize+len(ids)), 8))
		ids = append(ids, Words(uint64(i+1))...)
	}
	size := func(b []byte) uint64 { return uint64(len(b)) }
	start, dataSize := headerSize+size(ids)+size(attrs), size(r.Records)
	contents := start + dataSize + 32
	features := slices.Concat(Words(contents, size(r.BuildIDs), contents+size(r.BuildIDs), size(r.names())), r.BuildIDs, r.names())
	if !finished {
		dataSize, features = 0, nil
	}
	header := Words(headerSize, size(attrs)/uint64(len(r.Events)), headerSize+size(ids), size(attrs), start, dataSize, 0, 0, 1<<2|1<<12, 0, 0, 0)
	return string(slices.Concat([]byte("PERFILE2"), header, ids, attrs, r.Records, features))
}

// File returns the finished file.
func (r *Recording) File() string { return r.Encode(true) }

// Pipe returns what perf record -o - writes.
func (r *Recording) Pipe() string {
	b := append([]byte("PERFILE2"), Words(16)...)
	for i, e := range r.Events {
		b = append(b, Record(64, 0, r.attr(e), Words(uint64(i+1)))...)
	}
	return string(slices.Concat(b, Record(80, 0, Words(12), r.names()), r.Records))
}

// Compressed does as perf 6.16: one stream that never ends, in pieces that split records.
func (r Recording) Compressed(t testing.TB) string {
	var stream bytes.Buffer
	w, err := zstd.NewWriter(&stream, zstd.WithEncoderConcurrency(1))
	if err != nil {
		t.Fatal(err)
	}
	records := r.Records
	r.Records = nil
	for piece := range slices.Chunk(records, 100) {
		if _, err := w.Write(piece); err != nil || w.Flush() != nil {
			t.Fatal("cannot compress")
		}
		r.Add(83, 0, Words(uint64(stream.Len())), Padded(stream.String()))
		r.Add(68, 0)
		stream.Reset()
	}
	return r.File()
}
