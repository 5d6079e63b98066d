//go:build linux && (amd64 || arm64)

package record

import (
	"time"

	"github.com/hotlens/hotlens/internal/attribute/unwind"
)

// maxMappingsAge is how long a library that was unloaded may be taken for the one that has its addresses now.
const maxMappingsAge = 20 * time.Millisecond

// scan is one tick. It asks the runnable threads to stop, and with Wall samples the others where they sleep.
func (tr *tracer) scan() {
	for _, t := range tr.tracees {
		if t.interrupted || t.exiting {
			continue
		}
		// Most threads of most programs are still asleep, which is cheap to tell.
		now := t.readSchedule()
		stillAsleep := t.idle && now == t.schedule && now.turns > 0
		if !stillAsleep {
			t.schedule = now
			t.readStat()
		}
		switch {
		case t.idle && !tr.Wall:
		case stillAsleep:
			tr.charge(t, t.last, 0)
		case t.continuation != nil:
			tr.charge(t, t.last, t.takeCPU(true, t.cpuTime()))
		case t.idle:
			tr.refreshMappings(t)
			tr.sampleAsleep(t)
		default:
			tr.refreshMappings(t)
			t.interrupt()
		}
	}
}

func (tr *tracer) refreshMappings(t *tracee) {
	if now := time.Since(tr.target.started); t.process.read == 0 || now-time.Duration(t.process.read) > maxMappingsAge {
		t.readMappings(&tr.modules)
		t.process.read = int64(now)
	}
}

// A liveMemory reads the memory of a thread that is not running, as unwinding asks for it.
type liveMemory struct {
	file   *procFile
	window unwind.StackCopy
	buffer [8 << 10]byte // most stacks fit
}

func (m *liveMemory) Word(address uint64) (uint64, bool) {
	if word, ok := m.window.Word(address); ok {
		return word, true
	}
	start := address &^ 0xff // the next words that are needed may lie a little below
	m.window = unwind.StackCopy{Start: start, Data: m.file.read(m.buffer[:], start)}
	return m.window.Word(address)
}

func (tr *tracer) stackOf(t *tracee, r unwind.Registers) stack {
	if t.process.find(r.PC) == nil {
		t.readMappings(&tr.modules)
	}
	tr.memory.file, tr.memory.window = &t.memoryFile, unwind.StackCopy{}
	return tr.unwind(t.process, r, &tr.memory, nil)
}

// sampleStopped samples a thread in a ptrace stop.
func (tr *tracer) sampleStopped(t *tracee, r registers) {
	var st stack
	if r.isNative() {
		t.lastStopped = r.forUnwinding()
		st = tr.stackOf(t, t.lastStopped)
	}
	_, inCall := r.systemCall()
	tr.charge(t, st, t.takeCPU(inCall, t.cpuTime()))
}

// sampleAsleep samples a thread without waking it, if its stack pointer and PC are enough to
// unwind from. Otherwise it stops the thread once, and uses those registers while it waits there.
func (tr *tracer) sampleAsleep(t *tracee) {
	r, blocked := t.readBlocked()
	if !blocked {
		t.idle = false // look again at the next tick
		return
	}
	wasStopped := r.PC == t.lastStopped.PC && r.SP() == t.lastStopped.SP()
	if wasStopped {
		r = t.lastStopped
	}
	st := tr.stackOf(t, r)
	if t.readSchedule() != t.schedule {
		return // it woke while its stack was read
	}
	if wasStopped || st.end == stackComplete {
		tr.charge(t, st, t.takeCPU(true, t.cpuTime()))
	} else {
		t.interrupt()
	}
}

// takeCPU returns the CPU time for a sample, given all that the thread has used: what no earlier sample got.
//
// A thread that has just woken, and waits for a processor, is found in its system call,
// though its time went elsewhere. So samples in calls get no more than the time in the kernel.
func (t *tracee) takeCPU(inCall bool, used time.Duration) time.Duration {
	cpu := max(used-t.charged.cpu, 0)
	if inCall {
		cpu = min(cpu, max(t.stat.system-t.charged.system, 0))
		t.charged.system += cpu
	}
	t.charged.cpu += cpu
	return cpu
}

// charge adds a sample, with the time by the clock since the thread's last one.
func (tr *tracer) charge(t *tracee, st stack, cpu time.Duration) {
	now := time.Now()
	if tr.Wall || cpu > 0 {
		tr.samples.add(&t.thread, st, weight{count: 1, cpu: int64(cpu), wall: now.Sub(t.charged.until)})
		t.last = st
	}
	t.charged.until = now
}

// chargeRest gives the time since a thread's last sample to that sample. If it has none, the time gets no stack.
func (tr *tracer) chargeRest(t *tracee) {
	if cpu := t.takeCPU(false, t.cpuTime()); tr.samples.total.count > 0 && (tr.Wall || cpu > 0) {
		tr.samples.add(&t.thread, t.last, weight{cpu: int64(cpu), wall: time.Since(t.charged.until)})
	}
}
