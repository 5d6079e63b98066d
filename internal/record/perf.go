//go:build linux && (amd64 || arm64)

package record

import (
	"cmp"
	"encoding/hex"
	"math/bits"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"github.com/hotlens/hotlens/internal/attribute/unwind"
	"github.com/hotlens/hotlens/internal/base/cursor"
)

// maxWait is how long a signal to hotlens may go unnoticed, or a newly mapped file unopened.
const maxWait = 20 * time.Millisecond

// kernelStart is where the kernel's half of the address space begins. Its functions are not told apart.
const kernelStart = 0xffff_8000_0000_0000

// A perfSampler reads the samples that the kernel takes.
type perfSampler struct {
	*session
	*perfEvents
	threads map[int]*thread
	kernel  location
	records []perfRecord
	chain   []uint64 // room for one sample's call chain
	// gaps counts the times that mappings may have gone unreported: before attaching, and at each loss of records.
	gaps int64
}

func openPerf(s *session, rate int) (*perfSampler, error) {
	events, err := openEvents(rate)
	if err != nil {
		return nil, err
	}
	if s.PID != 0 {
		if err := events.attach(s.PID); err != nil {
			events.close()
			return nil, err
		}
	}
	s.hidesKernel = events.attr.Bits&unix.PerfBitExcludeKernel != 0
	s.samples.inCycles, s.samples.period = events.attr.Type == unix.PERF_TYPE_HARDWARE, time.Second/time.Duration(rate)
	kernel := &region{regionKey{module: &module{path: kernelName}, size: 1}, kernelStart}
	return &perfSampler{session: s, perfEvents: events, threads: map[int]*thread{}, kernel: location{region: kernel}, gaps: 1}, nil
}

func (p *perfSampler) run() error {
	if err := p.target.start(nil); err != nil {
		return err
	}
	var fds []unix.PollFd
	for _, r := range p.rings {
		fds = append(fds, unix.PollFd{Fd: int32(r.fd), Events: unix.POLLIN})
	}
	for p.drain(); p.proceed(); p.drain() {
		if p.target.reap(); !p.target.ended {
			wait(fds, maxWait)
			p.target.reap()
		}
	}
	p.samples.lost = max(p.samples.lost, p.lost()) // a record of the last loss would come only with the next sample
	return nil
}

// drain handles the records of all rings in the order of their times. It stops at the time
// that it started: whatever an earlier sample depends on, such as a mapping, is in its ring by then.
func (p *perfSampler) drain() {
	now := readClock(unix.CLOCK_MONOTONIC)
	p.records = p.records[:0]
	for _, r := range p.rings {
		p.records = r.appendRecords(p.records, uint64(now))
	}
	slices.SortStableFunc(p.records, func(a, b perfRecord) int { return cmp.Compare(a.time, b.time) })
	for _, record := range p.records {
		p.handle(record)
	}
	for _, r := range p.rings {
		r.release()
	}
}

func (p *perfSampler) handle(record perfRecord) {
	c := cursor.New(record.body)
	id := func() int { return int(c.U32()) }
	switch record.kind {
	case unix.PERF_RECORD_SAMPLE:
		p.addSample(p.thread(id(), id()), record.misc, &c)
	case unix.PERF_RECORD_MMAP2:
		p.addMapping(p.thread(id(), id()), record.misc, &c)
	case unix.PERF_RECORD_COMM:
		pid, tid := id(), id()
		if record.misc&unix.PERF_RECORD_MISC_COMM_EXEC != 0 {
			p.threads[tid] = &thread{tid: tid, process: &process{pid: pid, read: p.gaps}}
		}
		p.thread(pid, tid).rename(string(c.CString()))
	case unix.PERF_RECORD_FORK:
		pid, parentPID, tid, parentTID := id(), id(), id(), id()
		child := *p.thread(parentPID, parentTID)
		if child.tid = tid; pid != parentPID {
			child.process = &process{pid, child.name, slices.Clone(child.process.mappings), child.process.read}
		}
		p.threads[tid] = &child
	case unix.PERF_RECORD_EXIT:
		c.Skip(8) // the process and its parent
		delete(p.threads, id())
	case unix.PERF_RECORD_LOST:
		c.Skip(8) // the event
		p.samples.lost += int64(c.U64())
		p.gaps++
	case unix.PERF_RECORD_THROTTLE:
		p.throttled = !p.samples.inCycles // the period of cycles starts so short that it always is
	}
}

// thread returns a thread. If no record has told of it, /proc does.
func (p *perfSampler) thread(pid, tid int) *thread {
	t := p.threads[tid]
	if t == nil {
		t = &thread{tid: tid, process: &process{pid: pid}}
		if tid != pid {
			t.process = p.thread(pid, pid).process
		}
		t.rename(readName(tid))
		p.threads[tid] = t
	}
	return t
}

func (p *perfSampler) addMapping(t *thread, misc uint16, c *cursor.Cursor) {
	const maxBuildIDSize = 20
	start, size, offset := c.U64(), c.U64(), c.U64()
	m := mapping{start: start, end: start + size, offset: offset}
	if misc&unix.PERF_RECORD_MISC_MMAP_BUILD_ID != 0 {
		length := uint8(c.U32())
		m.file.buildID = hex.EncodeToString(c.Bytes(maxBuildIDSize)[:length])
	} else {
		c.Skip(8) // the device
		m.file.inode = c.U64()
		c.Skip(8) // the inode's generation
	}
	c.Skip(8) // the protection and flags
	m.file.path = string(c.CString())
	m.region = p.modules.regionOf(m, t.tid)
	t.process.add(m)
}

func (p *perfSampler) addSample(t *thread, misc uint16, c *cursor.Cursor) {
	if t.process.read != p.gaps {
		t.process.read = p.gaps
		t.readMappings(&p.modules)
	}
	c.Skip(8) // the time
	period := c.U64()
	p.chain = p.chain[:0]
	for range c.Count(c.U64(), 8) {
		p.chain = append(p.chain, c.U64())
	}
	var st stack
	if c.U64() == unix.PERF_SAMPLE_REGS_ABI_64 {
		var buffer [64]uint64
		values := buffer[:bits.OnesCount64(p.attr.Sample_regs_user)]
		for i := range values {
			values[i] = c.U64()
		}
		registers := unwind.FromPerf(architecture, p.attr.Sample_regs_user, values)
		memory := c.Bytes(c.U64())
		memory = memory[:min(c.U64(), uint64(len(memory)))]
		st = p.unwind(t.process, registers, &unwind.StackCopy{Start: registers.SP(), Data: memory}, p.chain)
	}
	if misc&unix.PERF_RECORD_MISC_CPUMODE_MASK == unix.PERF_RECORD_MISC_KERNEL {
		st.id = p.samples.push(st.id, p.kernel)
	}
	p.samples.add(t, st, weight{count: 1, cpu: int64(period)})
}
