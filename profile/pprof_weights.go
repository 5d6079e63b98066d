package profile

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	pprof "github.com/google/pprof/profile"

	"github.com/hotlens/hotlens/internal/base/saturate"
)

func (r *pprofReader) addSeries(index int) {
	t := r.source.SampleType[index]
	s := &Series{Metric: cmp.Or(t.Type, metricOf("")), Basis: Samples, Unit: cmp.Or(t.Unit, unitCount)}
	if slices.ContainsFunc(r.Series, func(other *Series) bool { return other.Metric == s.Metric }) {
		s.Metric = fmt.Sprintf("%s#%d", s.Metric, index+1)
	}
	weights, observations, shrunk := r.weigh(index)
	negative := false
	for i, group := range r.groupOf {
		value := r.value(i, index)
		if negative = negative || value < 0; group == lostGroup {
			saturate.Grow(&s.Lost, uint64(max(value, 0)))
		}
	}
	if negative {
		r.warn("negative-values", "To see what shrank, compare the two profiles with hotlens diff.",
			"%s is a difference, and only what grew is shown, so sums over callers and functions may be too high; places that shrank: %d", s.Metric, shrunk)
	}
	s.SampleCount = r.countSamples(observations)
	r.countHeapSamples(index, observations)
	r.stacks.fill(s, weights, observations)
	r.Series = append(r.Series, s)
}

// weigh returns the net value of each stack and group, and how many places were negative and are now 0.
// A loss is taken from its own stack first, and then from the others that were sampled at the same place.
func (r *pprofReader) weigh(index int) (weights []uint64, observations []Observation, shrunk int) {
	stacks := r.stacks.stacks
	weights, losses := make([]uint64, len(stacks)), make([]uint64, len(stacks))
	observations = slices.Clone(r.groups)
	for i, group := range r.groupOf {
		if group == lostGroup {
			continue
		}
		o := &observations[group]
		if value := r.value(i, index); value >= 0 {
			saturate.Grow(&o.Weight, uint64(value))
		} else {
			saturate.Grow(&losses[o.Sample], -uint64(value))
		}
	}
	cancel := func(gain, loss uint64) (uint64, uint64) { return saturate.Sub(gain, loss), saturate.Sub(loss, gain) }
	for i := range observations {
		o := &observations[i]
		o.Weight, losses[o.Sample] = cancel(o.Weight, losses[o.Sample])
	}
	lossAt := map[PlaceID]uint64{}
	for i, loss := range losses {
		if loss > 0 {
			lossAt[stacks[i][0]] = saturate.Add(lossAt[stacks[i][0]], loss)
		}
	}
	for i := range observations {
		o := &observations[i]
		if leaf := stacks[o.Sample][0]; lossAt[leaf] > 0 {
			if o.Weight, lossAt[leaf] = cancel(o.Weight, lossAt[leaf]); lossAt[leaf] == 0 {
				delete(lossAt, leaf)
			}
		}
		saturate.Grow(&weights[o.Sample], o.Weight)
	}
	return weights, observations, len(lossAt)
}

// countSamples fills in the counts that CPU profiles have as a type of their own, and returns their sum.
func (r *pprofReader) countSamples(observations []Observation) (total uint64) {
	index := slices.IndexFunc(r.source.SampleType, func(t *pprof.ValueType) bool { return t.Type == "samples" && t.Unit == unitCount })
	if index < 0 {
		return 0
	}
	for i, group := range r.groupOf {
		if group == lostGroup {
			continue
		}
		o, count := &observations[group], uint64(max(r.value(i, index), 0))
		o.Count = uint32(min(uint64(o.Count)+count, math.MaxUint32))
		saturate.Grow(&total, count)
	}
	return total
}
