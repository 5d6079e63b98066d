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

// copyStack returns the memory from a thread's stack pointer on. It is valid until the next call.
func (tr *tracer) copyStack(t *tracee, r *unwind.Registers) []byte {
	if t.process.find(r.PC) == nil {
		t.readMappings(&tr.modules)
	}
	return t.memoryFile.read(tr.memory, r.SP())
}

// sampleStop copies what it needs of a stopped thread. The function that it returns does the rest, once the thread runs again.
func (tr *tracer) sampleStop(t *tracee, r registers) (finish func()) {
	_, inCall := r.systemCall()
	cpu := t.takeCPU(inCall, t.cpuTime())
	if !r.isNative() {
		return func() { tr.charge(t, stack{}, cpu) }
	}
	t.lastStopped = r.forUnwinding()
	memory := tr.copyStack(t, &t.lastStopped)
	return func() { tr.charge(t, tr.unwind(t.process, t.lastStopped, memory), cpu) }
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
	memory := tr.copyStack(t, &r)
	if t.readSchedule() != t.schedule {
		return // it woke while its stack was copied
	}
	if st := tr.unwind(t.process, r, memory); wasStopped || st.end == stackComplete {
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
