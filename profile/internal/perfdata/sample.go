package perfdata

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"time"

	"github.com/hotlens/hotlens/internal/base/addr"
	"github.com/hotlens/hotlens/internal/base/cursor"
)

// A Sample is one observation of an event.
type Sample struct {
	Event    *Event
	Space    Space // what its process had mapped
	Thread   Thread
	Time     time.Duration // since the first sample; 0 if not recorded
	Period   uint64
	Stack    []Frame  // where the program was, then an address within each call that led there
	Branches []Branch // the last ones taken, newest first

	// With --call-graph dwarf, the state of the thread in user space. It has no registers unless it is a 64-bit thread.
	UserRegisters  []uint64
	UserStack      []byte
	IsKernelThread bool

	CallersLost bool // its frames in user space were deferred, and never came
	isDeferred  bool
	cookie      uint64
}

// SetUserFrames puts unwound frames below those in the kernel. A sample in user space keeps its own address, which may be more precise.
func (s *Sample) SetUserFrames(frames []uint64) {
	if len(frames) == 0 {
		return
	}
	if i := slices.IndexFunc(s.Stack, func(f Frame) bool { return f.Context == User }); i >= 0 {
		s.Stack, frames = s.Stack[:i+1], frames[1:]
	}
	for _, address := range frames {
		s.Stack = append(s.Stack, Frame{addr.Runtime(address), User})
	}
}

// A Frame is an address of code.
type Frame struct {
	Address addr.Runtime
	Context Context
}

// A Context says whose address a Frame has.
type Context uint8

// The contexts.
const (
	User Context = iota
	Kernel
	Guest // a process of a virtual machine
)

// A Branch is an entry of a branch stack. One that the hardware did not fill is zero.
type Branch struct {
	From, To     addr.Runtime
	Mispredicted bool
}

func contextOf(misc uint16) Context {
	switch misc & miscMode {
	case modeKernel, modeHypervisor, modeGuestKernel:
		return Kernel
	case modeGuestUser:
		return Guest
	}
	return User
}

// The markers in a call chain, which say whose addresses follow.
const (
	markerHypervisor  = 1<<64 - 32
	markerKernel      = 1<<64 - 128
	markerUser        = 1<<64 - 512
	markerDeferred    = 1<<64 - 640 // a cookie follows in place of the user's frames
	markerGuestKernel = 1<<64 - 2176
	firstMarker       = 1<<64 - 4095
)

// Samples calls visit for each sample, in the order of the file unless its callers come later. It reuses the Sample.
func (f *File) Samples(visit func(*Sample)) error {
	d := sampleDecoder{File: f, visit: visit, counters: map[counter]uint64{}}
	d.deferred = deferredChains{waiting: map[deferredKey][]Sample{}, recent: map[deferredKey][]byte{}}
	err := f.walk(d.record)
	d.visitWaiting()
	return err
}

type sampleDecoder struct {
	*File
	visit    func(*Sample)
	sample   Sample
	namedAt  uint64 // when the names of its thread were looked up
	readings []reading
	counters map[counter]uint64 // the last reading of each
	deferred deferredChains
}

type counter struct {
	id  uint64
	tid uint32 // 0 if all threads share it
}

// A reading is the value of a counter when a sample was taken.
type reading struct{ id, value uint64 }

func (d *sampleDecoder) record(r *record) error {
	if r.kind == recordDeferredChain {
		return d.deferredChain(r)
	} else if r.kind != recordSample {
		return nil
	}
	e := d.eventOf(r.body)
	if e == nil {
		return fault(Damaged, r.offset, "a sample belongs to none of the file's events")
	}
	if !d.decode(r, e) {
		return r.damaged()
	}
	if len(d.readings) > 0 {
		d.visitGroup()
	} else if !e.dummy() {
		d.deliver()
	}
	return nil
}

func (f *File) eventOf(sample []byte) *Event {
	if len(f.Events) == 0 {
		return nil
	}
	first, offset := f.Events[0], 0
	if len(f.Events) == 1 || !first.has(sampleIdentifier|sampleID) {
		return first
	}
	if !first.has(sampleIdentifier) {
		offset = first.sizeOf(sampleIP | sampleTID | sampleTime | sampleAddr)
	}
	if id := wordAt(sample, offset); id != 0 {
		return f.eventIDs[id]
	}
	return first // perf made the sample up itself
}

