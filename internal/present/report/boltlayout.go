package report

import (
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/present/wording"
)

// boltLayout lists the code that is hot although BOLT did not lay it out as hot.
func (p *page) boltLayout(h *heat.Heat, rows int) {
	p.coldButHot(h, rows)
	p.unoptimized(h, rows)
	if len(h.ColdButHot())+len(h.UnoptimizedButHot()) > 0 {
		p.note(wording.BoltLayout(h))
	}
}

func (p *page) unoptimized(h *heat.Heat, rows int) {
	functions := top(p, "Hot now, but BOLT left it unoptimized", h.UnoptimizedButHot(), rows)
	if len(functions) == 0 {
		return
	}
	t := newTable(column{"share", right}, column{layout: suffix}, column{"function", truncateMiddle}, column{"source", truncateStart})
	for i, name := range functionNames(functions) {
		f := functions[i]
		t.add(shareCell(h, f.UnoptimizedWeight, f.Stale), p.functionMarks(f), cell{text: name}, cell{p.position(f.Position), faint})
	}
	p.table(t)
}

func (p *page) coldButHot(h *heat.Heat, rows int) {
	functions := top(p, "Hot now, but BOLT laid it out as cold", h.ColdButHot(), rows)
	if len(functions) == 0 {
		return
	}
	t := newTable(column{"share", right}, column{layout: suffix}, column{"function", truncateMiddle}, column{"line", truncateStart}, column{layout: truncateEnd})
	for i, name := range functionNames(functions) {
		f := functions[i]
		at := hottestColdLine(h, f)
		t.add(shareCell(h, f.ColdWeight, f.Stale), p.functionMarks(f), cell{text: name}, cell{p.position(at), faint}, excerpt(h, at))
	}
	p.table(t)
}

// hottestColdLine returns the line of f with the most weight in cold fragments, or else f's declaration.
func hottestColdLine(h *heat.Heat, f *heat.Function) heat.Position {
	at, most := f.Position, uint64(0)
	for _, share := range f.Lines {
		if file := h.Files[share.Path]; file != nil {
			if l := file.Line(share.Line); l != nil && min(l.ColdWeight, share.Weight) > most {
				at, most = l.Position, min(l.ColdWeight, share.Weight)
			}
		}
	}
	return at
}
