//go:build linux && (amd64 || arm64)

package record

import (
	"fmt"
	"time"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/present/wording"
)

const (
	// minAdvised is the least time worth a warning. Starting any program takes some in the kernel and on the disk.
	minAdvised = 200 * time.Millisecond
	// A program has mostly waited if it was runnable for less than this share of its time.
	minBusyShare = 0.5
	// Hidden kernel time above this share of the CPU time is enough to change which line costs most.
	maxHiddenShare = 0.25
)

// warnings says what the profile lacks.
func (s *session) warnings() (warnings []problem.Problem) {
	warn := func(code, cure, format string, args ...any) {
		warnings = append(warnings, problem.Problem{Code: code, Message: fmt.Sprintf(format, args...), Cure: cure})
	}
	t, taken := s.target, s.samples.total.count
	cpu := t.user + t.system
	switch {
	case !s.Wall && t.elapsed >= minAdvised && t.runnable().Seconds() < minBusyShare*t.elapsed.Seconds():
		warn("mostly-waiting", "To see where it waits, record with --wall.",
			"the program mostly waited: it used %s of CPU time in %s", duration(cpu), duration(t.elapsed))
	case taken == 0:
		warn("no-samples", "Give it more work, or raise --rate.", "the program ended after %s, before the first sample", duration(t.elapsed))
	case s.hidesKernel && t.system >= minAdvised && t.system.Seconds() > maxHiddenShare*cpu.Seconds():
		warn("kernel-hidden", "To see that time on the lines that cause it, record with --wall.",
			"%s of the CPU time was in the kernel, which this system does not let you sample", wording.Percent(t.system.Seconds()/cpu.Seconds()))
	}
	if lost := s.samples.lost; lost > 0 {
		warn("samples-lost", "Lower --rate, or record while the machine is less busy.",
			"%s of %s samples were lost, since hotlens did not read them in time", wording.Digits(uint64(lost)), wording.Digits(uint64(lost+taken)))
	}
	if s.throttled {
		warn("samples-throttled", "Lower --rate.", "the kernel took fewer samples than were asked for, so the times are too low")
	}
	return warnings
}

func duration(d time.Duration) string { return wording.Short(uint64(d), "nanoseconds") }
