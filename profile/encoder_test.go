package profile_test

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/klauspost/compress/zstd"
)

// This file writes the perf.data files that take hardware, or another version of perf, to record.

// The bits of sample_type.
const (
	hasIP, hasTID, hasTime, hasAddr, hasChain     = 1 << 0, 1 << 1, 1 << 2, 1 << 3, 1 << 5
	hasID, hasCPU, hasPeriod, hasRaw, hasBranches = 1 << 6, 1 << 7, 1 << 8, 1 << 10, 1 << 11
	hasUserStack, hasIdentifier                   = 1 << 13, 1 << 16

	usualFields = hasIP | hasTID | hasTime | hasPeriod
)

const (
	anyBranch, onlyCalls, callStack, withHWIndex = 1 << 3, 1 << 4, 1 << 11, 1 << 17

	kernelMode, userMode     = 1, 2
	kernelMarker, userMarker = 1<<64 - 128, 1<<64 - 512
	kernelText               = 0xffffffff81000000
)

type perfEvent struct {
	name                       string
	kind, config               uint64
	period, fields, branchType uint64
}

// A perfFile gives its events the IDs 1, 2 and so on.
type perfFile struct {
	events   []perfEvent
	attrSize int  // 128 if 0
	untimed  bool // without sample_id_all
	buildIDs []byte
	records  []byte
}

func words(values ...uint64) (b []byte) {
	for _, v := range values {
		b = binary.LittleEndian.AppendUint64(b, v)
	}
	return b
}

func halves(low, high uint64) uint64 { return low | high<<32 }

func padded(s string) []byte { return append([]byte(s), make([]byte, 8-len(s)%8)...) }

func record(kind, misc uint64, parts ...[]byte) []byte {
	body := slices.Concat(parts...)
	return append(words(kind|misc<<32|uint64(len(body)+8)<<48), body...)
}

func (f *perfFile) add(kind, misc uint64, parts ...[]byte) {
	f.records = append(f.records, record(kind, misc, parts...)...)
}

// present takes pairs of a bit and a value, and encodes the values whose bit an event has.
func (f *perfFile) present(event int, pairs ...uint64) (b []byte) {
	for pair := range slices.Chunk(pairs, 2) {
		if f.events[event].fields&pair[0] != 0 {
			b = append(b, words(pair[1])...)
		}
	}
	return b
}

// stamp ends a record on behalf of the last event.
func (f *perfFile) stamp(pid, time uint64) []byte {
	if f.untimed {
		return nil
	}
	id := uint64(len(f.events))
	return f.present(len(f.events)-1, hasTID, halves(pid, pid), hasTime, time, hasID, id, hasCPU, 0, hasIdentifier, id)
}

func (f *perfFile) mmap(pid, time, start, size, offset uint64, path string) {
	f.add(10, userMode, words(halves(pid, pid), start, size, offset, 0, 0, 0, 5), padded(path), f.stamp(pid, time))
}

func (f *perfFile) fork(pid, parent, time uint64) {
	f.add(7, 0, words(halves(pid, parent), halves(pid+100, parent), time), f.stamp(pid, time))
}

func (f *perfFile) exec(pid, time uint64) {
	f.add(3, 1<<13, words(halves(pid, pid)), padded("app"), f.stamp(pid, time))
}

// sample takes the fields after the period ready-made.
func (f *perfFile) sample(event int, pid, time, ip, period uint64, rest ...[]byte) {
	mode, id := uint64(userMode), uint64(event+1)
	if ip >= kernelText {
		mode = kernelMode
	}
	f.add(9, mode, f.present(event, hasIdentifier, id, hasIP, ip, hasTID, halves(pid, pid+1), hasTime, time,
		hasAddr, 0, hasID, id, hasCPU, 0, hasPeriod, period), slices.Concat(rest...))
}

func chain(addresses ...uint64) []byte {
	return append(words(uint64(len(addresses))), words(addresses...)...)
}

// branchStack takes from, to and flags for each branch.
func branchStack(entries ...uint64) []byte {
	return append(words(uint64(len(entries)/3)), words(entries...)...)
}

func (f *perfFile) attr(e perfEvent) []byte {
	size, flags := f.attrSize, uint64(1<<18)
	if size == 0 {
		size = 128
	}
	if f.untimed {
		flags = 0
	}
	b := words(halves(e.kind, uint64(size)), e.config, e.period, e.fields, 0, flags, 0, 0, 0, e.branchType)
	return append(b, make([]byte, size)...)[:size]
}

func (f *perfFile) names() []byte {
	b := words(halves(uint64(len(f.events)), uint64(len(f.attr(perfEvent{})))))
	for i, e := range f.events {
		name := padded(e.name)
		b = slices.Concat(b, f.attr(e), words(halves(1, uint64(len(name)))), name, words(uint64(i+1)))
	}
	return b
}

func (f *perfFile) encode(finished bool) string {
	const headerSize = 104
	var ids, attrs []byte
	for i, e := range f.events {
		attrs = slices.Concat(attrs, f.attr(e), words(uint64(headerSize+len(ids)), 8))
		ids = append(ids, words(uint64(i+1))...)
	}
	size := func(b []byte) uint64 { return uint64(len(b)) }
	start, dataSize := headerSize+size(ids)+size(attrs), size(f.records)
	contents := start + dataSize + 32
	features := slices.Concat(words(contents, size(f.buildIDs), contents+size(f.buildIDs), size(f.names())), f.buildIDs, f.names())
	if !finished {
		dataSize, features = 0, nil
	}
	header := words(headerSize, size(attrs)/uint64(len(f.events)), headerSize+size(ids), size(attrs), start, dataSize, 0, 0, 1<<2|1<<12, 0, 0, 0)
	return string(slices.Concat([]byte("PERFILE2"), header, ids, attrs, f.records, features))
}

func (f *perfFile) file() string { return f.encode(true) }

func (f *perfFile) pipe() string {
	b := append([]byte("PERFILE2"), words(16)...)
	for i, e := range f.events {
		b = append(b, record(64, 0, f.attr(e), words(uint64(i+1)))...)
	}
	return string(slices.Concat(b, record(80, 0, words(12), f.names()), f.records))
}

// compressed does as perf 6.16: one stream that never ends, in pieces that split records.
func (f perfFile) compressed(t testing.TB) string {
	var stream bytes.Buffer
	w, err := zstd.NewWriter(&stream, zstd.WithEncoderConcurrency(1))
	if err != nil {
		t.Fatal(err)
	}
	records := f.records
	f.records = nil
	for piece := range slices.Chunk(records, 100) {
		if _, err := w.Write(piece); err != nil || w.Flush() != nil {
			t.Fatal("cannot compress")
		}
		f.add(83, 0, words(uint64(stream.Len())), padded(stream.String()))
		f.add(68, 0)
		stream.Reset()
	}
	return f.file()
}
