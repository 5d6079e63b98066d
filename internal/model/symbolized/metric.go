package symbolized

import (
	"slices"
	"strings"
)

// A Basis says how counts were obtained, and so how far they can be trusted.
type Basis string

// The bases.
const (
	Counted  Basis = "counted"  // executions, from instrumentation
	Branches Basis = "branches" // executions, from branch records; relative when sampled
	Probes   Basis = "probes"   // executions of source blocks, from pseudo-probes
	Samples  Basis = "samples"  // the summed weights of samples
)

// A Method is a way to count that tells more than the Basis does. Most metrics have none.
type Method string

// The methods.
const (
	Simulation Method = "simulation" // valgrind counted every event of the real binary
	Coverage   Method = "coverage"   // executions of source lines, in a build that was made for that
)

// A Metric is what was counted.
type Metric struct {
	Name  string // "executions", or the profile's own, such as "cycles"
	Basis Basis
	Unit  string // "count", "nanoseconds", "bytes"...
	Event string // for executions, the sampling event that skews them, if known

	Method Method
}

// IsCPUTime reports whether the metric grows only while the program is on a processor, and at about an even rate.
func (m Metric) IsCPUTime() bool {
	name, _, _ := strings.Cut(m.Name, ":") // perf's modifiers
	return m.Basis == Samples && (slices.Contains([]string{"cpu", "cpu-clock", "task-clock", "samples"}, name) || strings.Contains(name, "cycles"))
}
