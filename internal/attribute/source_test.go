package attribute_test

import (
	"maps"
	"testing"

	"github.com/hotlens/hotlens/internal/attribute"
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/profile"
)

// lineCounts makes a recording in the manner of gcov: counts by line, and no binary.
func lineCounts(basis profile.Basis, counts map[int32]uint64) *attribute.Recording {
	p, series := &profile.Profile{}, &profile.Series{Metric: profile.Executions, Basis: basis, Unit: "count"}
	for line, count := range counts {
		series.Samples = append(series.Samples, profile.Sample{Stack: []profile.PlaceID{profile.PlaceID(len(p.Places))}, Weight: count})
		p.Places = append(p.Places, profile.Place{Kind: profile.Source, Symbol: "f", Source: profile.SourceLine{File: "/a.c", Line: line}})
	}
	return attribute.NewRecording("counts", p, series)
}

func TestCountsOnSourceLinesNeedNoBinary(t *testing.T) {
	for basis, want := range map[profile.Basis]map[int]uint64{
		profile.Counted:  {2: 3, 3: 100, 4: 7, 5: 0}, // only line 5 ran in neither
		profile.Branches: {2: 3, 3: 100, 4: 7},
	} {
		names := &symname.Memo{}
		join := attribute.NewJoin(names)
		join.Add(lineCounts(basis, map[int32]uint64{2: 1, 3: 100, 4: 0, 5: 0}), nil, nil)
		join.Add(lineCounts(basis, map[int32]uint64{2: 2, 3: 0, 4: 7, 5: 0}), nil, nil)
		p := join.Symbolized
		p.Sources = []symbolized.Source{{Recorded: p.Files()[0].File, Path: "/a.c"}}
		h, _ := heat.Of(p, heat.Options{Names: names, Details: true})

		got := map[int]uint64{}
		for _, line := range h.Files["/a.c"].Lines {
			got[line.Line] = line.Count
		}
		if !maps.Equal(got, want) || h.Total != 110 || h.Metric.Basis != symbolized.Basis(basis) {
			t.Errorf("%s: got %v of %d (%s), want %v of 110", basis, got, h.Total, h.Metric.Basis, want)
		}
	}
}
