package report

import (
	"fmt"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace"
)

// pairing names the run whose counts stand beside the time, or whose time beside the counts.
func (p *page) pairing(s *workspace.Snapshot) {
	h := s.Heat
	if h.Pairing == nil {
		return
	}
	label := "Counts"
	if h.IsExact() {
		label = "Time"
	}
	p.field(label, cell{text: fmt.Sprintf("from %s; \"each\" %s, and needs %d samples", p.path(h.Pairing.Profile), wording.TimingAssumes, heat.MinTimedSamples)})
	// Counts leave out the library functions that a line calls, so the slowest line may not rank at all.
	if h.IsExact() && len(s.Profiles) == 1 {
		p.field("", cell{"to rank by time, name both: " + p.path(h.Pairing.Profile) + " " + p.path(s.Profiles[0]), faint})
	}
}

// pairedColumn is for what the other run says of a line.
func pairedColumn(h *heat.Heat) column {
	if h.IsExact() {
		return column{"time", right}
	}
	return column{"executions", right}
}

// timingCells returns the cells of a line, which may be nil, for pairedColumn and for the time of one execution.
func (p *page) timingCells(h *heat.Heat, l *heat.Line) (paired, each cell) {
	t := l.CurrentTiming()
	switch {
	case t == nil:
		return paired, each
	case h.IsExact():
		paired.text = p.atLeast(t.LowerBound, wording.Percent(t.Share))
	default:
		paired.text = wording.Digits(t.Executions)
	}
	if t.Each > 0 {
		each.text = p.atLeast(t.LowerBound, wording.Each(h, t))
	}
	return paired, each
}
