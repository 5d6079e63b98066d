package symbolized

// A Basis says how counts were obtained, and so how far they can be trusted.
type Basis string

// The bases.
const (
	Counted  Basis = "counted"  // executions, from instrumentation
	Branches Basis = "branches" // executions, from branch records; relative when sampled
	Probes   Basis = "probes"   // executions of source blocks, from pseudo-probes
	Samples  Basis = "samples"  // the summed weights of samples
)

// A Metric is what was counted.
type Metric struct {
	Name  string // "executions", or the profile's own, such as "cycles"
	Basis Basis
	Unit  string // "count", "nanoseconds", "bytes"...
	Event string // for executions, the sampling event that skews them, if known
}
