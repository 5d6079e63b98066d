//go:build linux && (amd64 || arm64)

package record

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/hotlens/hotlens/internal/base/problem"
)

// Run records a command until it exits, or a running process until it is time to stop.
// While it runs, the signals that would end hotlens go to the command, or end the recording.
func Run(o Options) (recording *Recording, err error) {
	if o.Exact {
		return runExact(o)
	}
	t, err := newTarget(o)
	if err != nil {
		return nil, err
	}
	defer t.close()
	s := newSession(o, t)
	defer s.modules.close()
	onDisposableThread(func() { err = s.sample() })
	if err != nil {
		return nil, err
	}
	return s.recording(), nil
}

// onDisposableThread runs f on a thread that ends with it. Perf events are inherited
// from one thread, and one thread is the tracer: when it ends, the kernel lets go of all tracees.
func onDisposableThread(f func()) {
	done := make(chan any)
	go func() {
		defer func() { done <- recover() }()
		runtime.LockOSThread()
		if unix.Gettid() == unix.Getpid() { // Go never ends the main thread
			defer runtime.UnlockOSThread()
			onDisposableThread(f)
			return
		}
		f()
	}()
	if cause := <-done; cause != nil {
		panic(cause)
	}
}

// A session is the state of one recording that both samplers share.
type session struct {
	Options
	target  *target
	modules modules
	samples samples
	frames  []uint64 // room for one stack

	hidesKernel  bool // the sampler sees only user mode
	throttled    bool // the kernel has lowered the rate
	nextProgress time.Duration
}

func newSession(o Options, t *target) *session {
	return &session{Options: o, target: t, modules: newModules(), samples: newSamples()}
}

// sample runs the best sampler that the system allows.
func (s *session) sample() error {
	var perfErr error
	if !s.Wall {
		var events *perfSampler
		if events, perfErr = openPerf(s, cmp.Or(s.Rate, DefaultRate)); perfErr == nil {
			defer events.close()
			return events.run()
		}
	}
	tracer := newTracer(s, cmp.Or(s.Rate, DefaultPtraceRate))
	defer tracer.close()
	err := tracer.attach()
	if _, notStarted := errors.AsType[StartError](err); notStarted {
		return err
	} else if err != nil {
		return s.refusal(perfErr, err)
	}
	if perfErr != nil && s.Fallback != nil {
		s.Fallback(whyNoPerf(perfErr))
	}
	tracer.run()
	return nil
}

// whyNoPerf words the failure of perf_event_open.
func whyNoPerf(err error) string {
	const strictest = 2 // above it, only root may sample
	setting, _ := os.ReadFile("/proc/sys/kernel/perf_event_paranoid")
	if level, _ := strconv.Atoi(strings.TrimSpace(string(setting))); level > strictest && errors.Is(err, os.ErrPermission) {
		return fmt.Sprintf("perf events are refused (kernel.perf_event_paranoid is %d)", level)
	}
	return fmt.Sprintf("perf events are refused (%v)", err)
}

func (s *session) refusal(perfErr, ptraceErr error) error {
	p := problem.Problem{Code: "record-refused", Message: fmt.Sprintf("--wall needs ptrace, which is refused (%v)", ptraceErr)}
	if perfErr != nil {
		p.Message = fmt.Sprintf("%s, and so is ptrace (%v)", whyNoPerf(perfErr), ptraceErr)
	}
	if s.PID != 0 {
		p.Message = fmt.Sprintf("process %d: %s", s.PID, p.Message)
		p.Cure = "The process must be your own, with no debugger attached. Many systems let you trace only what hotlens starts: use 'hotlens record -- COMMAND'."
	} else {
		p.Cure = "Start the container with --cap-add PERFMON or SYS_PTRACE, and do not run hotlens under a debugger. " +
			"Or have the program write a pprof profile, with Go's runtime/pprof, Rust's pprof crate or gperftools."
	}
	return p
}

// proceed reports progress, and whether the recording goes on.
func (s *session) proceed() bool {
	const progressInterval = 250 * time.Millisecond
	if elapsed := time.Since(s.target.started); s.Progress != nil && elapsed >= s.nextProgress {
		s.nextProgress = elapsed + progressInterval
		s.Progress(elapsed, s.samples.total.count)
	}
	return !s.target.isOver()
}

// wait sleeps until a descriptor is ready or the time is up. The SIGCHLD for a child or tracee
// of this thread ends it early, since the kernel never restarts ppoll after a signal handler.
func wait(fds []unix.PollFd, limit time.Duration) {
	_, _ = unix.Ppoll(fds, new(unix.NsecToTimespec(int64(limit))), nil) // the caller looks for itself at what has happened
}

func readClock(clock int32) time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(clock, &now) // it fails only for a clock that does not exist
	return time.Duration(now.Nano())
}

func (s *session) recording() *Recording {
	r := &Recording{Profile: s.profile(), Samples: s.samples.total.count, Elapsed: s.target.elapsed, Warnings: s.warnings()}
	r.Status, r.Signal = s.target.outcome()
	return r
}
