package perfdata

import (
	"bytes"
	"fmt"
	"math/bits"

	"github.com/hotlens/hotlens/internal/base/cursor"
)

// An Event is something that perf sampled.
type Event struct {
	Index int    // in File.Events
	Name  string // as perf spells it, with modifiers
	Lost  uint64 // how many samples the kernel dropped

	TimedSamples int // how many of its samples the file holds, if they have times

	UserRegisterMask uint64 // a bit for each of a sample's UserRegisters

	kind            uint32
	config          uint64
	period          uint64 // 0 if it varies
	sampleType      uint64
	readFormat      uint64
	branchType      uint64
	perThread       bool // each thread has counters of its own, though they share an ID
	kernelChainOnly bool
	stampsOthers    bool // sample_id_all: records of every type end with a time and an ID
}

// The bits of sample_type.
const (
	sampleIP            = 1 << 0
	sampleTID           = 1 << 1
	sampleTime          = 1 << 2
	sampleAddr          = 1 << 3
	sampleRead          = 1 << 4
	sampleCallchain     = 1 << 5
	sampleID            = 1 << 6
	sampleCPU           = 1 << 7
	samplePeriod        = 1 << 8
	sampleStreamID      = 1 << 9
	sampleRaw           = 1 << 10
	sampleBranches      = 1 << 11
	sampleUserRegisters = 1 << 12
	sampleUserStack     = 1 << 13
	sampleIdentifier    = 1 << 16
)

// The bits of read_format, of branch_sample_type and of an attribute's flags.
const (
	readTimes = 1<<0 | 1<<1
	readID    = 1 << 2
	readGroup = 1 << 3
	readLost  = 1 << 4

	branchAny       = 1 << 3
	branchCallStack = 1 << 11
	branchHWIndex   = 1 << 17
	branchCounters  = 1 << 19

	flagInherit         = 1 << 1
	flagFrequency       = 1 << 10
	flagSampleIDAll     = 1 << 18
	flagNoUserCallchain = 1 << 22
)

const (
	kindHardware = 0
	kindSoftware = 1

	configTaskClock = 1
	configDummy     = 9

	minAttrSize = 64
	maxEvents   = 1 << 13 // perf record -e '*:*' opens some thousands
	maxEventIDs = 1 << 22 // one for each event, CPU and thread
)

// Nanoseconds reports whether the periods of the event's samples are times.
func (e *Event) Nanoseconds() bool {
	return e.kind == kindSoftware && e.config <= configTaskClock && (e.period != 0 || e.has(samplePeriod))
}

// SomeBranches reports whether the event's branch stacks leave out some taken
// branches, so that the code between two entries need not be straight.
func (e *Event) SomeBranches() bool {
	return e.has(sampleBranches) && e.branchType&(branchAny|branchCallStack) == 0
}

// NeedsUnwinding reports whether samples hold raw stack memory in place of callers.
func (e *Event) NeedsUnwinding() bool { return e.has(sampleUserStack) }

// HasCallChains reports whether the kernel or the processor collected the callers of samples in user space.
func (e *Event) HasCallChains() bool {
	return e.has(sampleCallchain) && !e.kernelChainOnly || e.has(sampleBranches) && e.branchType&branchCallStack != 0
}

func (e *Event) has(field uint64) bool { return e.sampleType&field != 0 }

// dummy events only carry mappings.
func (e *Event) dummy() bool { return e.kind == kindSoftware && e.config == configDummy }

// sizeOf returns how many bytes those of some one-word fields take that the event has.
func (e *Event) sizeOf(fields uint64) int { return wordsOf(e.sampleType & fields) }

func wordsOf(fields uint64) int { return 8 * bits.OnesCount64(fields) }

func (f *File) readAttrs(attrs section, entrySize uint64) error {
	const idsSize = 16
	if entrySize < minAttrSize+idsSize || attrs.size == 0 || attrs.size%entrySize != 0 {
		return fault(Damaged, 16, "%d bytes are no list of events of %d bytes each", attrs.size, entrySize)
	}
	c, err := f.read(attrs, "the list of events")
	for err == nil && c.Len() > 0 {
		attr := c.Bytes(entrySize - idsSize)
		var ids *cursor.Cursor
		if ids, err = f.read(readSection(c), "the IDs of an event"); err == nil {
			err = f.addEvent(attr, ids, int64(attrs.offset))
		}
	}
	return err
}

// addEvent decodes a perf_event_attr, which has grown at its end from version to version.
func (f *File) addEvent(attr []byte, ids *cursor.Cursor, offset int64) error {
	if len(f.Events) == maxEvents || len(f.eventIDs)+ids.Len()/8 > maxEventIDs {
		return fault(Unsupported, offset, "there are too many events")
	}
	c := cursor.New(attr)
	e := &Event{Index: len(f.Events), kind: c.U32()}
	c.Skip(4)
	e.config, e.period, e.sampleType, e.readFormat = c.U64(), c.U64(), c.U64(), c.U64()
	flags := c.U64()
	const branchTypeOffset = 72
	c.MoveTo(branchTypeOffset)
	e.branchType, e.UserRegisterMask = c.U64(), c.U64()
	e.perThread, e.kernelChainOnly = flags&flagInherit != 0 && e.has(sampleTID), flags&flagNoUserCallchain != 0
	e.stampsOthers = flags&flagSampleIDAll != 0
	if flags&flagFrequency != 0 {
		e.period = 0
	}
	f.timeless = f.timeless || !e.stampsOthers || !e.has(sampleTime)
	e.Name = genericName(e.kind, e.config)
	f.Events = append(f.Events, e)
	for ids.Len() >= 8 {
		f.eventIDs[ids.U64()] = e
	}
	return nil
}

// genericName stands in for the name that perf writes only when it finishes.
func genericName(kind uint32, config uint64) string {
	hardware := [...]string{"cycles", "instructions", "cache-references", "cache-misses", "branches", "branch-misses",
		"bus-cycles", "stalled-cycles-frontend", "stalled-cycles-backend", "ref-cycles"}
	software := [...]string{"cpu-clock", "task-clock", "page-faults", "context-switches", "cpu-migrations",
		"minor-faults", "major-faults", "alignment-faults", "emulation-faults", "dummy"}
	unit, index := config>>32, config&0xffffffff // a hybrid CPU has a unit for each type of core
	switch {
	case kind == kindHardware && index < uint64(len(hardware)) && unit != 0:
		return fmt.Sprintf("pmu%d/%s/", unit, hardware[index])
	case kind == kindHardware && index < uint64(len(hardware)):
		return hardware[index]
	case kind == kindSoftware && config < uint64(len(software)):
		return software[config]
	}
	return fmt.Sprintf("event-%d-%#x", kind, config)
}

// text returns the string in a field that NULs pad.
func text(field []byte) string {
	s, _, _ := bytes.Cut(field, []byte{0})
	return string(s)
}
