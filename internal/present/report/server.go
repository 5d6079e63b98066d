package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/workspace/remote"
)

// Server writes what a profile server has, and a command that queries it.
func Server(w io.Writer, l remote.Listing, st Style) error {
	p := newPage(w, st, "")
	p.field("Server", cell{l.Server, strong})
	p.field("Period", cell{text: l.Period})
	list := func(title string, items []string) {
		if len(items) > 0 {
			p.heading(title)
		}
		for _, item := range items {
			p.paragraph(cell{text: indent}, cell{text: item})
		}
	}
	list("Profile types", l.Types)
	list("Services, by the label "+l.ServiceLabel, l.Services)
	list("Revisions, by the label "+remote.RevisionLabel, l.Revisions)
	list("Labels", l.Labels)
	if len(l.Types) == 0 {
		p.note("The server has no profiles in this period. Add ?last=24h to look further back.")
		return p.finish()
	}
	selector := ""
	if len(l.Services) > 0 {
		selector = fmt.Sprintf("%s=%q", l.ServiceLabel, l.Services[0])
	}
	cpu := max(slices.IndexFunc(l.Types, func(t string) bool { return strings.Contains(t, ":cpu:") }), 0)
	example := fmt.Sprintf("%s?query=%s{%s}&last=1h", l.Server, l.Types[cpu], selector)
	p.style.Width = 0 // the command is for copying
	list("For example", []string{"hotlens report '" + strings.ReplaceAll(example, "'", "%27") + "'"})
	return p.finish()
}
