package wording

import (
	"strings"

	"github.com/hotlens/hotlens/internal/model/heat"
)

// An Entry is an entry of a text profile, and the source that it is about.
type Entry struct {
	Name   string
	Count  uint64
	At     heat.Position // zero if it is not known
	Text   string        // of the line at At
	Counts *heat.Line    // of that line; may be nil
	Why    string        // why At is not known
}

// EntryHover tells where an entry of a profile leads. h may be nil if the entry has no Counts.
func EntryHover(h *heat.Heat, e Entry, style Style) string {
	p := &page{Style: style, heat: h}
	p.paragraph(p.strong(Digits(e.Count)), p.code(e.Name), p.place(e.At))
	if text := strings.TrimSpace(e.Text); text != "" {
		p.paragraph(p.code(strings.ReplaceAll(text, "\t", " ")))
	}
	if e.Counts != nil && !e.Counts.Gone {
		p.paragraph("The whole line: " + p.headline(e.Counts))
	}
	if e.At.Line == 0 {
		p.paragraph("No source line is known for this entry.")
	}
	if e.Why != "" {
		p.paragraph(p.message(e.Why))
	}
	return p.String()
}

func (p *page) message(s string) string {
	if !p.Markdown {
		return Plain(s)
	}
	return codeSpan(Plain(s))
}
