package report

import (
	"fmt"
	"strings"

	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace"
)

// checkedSources says why the counts of the source files are taken to be about their text, or are not.
func (p *page) checkedSources(s *workspace.Snapshot) {
	const mostNamed = 3
	if len(s.Checked) > 0 {
		p.heading("Sources")
	}
	for _, group := range groupBy(s.Checked, func(c workspace.CheckedSource) string { return string(c.Evidence) }) {
		// The two costs are summed apart, since one file's own cost is another's self cost.
		var self, own uint64
		var names []string
		for i, c := range group {
			if f := s.Heat.Files[c.Path]; f != nil { // a filter may leave it no samples
				saturate.Grow(&self, f.Weight())
				saturate.Grow(&own, f.Own())
			}
			if i < mostNamed {
				names = append(names, p.path(c.Path))
			}
		}
		files, subject := strings.Join(names, ", "), "each "
		if others := len(group) - len(names); others > 0 {
			files += " and " + wording.Plural(others, "other file")
		} else if len(group) == 1 {
			subject = ""
		}
		label := cell{fmt.Sprintf("%s%-10s%s", indent, "confirmed", gap), good}
		if !group[0].Evidence.Holds() {
			label = cell{fmt.Sprintf("%s%-10s%s", indent, "stale", gap), bad}
		}
		p.paragraph(label, cell{text: fmt.Sprintf("%s (%s)", files, wording.Percent(s.Heat.Share(max(self, own))))})
		p.paragraph(cell{text: strings.Repeat(" ", len(label.text))}, cell{subject + string(group[0].Evidence), faint})
	}
}
