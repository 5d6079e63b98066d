package wording

import "github.com/hotlens/hotlens/internal/model/symbolized"

// Method says how a metric was counted, or returns "" if its basis tells all.
func Method(m symbolized.Metric) string {
	switch m.Method {
	case symbolized.Simulation:
		return "counted by valgrind"
	case symbolized.Coverage:
		return "from coverage: counts of the source in another build, not of the optimized code"
	}
	return ""
}

// WeightName says what the weights of a metric measure. Those of executions are not how often a line ran.
func WeightName(m symbolized.Metric) string {
	switch {
	case m.Basis == symbolized.Samples:
		return m.Name
	case m.Basis != symbolized.Counted:
		return "weight"
	case m.Method == symbolized.Coverage:
		return "lines run"
	}
	return "instructions"
}
