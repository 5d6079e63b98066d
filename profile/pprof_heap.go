package profile

import (
	"math"
	"slices"
	"strings"

	pprof "github.com/google/pprof/profile"
)

// countHeapSamples fills in how many samples are behind one type of a heap profile, and does nothing for other types.
//
// The profiler takes a sample every Period bytes on average, so it catches an object of some
// size with the chance 1 - exp(-size/Period). It then divides what it caught by that chance.
func (r *pprofReader) countHeapSamples(index int, observations []Observation) {
	kind, _, _ := strings.Cut(r.source.SampleType[index].Type, "_")
	typeNamed := func(name string) int {
		return slices.IndexFunc(r.source.SampleType, func(t *pprof.ValueType) bool { return t.Type == name })
	}
	objects, space := typeNamed(kind+"_objects"), typeNamed(kind+"_space")
	if objects < 0 || space < 0 || r.source.Period <= 0 {
		return
	}
	for i, group := range r.groupOf {
		if group == lostGroup || r.value(i, index) <= 0 {
			continue
		}
		n := float64(max(r.value(i, objects), 1))
		size := float64(r.value(i, space)) / n
		caught := max(math.Round(n*-math.Expm1(-size/float64(r.source.Period))), 1)
		o := &observations[group]
		o.Count = uint32(min(float64(o.Count)+caught, math.MaxUint32))
	}
}
