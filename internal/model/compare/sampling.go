package compare

import (
	"slices"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

const (
	// branchSampleWeight is the instructions in one sample of a branch profile that
	// does not say how many it holds: 32 records, about 8 instructions apart.
	branchSampleWeight = 32 * 8
	// assumedSamples is how many samples one of several runs is taken to have, if its profile does not say.
	assumedSamples = 1000
	// hiddenFraction is how much of a missing amount the withheld weight must be able to explain.
	// It is less than all, since the amount itself varies from run to run.
	hiddenFraction = 0.5
)

// A sampling describes how precise and how complete one side is.
type sampling struct {
	basis        symbolized.Basis
	total        float64
	sampleWeight float64 // of one sample; 0 if the counts are exact
	withheld     float64 // the weight that may belong on any line
	undescribed  float64 // the weight in code that has no debug info, which may belong on the lines of files that have no counts
}

func samplingOf(of Side) sampling {
	h := of.Heat
	s := sampling{basis: h.Metric.Basis, total: max(float64(h.Total), 1), sampleWeight: sampleWeight(h)}
	if h.Samples == 0 && of.perRun != nil {
		// The sample weight is then only an upper bound, and the spread of the runs tells more.
		s.sampleWeight = min(s.sampleWeight, s.total/float64(of.runs)/assumedSamples)
	}
	for reason, weight := range h.Unattributed {
		switch reason {
		case symbolized.Mismatched, symbolized.Ambiguous, symbolized.FunctionOnly, symbolized.Untranslated:
			s.withheld += float64(weight)
		case symbolized.NoDebugInfo, symbolized.NoSymbol, symbolized.BinaryMissing, symbolized.SystemLibrary:
			s.undescribed += float64(weight)
		}
	}
	return s
}

func sampleWeight(h *heat.Heat) float64 {
	switch {
	case h.Samples > 0:
		return float64(h.Total) / float64(h.Samples)
	case h.Metric.Basis == symbolized.Counted, h.Metric.Method == symbolized.Simulation:
		return 0
	case h.Metric.Basis != symbolized.Samples:
		return branchSampleWeight
	}
	// The lightest line holds at least one sample.
	lightest := h.Total
	for _, f := range h.Files {
		for _, l := range f.Lines {
			if l.Weight > 0 {
				lightest = min(lightest, l.Weight)
			}
		}
	}
	return float64(lightest)
}

// relative reports whether only the ratios between the counts have a meaning.
func (s sampling) relative() bool {
	return s.basis == symbolized.Branches || s.basis == symbolized.Probes
}

// mayHide reports whether a weight that only other has may be missing from s merely
// because s could place less of its own. path is the file that it would be in.
func (s *side) mayHide(sum uint64, path string, other *side) bool {
	here, there := s.withheld, other.withheld
	if f := s.Heat.Files[path]; f == nil || !hasCounts(f) {
		here, there = here+s.undescribed, there+other.undescribed
	}
	// The unplaced share also grows when the rest of the program gets faster, and the unplaced weight when the run gets longer.
	missing := hiddenFraction * float64(sum)
	byShare := here/s.total-there/other.total > missing/other.total
	byWeight := here/float64(s.runs)-there/float64(other.runs) > missing/float64(other.runs)
	return byShare && (byWeight || s.relative() || other.relative())
}

func hasCounts(f *heat.File) bool {
	return slices.ContainsFunc(f.Lines, func(l *heat.Line) bool { return !l.Gone })
}
