package wording

import (
	"fmt"
	"path/filepath"
	"strconv"

	"github.com/hotlens/hotlens/internal/model/heat"
)

// TimingAssumes is the caveat of every time for one execution.
const TimingAssumes = "assumes that both runs did the same work"

// Each writes the time of one execution, or "" if it is withheld.
func Each(h *heat.Heat, t *heat.Timing) string {
	if t.Each == 0 {
		return ""
	}
	unit, suffix := h.Pairing.Unit, when(h.Pairing.Unit == "cycles", " cycles")
	if t.Each >= 9.95 {
		return Short(uint64(t.Each+0.5), unit) + suffix
	}
	digits := 1
	if t.Each < 0.995 {
		digits = 2
	}
	return strconv.FormatFloat(t.Each, 'f', digits, 64) + when(suffix == "", "ns") + suffix
}

// timing gives a line's time beside its count.
func (p *page) timing(t *heat.Timing) {
	if t == nil {
		return
	}
	share, each := Percent(t.Share), Each(p.heat, t)
	if t.LowerBound {
		share, each = AtLeast(share), AtLeast(each)
	}
	p.paragraph(share+" of the time", Short(t.Executions, "")+"×", when(each != "", p.strong(each+" each")))
}

// pairing names the other run behind a line's timing, which may be nil, and says how far to trust it.
func (p *page) pairing(t *heat.Timing) {
	if t == nil {
		return
	}
	caveat := "The time of one execution " + TimingAssumes + "."
	if t.Each == 0 {
		caveat = fmt.Sprintf("The time of one execution needs %d samples on the line.", heat.MinTimedSamples)
	}
	what := "The counts are from "
	if p.heat.IsExact() {
		what = "The time is from "
	}
	p.paragraph(what + p.code(filepath.Base(p.heat.Pairing.Profile)) + ". " + caveat)
}
