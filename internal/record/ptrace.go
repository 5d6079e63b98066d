//go:build linux && (amd64 || arm64)

package record

import (
	"errors"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	traceOptions = unix.PTRACE_O_TRACECLONE | unix.PTRACE_O_TRACEFORK | unix.PTRACE_O_TRACEVFORK |
		unix.PTRACE_O_TRACEEXEC | unix.PTRACE_O_TRACEEXIT | unix.PTRACE_O_TRACESYSGOOD
	// syscallStop is the signal of a stop at the start or end of a system call.
	syscallStop = unix.SIGTRAP | 0x80

	// maxTracerWait bounds how long a stopped thread waits if its SIGCHLD came just before the tracer slept.
	maxTracerWait = 2 * time.Millisecond
	// Looking at the threads may take one part in maxScanLoad of the time. With very many of them, the rate drops.
	maxScanLoad = 4
	// maxDetachWait is how long a thread in an uninterruptible sleep may delay the end.
	maxDetachWait = time.Second
)

// A tracer samples with ptrace. This file follows the threads through their stops; ptrace_sample.go weighs them.
//
// It seizes them, rather than stopping them with signals, so the kernel lets them run on if hotlens dies.
type tracer struct {
	*session
	tracees map[int]*tracee
	memory  liveMemory
}

func newTracer(s *session, rate int) *tracer {
	s.samples.period = time.Second / time.Duration(rate)
	return &tracer{session: s, tracees: map[int]*tracee{}}
}

func ptrace(request, tid int, data uintptr) error {
	if _, _, errno := unix.Syscall6(unix.SYS_PTRACE, uintptr(request), uintptr(tid), 0, data, 0, 0); errno != 0 {
		return errno
	}
	return nil
}

// attach starts the command, or seizes the running process.
func (tr *tracer) attach() error {
	if tr.PID != 0 {
		return errors.Join(tr.target.start(nil), tr.seizeThreads())
	}
	// Go can start a child only with PTRACE_TRACEME, under which it cannot be interrupted. So it is let go
	// with a SIGSTOP before its first instruction, and seized. The death signal wakes it if hotlens dies meanwhile.
	if err := tr.target.start(&syscall.SysProcAttr{Ptrace: true, Pdeathsig: unix.SIGCONT}); err != nil {
		return err
	}
	pid := tr.target.pid
	_, err := unix.Wait4(pid, nil, 0, nil)
	if err == nil {
		err = ptrace(unix.PTRACE_DETACH, pid, uintptr(unix.SIGSTOP))
	}
	if err == nil {
		_, err = unix.Wait4(pid, nil, unix.WUNTRACED, nil)
	}
	if err == nil {
		err = ptrace(unix.PTRACE_SEIZE, pid, traceOptions)
	}
	if err != nil {
		return errors.Join(err, tr.target.command.Process.Kill())
	}
	tr.target.started = time.Now()
	tr.tracee(pid)
	return tr.target.command.Process.Signal(unix.SIGCONT)
}

// seizeThreads seizes the threads of the running process, until it finds no new one.
func (tr *tracer) seizeThreads() error {
	for found := true; found; {
		found = false
		for _, tid := range readThreads(tr.PID) {
			if tr.tracees[tid] != nil {
				continue
			}
			// A later thread may have exited, or be traced already since its creator is.
			if err := ptrace(unix.PTRACE_SEIZE, tid, traceOptions); err == nil {
				tr.tracee(tid).skipPast()
				found = true
			} else if len(tr.tracees) == 0 {
				return err
			}
		}
	}
	return nil
}

// tracee returns a traced thread. A new one stops before it runs, and is first seen then.
func (tr *tracer) tracee(tid int) *tracee {
	if t := tr.tracees[tid]; t != nil {
		return t
	}
	p := &process{pid: readPID(tid)}
	if main := tr.tracees[p.pid]; main != nil {
		p = main.process
	}
	tr.tracees[tid] = newTracee(tid, p)
	return tr.tracees[tid]
}

