//go:build linux && (amd64 || arm64)

package record

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/hotlens/hotlens/internal/base/problem"
)

// A target is the process whose end is the end of the recording: a command, or one that was already running.
type target struct {
	pid     int
	command *exec.Cmd // nil for a running process
	limit   time.Duration
	signals chan os.Signal

	started, checked time.Time
	schedule         schedule // of the main thread, when last checked
	first            taskStat // of a running process, when the recording started
	firstSchedule    schedule // likewise

	ended                 bool
	status                unix.WaitStatus
	elapsed, user, system time.Duration
}

func newTarget(o Options) (*target, error) {
	t := &target{pid: o.PID, limit: o.Limit}
	if o.PID == 0 {
		t.command = exec.Command(o.Command[0], o.Command[1:]...)
		t.command.Stdin, t.command.Stdout, t.command.Stderr = os.Stdin, os.Stdout, os.Stderr
		if t.command.Err != nil {
			return nil, startError(o.Command[0], t.command.Err)
		}
	} else if stat, ok := readProcessStat(o.PID); !ok || stat.hasExited() {
		return nil, problem.Problem{Code: "no-process", Message: fmt.Sprintf("there is no process %d", o.PID), Cure: "Find its ID with pgrep or ps."}
	}
	ending := []os.Signal{unix.SIGINT, unix.SIGQUIT, unix.SIGTERM, unix.SIGHUP, unix.SIGUSR1, unix.SIGUSR2}
	t.signals = make(chan os.Signal, len(ending))
	for _, s := range ending {
		if !signal.Ignored(s) { // as under nohup; a handler would keep the command from inheriting that
			signal.Notify(t.signals, s)
		}
	}
	return t, nil
}

func (t *target) close() { signal.Stop(t.signals) }

// start runs the command as a child of the calling thread, or starts the clock on a running process.
func (t *target) start(attributes *syscall.SysProcAttr) error {
	t.started = time.Now()
	if t.command == nil {
		t.first, _ = readProcessStat(t.pid)
		t.firstSchedule = parseSchedule(readProc(t.pid, "schedstat"))
		return nil
	}
	t.command.SysProcAttr = attributes
	if err := t.command.Start(); err != nil {
		return startError(t.command.Args[0], err)
	}
	t.pid = t.command.Process.Pid
	return nil
}

func startError(name string, err error) error {
	const notExecutable, notFound = 126, 127
	cause := errors.Unwrap(err)
	e := StartError{problem.Problem{Code: "cannot-run", Message: fmt.Sprintf("cannot run %s: %v", name, cause)}, notExecutable}
	_, statErr := os.Stat(name)
	switch {
	case errors.Is(err, unix.EPERM):
		return cause // a file gives EACCES, so this is the request to be traced
	case !strings.Contains(name, "/") && statErr == nil:
		e.Status, e.Cure = notFound, fmt.Sprintf("To run the file in this folder, write ./%s.", name)
	case errors.Is(err, exec.ErrNotFound), errors.Is(statErr, fs.ErrNotExist):
		e.Status, e.Cure = notFound, "Build it first, or check its name."
	case errors.Is(err, unix.ENOEXEC), errors.Is(err, fs.ErrNotExist):
		e.Cure = "A program must be built for this system, and a script must start with #! and an interpreter that exists."
	default:
		e.Cure = "Name a file that you may execute."
	}
	return e
}

// reap notes the command's end, if it has come. The tracer does its own waiting instead.
func (t *target) reap() {
	var status unix.WaitStatus
	var usage unix.Rusage
	if t.command != nil {
		if pid, _ := unix.Wait4(t.pid, &status, unix.WNOHANG, &usage); pid == t.pid {
			t.exited(status, &usage)
		}
	}
}

func (t *target) exited(status unix.WaitStatus, usage *unix.Rusage) {
	if t.command != nil {
		t.status, t.user, t.system = status, time.Duration(usage.Utime.Nano()), time.Duration(usage.Stime.Nano())
	}
	t.end()
}

// outcome returns the command's exit status as a shell gives it, and the name of the signal that killed it, if any.
func (t *target) outcome() (status int, signal string) {
	if t.status.Signaled() {
		return 128 + int(t.status.Signal()), t.status.Signal().String()
	}
	return t.status.ExitStatus(), ""
}

func (t *target) end() {
	if !t.ended {
		t.ended, t.elapsed = true, time.Since(t.started)
	}
}

// isOver handles a signal to hotlens, if there is one, and reports whether the recording has ended.
func (t *target) isOver() bool {
	select {
	case s := <-t.signals:
		if t.command == nil {
			t.end()
		} else if !isFromTerminal(s) {
			_ = t.command.Process.Signal(s) // it may just have exited
		}
	default:
	}
	if !t.ended && time.Since(t.checked) >= maxWait {
		t.checked = time.Now()
		t.schedule = cmp.Or(parseSchedule(readProc(t.pid, "schedstat")), t.schedule)
		if t.command == nil {
			t.checkProcess()
		}
	}
	return t.ended
}

// runnable estimates how long the program was on a processor or queued for one. On a busy machine
// that is much more than its CPU time. All threads are taken to have fared as the main one did.
func (t *target) runnable() time.Duration {
	cpu, queued := t.schedule.cpu-t.firstSchedule.cpu, t.schedule.queued-t.firstSchedule.queued
	return time.Duration(float64(t.user+t.system) * (1 + float64(queued)/float64(max(cpu, time.Millisecond))))
}

func (t *target) checkProcess() {
	stat, ok := readProcessStat(t.pid)
	if ok {
		t.user, t.system = stat.user-t.first.user, stat.system-t.first.system
	}
	if !ok || stat.hasExited() || t.limit > 0 && time.Since(t.started) >= t.limit {
		t.end()
	}
}

// isFromTerminal reports whether a signal can have come from a key, which sends it to the command too.
// Go does not tell who sent a signal, and a second Ctrl-C makes many programs skip their clean-up.
func isFromTerminal(s os.Signal) bool {
	self, _ := readProcessStat(os.Getpid())
	return (s == unix.SIGINT || s == unix.SIGQUIT) && self.foreground == unix.Getpgrp()
}
