package wording

import (
	"strings"

	"github.com/hotlens/hotlens/internal/model/heat"
)

// Remark words a remark of the compiler's, with its cure, as one line of plain text.
func Remark(r heat.Remark) string { return Plain(r.Message + prefixed(". ", r.Cure)) }

// remarks adds what the compiler says of a line, which may be nil. Each cure is given once.
func (p *page) remarks(l *heat.Line) {
	given := map[string]bool{}
	for _, r := range l.CurrentRemarks() {
		if given[r.Cure] {
			r.Cure = ""
		}
		given[r.Cure] = true
		parts := strings.Split(Remark(r), "`")
		for i := 1; i < len(parts); i += 2 {
			parts[i] = p.code(parts[i])
		}
		p.paragraph(p.strong("Compiler") + ": " + strings.Join(parts, ""))
	}
}
