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
	// hiddenFraction is how much of a missing amount the withheld weight must be able to explain.
	// It is less than all, since the amount itself varies from run to run.
	hiddenFraction = 0.5
)

// An amount is what one profile says of a line or function.
type amount struct{ count, weight uint64 }

func lineAmount(l *heat.Line) amount { return amount{l.Count, l.Weight} }

func functionAmount(f *heat.Function) amount { return amount{f.Entries, f.Weight} }

// A sampling describes how precise and how complete one profile is.
type sampling struct {
	basis        symbolized.Basis
	total        float64
	sampleWeight float64 // of one sample; 0 if the counts are exact
	withheld     float64 // the share that belongs on lines but could not be put there
}

func samplingOf(h *heat.Heat) sampling {
	s := sampling{basis: h.Metric.Basis, total: max(float64(h.Total), 1), sampleWeight: sampleWeight(h)}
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

// mayHide reports whether an amount that only other has may be missing from s merely
// because s could place less of its weight on lines.
func (s sampling) mayHide(a amount, other sampling) bool {
	return s.withheld-other.withheld > hiddenFraction*float64(a.weight)/other.total
}

// relative reports whether only the ratios between the counts have a meaning.
func (s sampling) relative() bool {
	return s.basis == symbolized.Branches || s.basis == symbolized.Probes
}

// A significanceTest tells a change from noise.
type significanceTest struct{ base, current sampling }

func newSignificanceTest(base, current *heat.Heat) significanceTest {
	return significanceTest{samplingOf(base), samplingOf(current)}
}

func (t significanceTest) compare(was, now amount) *heat.Base {
	return &heat.Base{Count: was.count, Weight: was.weight, Trend: t.trend(was, now)}
}

// onlyInCurrent returns the Base of something that the baseline has no count for: zero if it
// is new or drew no samples, and nil if it may have run without the baseline knowing.
func (t significanceTest) onlyInCurrent(now amount, isNew bool) *heat.Base {
	if isNew || t.base.basis == symbolized.Samples && !t.base.mayHide(now, t.current) {
		return t.compare(amount{}, now)
	}
	return nil
}

// onlyInBase returns the Base of something that only the baseline counts.
func (t significanceTest) onlyInBase(was amount) *heat.Base {
	base := t.compare(was, amount{})
	if t.current.mayHide(was, t.base) {
		base.Trend = heat.Same
	}
	return base
}

func (t significanceTest) trend(was, now amount) heat.Trend {
	before, after := float64(was.weight), float64(now.weight)
	if was.weight == 0 && was.count > 0 || now.weight == 0 && now.count > 0 {
		// A line that is only an inlined call weighs nothing, however often it runs.
		before, after = float64(was.count), float64(now.count)
	}
	trend := t.weightTrend(before, after)
	// A shorter run lowers every count, and a gain in one place raises every other share.
	// So relative counts have changed only if the weight and the share move the same way.
	if (t.base.relative() || t.current.relative()) && t.shareTrend(before, after) != trend {
		return heat.Same
	}
	return trend
}

// weightTrend takes the number of samples in each weight to be Poisson.
func (t significanceTest) weightTrend(before, after float64) heat.Trend {
	variance := before*t.base.sampleWeight + after*t.current.sampleWeight
	noise := deviations * math.Sqrt(variance)
	if t.base.sampleWeight > 0 || t.current.sampleWeight > 0 {
		noise = max(noise, drift*before)
	}
	return direction(after-before, noise)
}

// shareTrend takes the number of samples in each share to be binomial.
func (t significanceTest) shareTrend(before, after float64) heat.Trend {
	p, q := min(before/t.base.total, 1), min(after/t.current.total, 1)
	variance := p*(1-p)*t.base.sampleWeight/t.base.total + q*(1-q)*t.current.sampleWeight/t.current.total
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
