// Package record samples a running program and writes a pprof profile of it.
//
// It asks the kernel for samples through perf_event_open. Where that is refused,
// and to see where a program waits, it stops the threads itself with ptrace. Either
// way it unwinds each stack at once and keeps only sums. For exact counts it runs
// valgrind instead. It knows nothing of the workspace or of how a profile is shown.
package record

import (
	"time"

	pprof "github.com/google/pprof/profile"

	"github.com/hotlens/hotlens/internal/base/problem"
)

// The rates are just off round numbers, so that samples do not keep step with a program's timers.
const (
	// DefaultRate is in samples a second, for each thread.
	DefaultRate = 999
	// DefaultPtraceRate is lower, since each sample stops the thread.
	DefaultPtraceRate = 499
	// MaxRate is the most that the kernel's CPU clock gives.
	MaxRate = 100_000
)

// Options say what to record, and how.
type Options struct {
	Command []string      // the program to run and its arguments, unless PID is set
	PID     int           // a process that is already running
	Limit   time.Duration // with PID, when to stop; 0 means at a signal or at the process's end
	Rate    int           // samples a second; 0 means the default
	Wall    bool          // sample waiting threads too
	Exact   bool          // count every instruction with valgrind, and take no samples

	// Fallback is called before the recording starts, if it will use ptrace because perf events were refused.
	Fallback func(cause string)
	// Progress is called a few times a second. It must not block.
	Progress func(elapsed time.Duration, samples int64)
}

// A Recording is what Run saw.
type Recording struct {
	Profile *pprof.Profile // nil if Exact
	Counts  []byte         // if Exact, a file of callgrind
	Samples int64
	Elapsed time.Duration
	// Status is the command's exit status, or as in a shell 128 plus the signal that killed it.
	Status   int
	Signal   string // the name of that signal, if any
	Warnings []problem.Problem
}

// A StartError means that the command could not be run.
type StartError struct {
	problem.Problem
	Status int // as in a shell: 127 if there is no such command, else 126
}

func (e StartError) Unwrap() error { return e.Problem }
