//go:build linux && (amd64 || arm64)

package record

import (
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/hotlens/hotlens/internal/attribute/unwind"
)

// A tracee is a traced thread.
type tracee struct {
	thread
	statFile, scheduleFile, callFile, memoryFile procFile

	interrupted  bool // it has been asked to stop for a sample
	exiting      bool
	continuation *continuation

	stat     taskStat // at the last tick when it had run
	idle     bool     // it was not runnable then
	schedule schedule // likewise

	last        stack            // of its last sample
	lastStopped unwind.Registers // at its last sample that stopped it
	charged     charged
}

// charged is how much of a thread's time its samples have been given.
type charged struct {
	cpu, system time.Duration
	until       time.Time
}

func newTracee(tid int, p *process) *tracee {
	t := &tracee{
		thread: thread{tid: tid, process: p}, charged: charged{until: time.Now()},
		statFile: threadFile(p.pid, tid, "stat"), scheduleFile: threadFile(p.pid, tid, "schedstat"),
		callFile: threadFile(p.pid, tid, "syscall"), memoryFile: threadFile(p.pid, tid, "mem"),
	}
	t.readStat()
	return t
}

func (t *tracee) close() {
	for _, f := range []*procFile{&t.statFile, &t.scheduleFile, &t.callFile, &t.memoryFile} {
		f.close()
	}
	t.interrupted, t.continuation = false, nil
}

// skipPast leaves out the time that the thread used before the recording.
func (t *tracee) skipPast() { t.charged.cpu, t.charged.system = t.cpuTime(), t.stat.system }

func (t *tracee) readStat() {
	stat, ok := parseStat(t.statFile.text())
	if t.idle = stat.state != 'R'; ok {
		t.stat = stat
		t.rename(stat.name)
	}
}

func (t *tracee) readSchedule() schedule { return parseSchedule(t.scheduleFile.text()) }

// cpuTime returns the time that the thread has run. Without the scheduler's figure it is in steps of 10 ms.
func (t *tracee) cpuTime() time.Duration {
	if s := t.readSchedule(); s.turns > 0 {
		return s.cpu
	}
	return t.stat.user + t.stat.system
}

// readBlocked returns the two registers that /proc has of a thread that is not running.
func (t *tracee) readBlocked() (r unwind.Registers, ok bool) {
	fields := strings.Fields(t.callFile.text())
	if len(fields) < 3 {
		return r, false
	}
	sp, _ := strconv.ParseUint(fields[len(fields)-2], 0, 64)
	pc, _ := strconv.ParseUint(fields[len(fields)-1], 0, 64)
	r = unwind.NewRegisters(architecture)
	r.Set(dwarfSP, sp)
	r.SetPC(pc)
	return r, true
}

// handles reports whether the process has a handler for a signal. It takes that for granted of the real-time ones.
func (t *tracee) handles(s unix.Signal) bool {
	stat, _ := parseStat(t.statFile.text())
	return s > unix.SIGSYS || stat.caught>>(s-1)&1 != 0
}

func (t *tracee) interrupt() { t.interrupted = ptrace(unix.PTRACE_INTERRUPT, t.tid, 0) == nil }

func (t *tracee) registers() (r registers, ok bool) {
	err := unix.PtraceGetRegs(t.tid, &r.PtraceRegs)
	return r, err == nil
}

func (t *tracee) setRegisters(r *registers) {
	_ = unix.PtraceSetRegs(t.tid, &r.PtraceRegs) // it fails only for a thread that was killed
}
