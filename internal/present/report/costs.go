package report

import (
	"fmt"
	"strings"

	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/present/wording"
)

// cost says which cost the shares are of.
func (p *page) cost(h *heat.Heat) {
	meaning := "a line has its own instructions only"
	switch {
	case h.Cost == heat.Inclusive:
		meaning = "a line has everything that it calls"
	case h.Cost == heat.Own && h.Metric.Basis == symbolized.Samples && !h.Stacks.Absent:
		meaning = "your line has the library code that it calls"
	case h.Cost == heat.Own:
		meaning = "your line has the library code that is inlined into it"
	}
	if h.Cost == "" || h.Metric.Method == symbolized.Coverage {
		return
	}
	choice := "choose with --cost"
	if !h.HasOwn() {
		choice = "no weight is on a source in this folder"
	}
	p.field("Cost", cell{text: fmt.Sprintf("%s: %s; %s", h.Cost, meaning, choice)})
}

// costCell shows a cost of the kind in force as a share.
func (p *page) costCell(h *heat.Heat, cost uint64, stale bool) cell {
	c := shareCell(h, cost, stale)
	c.text = p.atLeast(h.IsLowerBound(h.Cost), c.text)
	return c
}

// inclusiveCell shows an inclusive weight if it exceeds the cost beside it.
func (p *page) inclusiveCell(h *heat.Heat, inclusive, cost uint64) cell {
	if inclusive <= cost {
		return cell{}
	}
	return cell{text: p.inclusiveShare(h, inclusive)}
}

func (p *page) inclusiveShare(h *heat.Heat, weight uint64) string {
	return p.atLeast(h.IsLowerBound(heat.Inclusive), wording.Percent(h.Share(weight)))
}

// atLeast marks a share that missing callers may have made too low.
func (p *page) atLeast(lowerBound bool, share string) string {
	if !lowerBound || wording.AtLeast(share) == share {
		return share
	}
	p.mark(markLowerBound)
	return wording.AtLeast(share)
}

// breakdown says which library functions a line's own cost goes to, if the line is worth the extra row.
func breakdown(h *heat.Heat, l *heat.Line) string {
	const minShare = 0.01
	if h.Cost != heat.Own || h.Share(l.Own) < minShare {
		return ""
	}
	if parts := wording.Breakdown(h, l); parts != "" {
		return "↳ " + parts
	}
	return ""
}

// implicitMember explains a costly line that declares a C++ type: its code is that of the constructors and
// operators which the compiler wrote, and what the user can change is who calls them.
func implicitMember(h *heat.Heat, l *heat.Line) string {
	f := h.Files[l.Path]
	if breakdown(h, l) == "" || f.Source == nil {
		return ""
	}
	if keyword, _, _ := strings.Cut(strings.TrimSpace(f.Source.Line(l.Line)), " "); keyword != "struct" && keyword != "class" {
		return ""
	}
	for _, member := range declaredIn(h, f) {
		if member.Line == l.Line {
			return "↳ the compiler's members of this type; see hotlens tree --callers-of '" + member.ShortName() + "'"
		}
	}
	return ""
}

// notOwn lists what is on none of the user's lines.
func (p *page) notOwn(h *heat.Heat) {
	const maxParts = 5 // without stacks, every library function is a part
	parts := wording.NotOwn(h)
	if len(parts) > 0 {
		p.heading(fmt.Sprintf("On none of your lines (%s)", wording.Percent(h.Share(h.NotOwn))))
	}
	var rest uint64
	for i, part := range parts {
		share := h.Share(part.Weight)
		if share <= minShareForCure {
			part.Cure = ""
		}
		if i < maxParts || part.Cure != "" || len(parts) == maxParts+1 {
			p.shareWithCure(share, part.Name, part.Cure)
		} else {
			saturate.Grow(&rest, part.Weight)
		}
	}
	if rest > 0 {
		p.shareWithCure(h.Share(rest), "the rest", "")
	}
}

// functionNames returns short names that differ where the functions do.
func functionNames(functions []*heat.Function) []string {
	symbols := make([]string, len(functions))
	for i, f := range functions {
		symbols[i] = f.Mangled
	}
	names := symname.Distinct(symbols)
	for i, f := range functions {
		if names[i] == "" {
			names[i] = f.Name
		}
		if f.Inlined {
			names[i] += " (inlined)"
		} else if !f.IsOwn {
			names[i] = wording.InLibrary(names[i], f.Module)
		}
	}
	return names
}
