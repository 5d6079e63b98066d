package wording

import (
	"strings"
	"testing"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/linemap"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

func TestTimeBesideCounts(t *testing.T) {
	withLines := func(h *heat.Heat, lines ...*heat.Line) *heat.Heat {
		for i, l := range lines {
			l.Position = at("a.c", i+1)
		}
		h.Files = map[string]*heat.File{"/src/a.c": {IsOwn: true, Lines: lines, Source: linemap.OfSource("/src/a.c", "a;\nb;\nc;\nd;\n")}}
		return h
	}
	// A sample is 250µs, so line 2 has 29 of them.
	timed := withLines(sampled(), &heat.Line{Own: 34e6, Weight: 1e6}, &heat.Line{Own: 7.25e6}, &heat.Line{Own: 20e6}, &heat.Line{Own: 10e6})
	exact := withLines(counted(), &heat.Line{Count: 3_100_000}, &heat.Line{Count: 5}, &heat.Line{Count: 9, Stale: true}, &heat.Line{Count: 40e6})
	for _, h := range []*heat.Heat{timed.PairedWith(exact, "/other"), exact.PairedWith(timed, "/other")} {
		for n, want := range map[int][2]string{
			1: {"34.0% of the time · 3.1M× · 11ns each\n", "from other. The time of one execution assumes that both runs did the same work."},
			2: {"7.2% of the time · 5×\n", "from other. The time of one execution needs 30 samples"},
			3: {},
			4: {"40M× · 0.25ns each"},
		} {
			l := h.Files["/src/a.c"].Line(n)
			got := Hover(h, Subject{Position: l.Position, Counts: l}, style(false))
			if !strings.Contains(got, want[0]) || !strings.Contains(got, want[1]) || want[0] == "" && strings.Contains(got, "of the time") {
				t.Errorf("line %d of %s: got %q, want %q in it", n, h.Metric.Name, got, want)
			}
		}
	}

	timed.Unattributed = map[symbolized.Reason]uint64{symbolized.Lost: 20e6}
	if l := timed.PairedWith(exact, "/other").Files["/src/a.c"].Line(1); !l.Timing.LowerBound {
		t.Error("with a fifth of the samples lost, the time is no lower bound")
	}
}
