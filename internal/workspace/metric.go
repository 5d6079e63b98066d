package workspace

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/profile"
)

// chooseMetric picks a series of each profile. Only those of one metric and basis can be summed.
func (a *attempt) chooseMetric(wanted string) error {
	metrics := &a.snapshot.Metrics
	for _, file := range a.files {
		for _, series := range file.Series {
			if !slices.Contains(*metrics, series.Metric) {
				*metrics = append(*metrics, series.Metric)
			}
		}
	}
	i := slices.IndexFunc(*metrics, func(m string) bool { return strings.EqualFold(m, wanted) })
	if wanted != "" && i < 0 {
		unknown := problem.Problem{
			Code: "metric-unknown", Path: a.files[0].path,
			Message: fmt.Sprintf("%s has no metric %q", a.files[0].path, wanted),
			Cure:    "Choose one of: " + strings.Join(*metrics, ", ") + ".",
		}
		if !a.live { // an editor's setting outlives the profile that it was chosen for
			return unknown
		}
		a.warn(unknown)
	}
	metric := (*metrics)[max(i, 0)]
	a.metric = metric

	var first *profile.Series
	a.files = slices.DeleteFunc(a.files, func(file *profileFile) bool {
		i := slices.IndexFunc(file.Series, func(s *profile.Series) bool { return s.Metric == metric })
		series := file.Series[max(i, 0)]
		if i < 0 || first != nil && (series.Basis != first.Basis || series.Unit != first.Unit) {
			a.warn(problem.Problem{
				Code: codeNotMerged, Path: file.path,
				Message: fmt.Sprintf("left out %s: its %s (%s) cannot be added to the others' %s", file.path, series.Metric, series.Basis, metric),
				Cure:    "Load it by itself.",
			})
			return true
		}
		first = cmp.Or(first, series)
		file.series = i
		return false
	})
	return nil
}
