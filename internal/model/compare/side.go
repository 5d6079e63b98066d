package compare

import (
	"math"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// A Side is the profiles on one side of a comparison. Each of them is one run.
type Side struct {
	Heat *heat.Heat // of their sum

	runs      int
	perRun    []*heat.Heat // nil for one run, or where only the sum is kept
	benchmark bool         // it is of a Go benchmark

	// variance has as its weights the sampling variances of Heat's, in units of
	// varianceUnit. It is nil if all samples weigh about the same.
	variance     *heat.Heat
	varianceUnit float64
}

// NewSide returns the side of a profile whose heat is sum. The profile may be nil, for one run of samples that weigh alike.
func NewSide(p *symbolized.Profile, sum *heat.Heat, options heat.Options) Side {
	s := Side{Heat: sum, runs: 1}
	if p == nil {
		return s
	}
	heatOf := func(p *symbolized.Profile) *heat.Heat {
		h, _ := heat.Of(p, options)
		return h
	}
	s.runs, s.benchmark = max(len(p.Inputs), 1), isGoBenchmark(p)
	if s.runs > 1 && len(p.Samples) > 0 {
		for run := range s.runs {
			s.perRun = append(s.perRun, heatOf(p.Keep(func(sample symbolized.Sample) bool { return p.Labels[sample.Labels].Input == run })))
		}
	}
	if variances, unit := varianceProfile(p); variances != nil {
		s.variance, s.varianceUnit = heatOf(variances), unit
	}
	return s
}

func isGoBenchmark(p *symbolized.Profile) bool {
	return slices.ContainsFunc(p.Symbols, func(s *symbolized.SymbolCounts) bool {
		return strings.HasPrefix(s.Function.Name, "testing.(*B).")
	})
}

// varianceProfile returns p with each weight replaced by its variance, in some unit. Variances add up as weights
// do, so the heat of that profile has the variance of every cost. It is needed where samples differ in weight:
// one of Go's heap samples stands for 32,768 objects of 16 bytes, or for 8 objects of 64 KiB.
func varianceProfile(p *symbolized.Profile) (_ *symbolized.Profile, unit float64) {
	varianceOf := func(s symbolized.Sample) float64 { return float64(s.Weight) * float64(s.Weight) / float64(s.Count) }
	var sum, weight, count float64
	for _, s := range p.Samples {
		if s.Weight == 0 {
			continue
		} else if s.Count == 0 {
			return nil, 0
		}
		sum, weight, count = sum+varianceOf(s), weight+float64(s.Weight), count+float64(s.Count)
	}
	const tolerance = 1.01 // equal samples give 1, but for rounding
	if count == 0 || p.SampleCount > 0 && sum <= tolerance*weight*weight/count {
		return nil, 0
	}
	unit = sum / (1 << 60)
	variances := *p
	variances.Samples = slices.Clone(p.Samples)
	for i, s := range variances.Samples {
		if s.Weight > 0 {
			variances.Samples[i].Weight = uint64(math.Ceil(varianceOf(s) / unit))
		}
	}
	return variances.Keep(func(symbolized.Sample) bool { return true }), unit
}

// costs are the weights of something by each cost, in the order of allCosts.
type costs [3]uint64

func allCosts() [3]heat.Cost { return [...]heat.Cost{heat.Self, heat.Own, heat.Inclusive} }

// The indexes of costs.
const (
	self = iota
	own
	inclusive
)

func lineCosts(l *heat.Line) (c costs) {
	for i, cost := range allCosts() {
		c[i] = cost.OfLine(l)
	}
	return c
}

func functionCosts(f *heat.Function) (c costs) {
	for i, cost := range allCosts() {
		c[i] = cost.OfFunction(f)
	}
	return c
}

func (c costs) plus(other costs) costs {
	for i := range c {
		saturate.Grow(&c[i], other[i])
	}
	return c
}

// An amount is what one side says of a line or function. The zero value is nothing in any run.
type amount struct {
	count         uint64
	sum, variance costs
	perRun        []costs
}

// combine returns the amount whose costs are f of those of a and b.
func (a amount) combine(b amount, f func(a, b costs) costs) amount {
	c := amount{count: saturate.Add(a.count, b.count), sum: f(a.sum, b.sum), variance: f(a.variance, b.variance)}
	for run := range max(len(a.perRun), len(b.perRun)) {
		c.perRun = append(c.perRun, f(a.inRun(run), b.inRun(run)))
	}
	return c
}

func (a amount) plus(b amount) amount { return a.combine(b, costs.plus) }

func (a amount) inRun(run int) costs {
	if a.perRun == nil {
		return costs{}
	}
	return a.perRun[run]
}

// A side is a Side that is ready to be looked into.
type side struct {
	Side
	sampling
	functions map[*heat.Heat]map[rowKey]costs
}

// A rowKey finds a function of a side's heat in the other heats of that side.
type rowKey struct {
	identity
	module  string // only for a function that has no declaration
	inlined bool
}

func keyOf(f *heat.Function) rowKey {
	key := rowKey{identity: bySymbolAndLine(f, f.Path), inlined: f.Inlined}
	if f.Path == "" {
		key.module = f.Module
	}
	return key
}

func newSide(s Side) *side {
	s.Heat = prepare(s.Heat)
	return &side{Side: s, sampling: samplingOf(s), functions: map[*heat.Heat]map[rowKey]costs{}}
}

// amountOf completes an amount with the costs that find gives for each of the other heats.
func (s *side) amountOf(count uint64, sum costs, find func(*heat.Heat) costs) amount {
	a := amount{count: count, sum: sum}
	if s.variance != nil {
		a.variance = find(s.variance)
	}
	for _, h := range s.perRun {
		a.perRun = append(a.perRun, find(h))
	}
	return a
}

func (s *side) totalAmount() amount {
	total := func(h *heat.Heat) costs { return costs{h.Total, h.Total, h.Total} }
	return s.amountOf(0, total(s.Heat), total)
}

func (s *side) lineAmount(l *heat.Line) amount {
	return s.amountOf(l.Count, lineCosts(l), func(h *heat.Heat) costs {
		if f := h.Files[l.Path]; f != nil && f.Line(l.Line) != nil {
			return lineCosts(f.Line(l.Line))
		}
		return costs{}
	})
}

func (s *side) functionAmount(f *heat.Function) amount {
	return s.amountOf(f.Entries, functionCosts(f), func(h *heat.Heat) costs {
		if s.functions[h] == nil {
			s.functions[h] = map[rowKey]costs{}
			for _, f := range slices.Concat(h.Functions, h.InlinedFunctions) {
				s.functions[h][keyOf(f)] = s.functions[h][keyOf(f)].plus(functionCosts(f))
			}
		}
		return s.functions[h][keyOf(f)]
	})
}
