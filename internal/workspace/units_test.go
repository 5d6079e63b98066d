package workspace

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"github.com/hotlens/hotlens/internal/testkit/toolchain"
	"github.com/hotlens/hotlens/internal/workspace/config"
)

func TestSumsScaleTheirUnits(t *testing.T) {
	root := t.TempDir()
	for unit, value := range map[string]int64{"milliseconds": 2, "microseconds": 30, "nanoseconds": 400} {
		f := &profile.Function{ID: 1, Name: "f", Filename: "a.c"}
		at := []*profile.Location{{ID: 1, Line: []profile.Line{{Function: f, Line: 1}}, IsFolded: true}}
		p := &profile.Profile{
			SampleType: []*profile.ValueType{{Type: "cpu", Unit: unit}}, Function: []*profile.Function{f}, Location: at,
			Sample: []*profile.Sample{{Location: at, Value: []int64{value}}},
		}
		var content strings.Builder
		if err := p.Write(&content); err != nil {
			t.Fatal(err)
		}
		toolchain.WriteFile(t, filepath.Join(root, unit+".pprof"), content.String())
	}
	for _, placesAtOnce := range []int{defaultPlacesAtOnce, 1} { // with 1, the later profiles are read twice
		h := Load(t.Context(), Request{Root: root, Settings: config.Settings{Profiles: []string{"*.pprof"}}, placesAtOnce: placesAtOnce}, nil).Heat
		if h.Total != 2_030_400 || h.Metric.Unit != "nanoseconds" || !h.Functions[0].Shared {
			t.Errorf("with %d places at once, a total of %d %s; the folded function is shared: %t", placesAtOnce, h.Total, h.Metric.Unit, h.Functions[0].Shared)
		}
	}
}