func (tr *tracer) forget(tid int) {
	if t := tr.tracees[tid]; t != nil {
		t.close()
		delete(tr.tracees, tid)
	}
}

func (tr *tracer) run() {
	for next := time.Now().Add(tr.samples.period); tr.proceed(); {
		if now := time.Now(); !now.Before(next) {
			before := readClock(unix.CLOCK_THREAD_CPUTIME_ID)
			tr.scan()
			cost := readClock(unix.CLOCK_THREAD_CPUTIME_ID) - before
			late := now.Sub(next) % tr.samples.period // ticks that were missed are not made up for
			next = now.Add(max(tr.samples.period-late, maxScanLoad*cost))
		}
		if !tr.serveStop() {
			wait(nil, min(max(time.Until(next), 0), maxTracerWait))
		}
	}
	for _, t := range tr.tracees {
		if !t.exiting {
			tr.chargeRest(t)
		}
	}
}

// close waits until no thread is in the middle of something that the tracer began. They are let go when its thread ends.
func (tr *tracer) close() {
	for _, t := range tr.tracees {
		for deadline := time.Now().Add(maxDetachWait); (t.interrupted || t.continuation != nil) && time.Now().Before(deadline); {
			if !t.interrupted {
				t.interrupt()
			}
			if !tr.serveStop() {
				wait(nil, maxTracerWait)
			}
		}
	}
	for tid := range tr.tracees {
		tr.forget(tid)
	}
}

// serveStop handles one stop or exit of a thread, and reports whether there was one.
func (tr *tracer) serveStop() bool {
	var status unix.WaitStatus
	var usage unix.Rusage
	tid, err := unix.Wait4(-1, &status, unix.WNOHANG|unix.WALL|unix.WNOTHREAD, &usage)
	switch {
	case err != nil || tid == 0:
		return false
	case status.Stopped():
		tr.stopped(tid, status.StopSignal(), int(status>>16))
	default:
		tr.forget(tid)
		if tid == tr.target.pid {
			tr.target.exited(status, &usage)
		}
	}
	return true
}

// stopped resumes a thread as if it had not been traced, and takes the sample that was asked of it.
func (tr *tracer) stopped(tid int, signal unix.Signal, event int) {
	if event == unix.PTRACE_EVENT_EXEC {
		tr.replaceAtExec(tid)
	}
	t := tr.tracee(tid)
	if c := t.continuation; c != nil && signal == syscallStop && !c.entered {
		c.entered, t.interrupted = true, false
	} else if c != nil {
		t.endContinuation(signal == syscallStop)
	}
	r, ok := t.registers()
	if ok && t.interrupted { // any stop takes the place of the one that was asked for
		tr.sampleStopped(t, r)
	}
	t.interrupted = false

	request, deliver := unix.PTRACE_CONT, unix.Signal(0)
	switch {
	case event == unix.PTRACE_EVENT_EXIT:
		t.exiting = true
		tr.chargeRest(t)
	case event == unix.PTRACE_EVENT_STOP && signal != unix.SIGTRAP: // job control has stopped it, until a SIGCONT
		request = unix.PTRACE_LISTEN
	case event == unix.PTRACE_EVENT_STOP:
		t.repairCall(r, false)
	case event == 0 && signal != syscallStop:
		deliver = signal
		_, inCall := r.systemCall()
		t.repairCall(r, inCall && t.handles(signal))
	}
	if t.continuation != nil {
		request = unix.PTRACE_SYSCALL
	}
	_ = ptrace(request, tid, uintptr(deliver)) // it fails only for a thread that was killed, whose exit comes next
}

// replaceAtExec starts a thread anew. The one that called exec takes the ID of the main thread.
func (tr *tracer) replaceAtExec(pid int) {
	former, _ := unix.PtraceGetEventMsg(pid)
	next := newTracee(pid, &process{pid: pid})
	if t := tr.tracees[int(former)]; t != nil {
		next.charged = t.charged
	}
	tr.forget(int(former))
	tr.forget(pid)
	tr.tracees[pid] = next
}
