package compare

import (
	"math"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

const (
	// falseAlarms is the chance that noise alone gets a verdict anywhere in a comparison. Each
	// line has the part of it that its share is, so that thousands of cold lines cannot add up to more.
	falseAlarms = 0.005
	// minChange is the least relative change of a sampled cost that is worth a verdict.
	// Caches and code alignment move costs by less than this from one build to the next.
	minChange = 0.05
	// assumedSpread is how much a line's cost is taken to vary between runs apart
	// from sampling, relative to that cost, until several runs show how much it does.
	assumedSpread = 0.02
	// assumedRuns is how many runs that assumption counts for, so that two or three that happen to agree do not make any change real.
	assumedRuns = 4
	// assumedRandomRuns is the same for random samples, whose variance follows from their number.
	assumedRandomRuns = 40
)

// A series is one cost of a line or function over the runs of one side.
type series struct {
	mean     float64
	sampling float64   // the variance of one run's cost that sampling explains
	random   bool      // the samples are taken at random, so no runs can truly vary less than that
	runs     float64   // how many there are
	values   []float64 // nil unless there are several, and each is known
}

// series takes the number of samples in a weight to be Poisson.
func (s *side) series(a amount, cost int) series {
	runs := float64(s.runs)
	x := series{mean: float64(a.sum[cost]) / runs, runs: runs}
	x.sampling = x.mean * s.sampleWeight
	if s.variance != nil {
		x.sampling = float64(a.variance[cost]) * s.varianceUnit / runs
		x.random = !s.Heat.Metric.IsCPUTime() // as a heap is. The even ticks of a clock can vary far less
	}
	for _, run := range a.perRun {
		x.values = append(x.values, float64(run[cost]))
	}
	return x
}

// dividedBy returns the series with each run's value divided by that run's factor.
func (x series) dividedBy(factors []float64) series {
	if x.values == nil || factors == nil {
		return x
	}
	values := make([]float64, len(x.values))
	x.mean = 0
	for run, value := range x.values {
		values[run] = value / factors[run]
		x.mean += values[run] / x.runs
	}
	x.values = values
	return x
}

// differs is Student's t test of whether after differs from factor times before, and in which
// direction. alpha is the chance of a false verdict. The spread of the runs gives the noise.
func differs(before, after series, factor, alpha float64) heat.Trend {
	var expected [2]float64 // the variance of a run, as assumed
	var squares, freedom float64
	for i, x := range []series{before, after} {
		expected[i] = x.sampling + square(assumedSpread*x.mean)
		if x.values != nil && expected[i] > 0 {
			for _, value := range x.values {
				squares += square(value-x.mean) / expected[i]
			}
			freedom += x.runs - 1
		}
	}
	difference := after.mean - factor*before.mean
	z := math.Abs(difference) / math.Sqrt(square(factor)*expected[0]/before.runs+expected[1]/after.runs)
	if freedom > 0 {
		assumed, most := float64(assumedRuns), math.Inf(1)
		if before.random && after.random {
			assumed, most = assumedRandomRuns, z
		}
		assumed /= max(squares/freedom, 1) // the assumption counts for less, the more the runs contradict it
		z = min(normalDeviate(z/math.Sqrt((squares+assumed)/(freedom+assumed)), freedom+assumed), most)
	}
	if math.Erfc(z/math.Sqrt2) < alpha {
		return direction(difference, minChange*factor*before.mean)
	}
	return heat.Same
}

// normalDeviate returns the z that is as unlikely as a t with some degrees of freedom, by Wallace's approximation.
func normalDeviate(t, freedom float64) float64 {
	return (8*freedom + 1) / (8*freedom + 3) * math.Sqrt(freedom*math.Log1p(t*t/freedom))
}

// A judge tells a change from noise.
type judge struct {
	base, current *side
	pace          pace
}

func (j judge) change(was, now amount, cost int) heat.Change {
	c := heat.Change{Before: heat.Mean(was.sum[cost], j.base.runs), After: heat.Mean(now.sum[cost], j.current.runs)}
	derived := was.sum[cost] == 0 && was.count > 0 || now.sum[cost] == 0 && now.count > 0
	if derived && cost == self && j.base.basis != symbolized.Samples {
		// A line that is only an inlined call weighs nothing, however often it runs.
		was.sum[cost], now.sum[cost] = was.count, now.count
	}
	before, after := j.base.series(was, cost), j.current.series(now, cost)
	switch {
	case j.base.sampleWeight == 0 && j.current.sampleWeight == 0 || before.mean == after.mean:
		c.Trend = direction(after.mean-before.mean, 0)
	case j.base.relative() || j.current.relative():
		c.Trend = j.relativeTrend(before, after)
	default:
		c.Trend, c.Unsure = j.sampledTrend(before, after)
		c.NeedsRuns = c.Unsure && j.needsMoreRuns()
	}
	return c
}

// totalChange judges the totals, which have no other lines to be measured against.
func (j judge) totalChange() heat.Change {
	j.pace.reach = j.pace.drift
	return j.change(j.base.totalAmount(), j.current.totalAmount(), self)
}

func (j judge) shares(before, after series) (p, q float64) {
	return min(before.mean*before.runs/j.base.total, 1), min(after.mean*after.runs/j.current.total, 1)
}

// sampledTrend makes two tests. On a steady machine the plain weights tell best. On an
// unsteady one a change is lost in their spread, and shows only against the pace of the other lines.
func (j judge) sampledTrend(before, after series) (_ heat.Trend, unsure bool) {
	trend, alpha := direction(after.mean-before.mean, 0), falseAlarms*max(j.shares(before, after))
	if j.pace.reach > drift {
		x, y := before.dividedBy(j.pace.base), after.dividedBy(j.pace.current)
		x.sampling, y.sampling = x.sampling+square(x.mean)*j.pace.variance, y.sampling+square(y.mean)*j.pace.variance
		if differs(x, y, j.pace.factor(), alpha) == trend && j.pace.singlesOut(after.mean/before.mean) {
			return trend, false
		}
	}
	drifted := j.pace.steadyFactor(trend)
	expected := drifted
	if j.pace.measured {
		expected = 1 // most of the drift is in the spread already
	}
	switch {
	case differs(before, after, expected, alpha) != trend || direction(after.mean-drifted*before.mean, minChange*before.mean) != trend:
		return heat.Same, false
	case j.pace.suspect:
		return heat.Same, true
	}
	return trend, false
}

// relativeTrend is for counts of which only the ratios mean anything. A shorter run lowers every count, and a
// gain in one place raises every other share. So they have changed only if the weight and the share move the same way.
func (j judge) relativeTrend(before, after series) heat.Trend {
	const deviations = 3
	p, q := j.shares(before, after)
	variance := p*(1-p)*j.base.sampleWeight/j.base.total + q*(1-q)*j.current.sampleWeight/j.current.total
	if trend := differs(before, after, 1, falseAlarms*max(p, q)); trend == direction(q-p, deviations*math.Sqrt(variance)) {
		return trend
	}
	return heat.Same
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

func square(x float64) float64 { return x * x }