func (d *sampleDecoder) decode(r *record, e *Event) bool {
	c := cursor.New(r.body)
	optional := func(field, otherwise uint64) uint64 {
		if e.has(field) {
			return c.U64()
		}
		return otherwise
	}
	s := &d.sample
	c.Skip(uint64(e.sizeOf(sampleIdentifier)))
	ip, ids, at := optional(sampleIP, 0), optional(sampleTID, 0), optional(sampleTime, d.start)
	c.Skip(uint64(e.sizeOf(sampleAddr | sampleID | sampleStreamID | sampleCPU)))
	s.Event, s.Period = e, optional(samplePeriod, max(e.period, 1))
	pid, tid, order := uint32(ids), uint32(ids>>32), d.timeOf(r, at)
	s.Space, s.Thread, s.Time = d.Processes.At(pid, order), d.threadAt(pid, tid, order), time.Duration(at-d.start)
	s.Stack = append(s.Stack[:0], Frame{addr.Runtime(ip), contextOf(r.misc)})
	s.Branches = s.Branches[:0]
	d.readings, s.UserRegisters, s.isDeferred = d.readings[:0], s.UserRegisters[:0], false
	if e.has(sampleRead) {
		d.decodeReadings(&c, e.readFormat)
	}
	if e.has(sampleCallchain) {
		s.addCallers(items(&c, c.U64(), 8), s.Stack[0].Context)
	}
	if e.has(sampleRaw) {
		c.Skip(uint64(c.U32()))
	}
	if e.has(sampleBranches) {
		s.decodeBranches(&c)
	}
	if e.NeedsUnwinding() && e.has(sampleUserRegisters) {
		s.decodeUserState(&c)
	}
	return c.Err() == nil
}

func (s *Sample) decodeUserState(c *cursor.Cursor) {
	const abiNone, abi64 = 0, 2
	abi := c.U64()
	s.UserStack, s.IsKernelThread = nil, abi == abiNone
	if abi != abiNone {
		for range bits.OnesCount64(s.Event.UserRegisterMask) {
			s.UserRegisters = append(s.UserRegisters, c.U64())
		}
	}
	if abi != abi64 {
		s.UserRegisters = s.UserRegisters[:0]
	}
	if stack := c.Bytes(c.U64()); len(stack) > 0 {
		s.UserStack = stack[:min(c.U64(), uint64(len(stack)))] // the rest lay beyond the stack's end
	}
}

func items(c *cursor.Cursor, count uint64, size int) []byte {
	return c.Bytes(uint64(c.Count(count, size) * size))
}

func (d *sampleDecoder) decodeReadings(c *cursor.Cursor, format uint64) {
	times, count := uint64(wordsOf(format&readTimes)), 1
	if format&readGroup != 0 {
		count = c.Count(c.U64(), 8)
		c.Skip(times)
		times = 0
	}
	for range count {
		value := c.U64()
		c.Skip(times)
		if format&readID != 0 {
			d.readings = append(d.readings, reading{c.U64(), value})
		}
		c.Skip(uint64(wordsOf(format & readLost)))
	}
}

// visitGroup gives each counter that was read a sample of what it has counted since the last.
func (d *sampleDecoder) visitGroup() {
	s := &d.sample
	for _, r := range d.readings {
		e := d.eventIDs[r.id]
		if e == nil {
			continue
		}
		key := counter{id: r.id}
		if s.Event.perThread {
			key.tid = s.Thread.TID
		}
		last := d.counters[key]
		d.counters[key] = r.value
		if r.value > last {
			s.Event, s.Period = e, r.value-last
			d.deliver()
			s.Branches = s.Branches[:0]
		}
	}
}

func (s *Sample) addCallers(chain []byte, context Context) {
	interrupted, first := true, len(s.Stack) == 1
	for ; len(chain) >= 8; chain = chain[8:] {
		address := binary.LittleEndian.Uint64(chain)
		switch {
		case address == markerDeferred:
			s.isDeferred, s.cookie = true, wordAt(chain, 8)
			return
		case address >= firstMarker:
			context, interrupted = contextAfter(address), true
			continue
		case first && context == s.Stack[0].Context: // repeats the sample's address
		case interrupted:
			s.Stack = append(s.Stack, Frame{addr.Runtime(address), context})
		case address != 0: // a return address, which may be on the line after the call
			s.Stack = append(s.Stack, Frame{addr.Runtime(address - 1), context})
		}
		interrupted, first = false, false
	}
}

func contextAfter(marker uint64) Context {
	switch marker {
	case markerUser:
		return User
	case markerKernel, markerHypervisor, markerGuestKernel:
		return Kernel
	}
	return Guest
}

func (s *Sample) decodeBranches(c *cursor.Cursor) {
	const entrySize = 24
	count := c.U64()
	c.Skip(uint64(wordsOf(s.Event.branchType & branchHWIndex)))
	for entries := items(c, count, entrySize); len(entries) >= entrySize; entries = entries[entrySize:] {
		from, to := binary.LittleEndian.Uint64(entries), binary.LittleEndian.Uint64(entries[8:])
		s.Branches = append(s.Branches, Branch{addr.Runtime(from), addr.Runtime(to), entries[16]&1 != 0})
	}
	c.Skip(count * uint64(wordsOf(s.Event.branchType&branchCounters)))
	if s.Event.branchType&branchCallStack != 0 {
		s.takeCallersFromBranches()
	}
	if s.Event.branchType&(branchAny|branchCallStack) != branchAny {
		s.Branches = s.Branches[:0]
	}
}

// takeCallersFromBranches serves --call-graph lbr, whose branches are the calls that have not returned.
func (s *Sample) takeCallersFromBranches() {
	if i := slices.IndexFunc(s.Stack, func(f Frame) bool { return f.Context == User }); i >= 0 {
		s.Stack = s.Stack[:i+1]
	}
	for _, b := range s.Branches {
		if b.From != 0 {
			s.Stack = append(s.Stack, Frame{b.From, User})
		}
	}
}
