package compare

import (
	"math"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

const (
	// deviations is how many standard deviations a sampled change must exceed. With
	// thousands of lines, the customary two would flag dozens by chance.
	deviations = 3
	// drift is the relative change that two runs of one program show even with
	// endless samples: clock speed, caches and other processes differ.
	drift = 0.05
	// branchSampleWeight is the instructions in one sample of a branch profile that
	// does not say how many it holds: 32 records, about 8 instructions apart.
	branchSampleWeight = 32 * 8
)

// An amount is what one profile says of a line or function.
type amount struct{ count, weight uint64 }

func lineAmount(l *heat.Line) amount { return amount{l.Count, l.Weight} }

func functionAmount(f *heat.Function) amount { return amount{f.Entries, f.Weight} }

// A side is what the judge needs to know of one profile.
type side struct {
	basis        symbolized.Basis
	total        float64
	sampleWeight float64 // of one sample; 0 if the counts are exact
	withheld     float64 // the share that belongs on lines but could not be put there
}

func newSide(h *heat.Heat) side {
	s := side{basis: h.Metric.Basis, total: max(float64(h.Total), 1), sampleWeight: sampleWeight(h)}
	for _, reason := range []symbolized.Reason{
		symbolized.NoDebugInfo, symbolized.NoSymbol, symbolized.BinaryMissing, symbolized.Mismatched,
		symbolized.Ambiguous, symbolized.FunctionOnly, symbolized.Untranslated,
	} {
		s.withheld += h.Share(h.Unattributed[reason])
	}
	return s
}

func sampleWeight(h *heat.Heat) float64 {
	switch {
	case h.Samples > 0:
		return float64(h.Total) / float64(h.Samples)
	case h.Metric.Basis == symbolized.Counted:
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

// hides reports whether s withholds so much more than other does that an amount
// of other's, which s lacks, may be in that part.
func (s side) hides(a amount, other side) bool {
	return s.withheld-other.withheld > float64(a.weight)/other.total/2
}

// relative reports whether only the ratios between the counts have a meaning.
func (s side) relative() bool { return s.basis == symbolized.Branches || s.basis == symbolized.Probes }

// A judge tells a change from noise.
type judge struct{ base, current side }

func newJudge(base, current *heat.Heat) judge { return judge{newSide(base), newSide(current)} }

func (j judge) both(was, now amount) *heat.Base {
	return &heat.Base{Count: was.count, Weight: was.weight, Trend: j.trend(was, now)}
}

// absentBefore returns the Base of something that the baseline has no count for: zero if it
// is new or drew no samples, and nil if it may have run without the baseline knowing.
func (j judge) absentBefore(now amount, isNew bool) *heat.Base {
	if isNew || j.base.basis == symbolized.Samples && !j.base.hides(now, j.current) {
		return j.both(amount{}, now)
	}
	return nil
}

// absentNow returns the Base of something that only the baseline counts.
func (j judge) absentNow(was amount) *heat.Base {
	base := j.both(was, amount{})
	if j.current.hides(was, j.base) {
		base.Trend = heat.Same
	}
	return base
}

func (j judge) trend(was, now amount) heat.Trend {
	before, after := float64(was.weight), float64(now.weight)
	if was.weight == 0 && was.count > 0 || now.weight == 0 && now.count > 0 {
		// A line that is only an inlined call weighs nothing, however often it runs.
		before, after = float64(was.count), float64(now.count)
	}
	trend := j.weightTrend(before, after)
	// Relative counts all fall in a shorter run, and all other shares rise when one falls.
	// Only a change in both is a change in the code.
	if (j.base.relative() || j.current.relative()) && j.shareTrend(before, after) != trend {
		return heat.Same
	}
	return trend
}

// weightTrend takes the number of samples in each weight to be Poisson.
func (j judge) weightTrend(before, after float64) heat.Trend {
	variance := before*j.base.sampleWeight + after*j.current.sampleWeight
	noise := deviations * math.Sqrt(variance)
	if j.base.sampleWeight > 0 || j.current.sampleWeight > 0 {
		noise = max(noise, drift*before)
	}
	return direction(after-before, noise)
}

// shareTrend takes the number of samples in each share to be binomial.
func (j judge) shareTrend(before, after float64) heat.Trend {
	p, q := min(before/j.base.total, 1), min(after/j.current.total, 1)
	variance := p*(1-p)*j.base.sampleWeight/j.base.total + q*(1-q)*j.current.sampleWeight/j.current.total
	return direction(q-p, deviations*math.Sqrt(variance))
}

func direction(change, noise float64) heat.Trend {
	switch {
	case change < -noise:
		return heat.Better
	case change > noise:
		return heat.Worse
	}
	return heat.Same
}
