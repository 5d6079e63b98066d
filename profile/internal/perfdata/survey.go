package perfdata

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"time"

	"github.com/hotlens/hotlens/internal/base/addr"
	"github.com/hotlens/hotlens/internal/base/cursor"
	"github.com/hotlens/hotlens/internal/base/saturate"
)

// A survey is the first pass over the records, which reads only the times of the samples.
type survey struct {
	*File
	changes     []Change
	namings     []naming
	end         uint64 // the time of the last sample
	lostRecords map[*Event]uint64
}

func (s *survey) record(r *record) error {
	if r.kind == recordSample {
		s.sample(r)
		return nil
	}
	c := cursor.New(r.body)
	switch r.kind {
	case recordMmap, recordMmap2:
		s.mmap(r, &c)
	case recordComm:
		s.comm(r, &c)
	case recordFork:
		s.fork(r, &c)
	case recordLost, recordLostSamples:
		s.lost(r, &c)
	case recordAttr:
		return s.attr(r)
	case recordBuildID:
		s.buildID(r.misc, &c)
	case recordFeature:
		s.feature(c.U64(), &c)
	case recordEventUpdate:
		const updateName = 2
		if what, e := c.U64(), s.eventIDs[c.U64()]; what == updateName && e != nil {
			e.Name = text(c.Rest())
		}
	case recordAuxtrace:
		s.HasTrace = true
	default:
		isUnknown := r.kind > lastToolRecord || r.kind > lastKernelRecord && r.kind < recordAttr
		if isUnknown && !slices.Contains(s.UnknownRecords, r.kind) {
			s.UnknownRecords = append(s.UnknownRecords, r.kind)
		}
	}
	if c.Err() != nil {
		return r.damaged()
	}
	return nil
}

func (s *survey) sample(r *record) {
	if e := s.eventOf(r.body); e != nil && e.has(sampleTime) && !e.dummy() {
		at := wordAt(r.body, e.sizeOf(sampleIdentifier|sampleIP|sampleTID))
		s.start, s.end = min(cmp.Or(s.start, at), at), max(s.end, at)
		e.TimedSamples++
	}
}

func (s *survey) comm(r *record, c *cursor.Cursor) {
	pid, tid := c.U32(), c.U32()
	if r.misc&miscCommExec != 0 {
		s.change(r, Change{Kind: Exec, PID: pid})
	}
	s.name(r, naming{tid: tid, name: string(c.CString())})
}

func (s *survey) name(r *record, n naming) {
	_, n.time = s.stamp(r)
	s.namings, s.lastNaming = append(s.namings, n), max(s.lastNaming, n.time)
}

func (s *survey) attr(r *record) error {
	c := cursor.New(r.body)
	c.Skip(4)
	size := c.U32()
	c.MoveTo(0)
	attr := c.Bytes(uint64(size))
	if len(attr) < minAttrSize {
		return r.damaged()
	}
	return s.addEvent(attr, &c, r.offset)
}

func (s *survey) mmap(r *record, c *cursor.Cursor) {
	pid := c.U32()
	c.Skip(4)
	m := &Mapping{Start: addr.Runtime(c.U64()), Size: c.U64(), Offset: addr.FileOffset(c.U64())}
	if r.kind == recordMmap2 {
		if r.misc&miscMmapBuildID != 0 {
			size := c.U8()
			c.Skip(3)
			id := c.Bytes(maxBuildIDSize)
			m.BuildID = spellBuildID(id[:min(int(size), len(id))])
		} else {
			m.File = FileID{Major: c.U32(), Minor: c.U32(), Inode: c.U64(), Generation: uint32(c.U64())}
		}
		c.Skip(8)
	}
	m.Path = string(c.CString())
	// The address tells whose mapping it is. perf inject -B garbles the mode.
	if r.misc&miscMmapData == 0 && m.Start>>63 == 0 && int32(pid) != -1 {
		s.change(r, Change{Kind: Map, PID: pid, Mapping: m})
	}
}

func (s *survey) fork(r *record, c *cursor.Cursor) {
	pid, parent := c.U32(), c.U32()
	s.name(r, naming{tid: c.U32(), parent: c.U32()})
	switch {
	case pid == parent: // a thread
	case r.misc&miscForkExec != 0: // perf's account of a process that was running already
		s.change(r, Change{Kind: Exec, PID: pid})
	default:
		s.change(r, Change{Kind: Fork, PID: pid, Parent: parent})
	}
}

func (s *survey) change(r *record, c Change) {
	_, c.Time = s.stamp(r)
	s.changes = append(s.changes, c)
}

func (s *survey) lost(r *record, c *cursor.Cursor) {
	e, _ := s.stamp(r)
	if r.kind == recordLost {
		e = cmp.Or(s.eventIDs[c.U64()], e)
	}
	if e == nil || e.dummy() {
		i := slices.IndexFunc(s.Events, func(e *Event) bool { return !e.dummy() })
		if i < 0 {
			return
		}
		e = s.Events[i]
	}
	if n := c.U64(); r.kind == recordLost {
		s.lostRecords[e] = saturate.Add(s.lostRecords[e], n)
	} else if r.misc&miscFiltered == 0 {
		saturate.Grow(&e.Lost, n)
	}
}

// stamp returns the event and the time with which a record other than a sample ends.
func (f *File) stamp(r *record) (*Event, uint64) {
	if len(f.Events) == 0 {
		return nil, 0
	}
	fromEnd := func(n int) uint64 { return wordAt(r.body, len(r.body)-n) }
	e := f.Events[0]
	switch {
	case !e.stampsOthers:
	case e.has(sampleIdentifier):
		e = cmp.Or(f.eventIDs[fromEnd(8)], e)
	case e.has(sampleID):
		e = cmp.Or(f.eventIDs[fromEnd(e.sizeOf(sampleID|sampleStreamID|sampleCPU))], e)
	}
	return e, f.timeOf(r, fromEnd(e.sizeOf(sampleTime|sampleID|sampleStreamID|sampleCPU|sampleIdentifier)))
}

// timeOf falls back on the order of the file if not all its records have a time.
func (f *File) timeOf(r *record, time uint64) uint64 {
	if f.timeless {
		return r.serial
	}
	return time
}

// wordAt returns 0 for an offset outside data.
func wordAt(data []byte, offset int) uint64 {
	if offset < 0 || offset+8 > len(data) {
		return 0
	}
	return binary.LittleEndian.Uint64(data[offset:])
}

func (s *survey) finish() {
	// Since 6.1 perf ends with each event's total of lost samples, which repeats what the kernel reported on the way.
	hasTotals := slices.ContainsFunc(s.Events, func(e *Event) bool { return e.Lost > 0 && e.readFormat&readLost != 0 })
	if !hasTotals {
		for e, n := range s.lostRecords {
			saturate.Grow(&e.Lost, n)
		}
	}
	s.Processes, s.names = Replay(s.changes), replayNames(s.namings)
	for _, c := range s.changes {
		if m := c.Mapping; c.Kind == Map && m.BuildID == "" && !m.Replaced {
			m.BuildID, m.BuildIDByPath = s.buildIDs[m.Path], true
			m.InUse = time.Duration(min(saturate.Sub(s.end, max(c.Time, s.start)), math.MaxInt64))
		}
	}
	s.Elapsed = time.Duration(min(s.end-s.start, math.MaxInt64))
}
