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
// If lenient, an unknown metric is only a warning.
func chooseMetric(files []*profileFile, wanted string, lenient bool) (profileSet, problem.List, error) {
	var metrics []string
	var warnings problem.List
	for _, file := range files {
		for _, series := range file.Series {
			if !slices.Contains(metrics, series.Metric) {
				metrics = append(metrics, series.Metric)
			}
		}
	}
	i := slices.IndexFunc(metrics, func(m string) bool { return strings.EqualFold(m, wanted) })
	if wanted != "" && i < 0 {
		unknown := problem.Problem{
			Code: codeMetricUnknown, Path: files[0].path,
			Message: fmt.Sprintf("%s has no metric %q", files[0].path, wanted),
			Cure:    "Choose one of: " + strings.Join(metrics, ", ") + ".",
		}
		if !lenient {
			return profileSet{metrics: metrics}, nil, unknown
		}
		warnings.Add(unknown)
	}
	metric := metrics[max(i, 0)]

	unifyUnits(files, metric)
	var first *profile.Series
	files = slices.DeleteFunc(files, func(file *profileFile) bool {
		i := slices.IndexFunc(file.Series, func(s *profile.Series) bool { return s.Metric == metric })
		series := file.Series[max(i, 0)]
		if i < 0 || first != nil && (series.Basis != first.Basis || series.Method != first.Method || series.Unit != first.Unit) {
			warnings.Add(problem.Problem{
				Code: codeNotMerged, Path: file.path,
				Message: fmt.Sprintf("left out %s: its %s (%s) cannot be added to the others' %s", file.path, series.Metric, cmp.Or(string(series.Method), string(series.Basis)), metric),
				Cure:    "Load it by itself.",
			})
			return true
		}
		first = cmp.Or(first, series)
		file.series, file.basis = i, series.Basis
		return false
	})
	return profileSet{files, metric, metrics}, warnings, nil
}
