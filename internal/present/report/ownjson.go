package report

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/heat"
)

// uncounted stands in notOwnBy for the lines that have an own cost and are not among the document's lines.
const uncounted = "uncounted-lines"

// costChosen reports whether the user asked for a cost. Otherwise the
// document has the rows of its first version, in that version's order.
func (d document) costChosen() bool { return d.snapshot.Settings.View.Cost != "" }

// ownSummary writes what the whole profile says about the user's code, its stacks and its threads.
func (d document) ownSummary() {
	h := d.snapshot.Heat
	if d.costChosen() {
		d.text("cost", string(h.Cost))
	}
	d.textIfAny("filter", d.snapshot.Filter.String())
	d.numberIfAny("elapsed", uint64(h.Elapsed))

	// The lines' own costs and notOwn make the total, whichever lines are listed.
	var unlisted uint64
	if !d.costChosen() {
		for _, l := range linesOf(h, uncountedLines) {
			saturate.Grow(&unlisted, l.Own)
		}
	}
	d.number("notOwn", saturate.Add(h.NotOwn, unlisted))
	parts := h.NotOwnSummary()
	if unlisted > 0 {
		parts = append(parts, heat.Part{Reason: uncounted, Weight: unlisted})
		slices.SortStableFunc(parts, func(a, b heat.Part) int { return cmp.Compare(b.Weight, a.Weight) })
	}
	d.parts("notOwnBy", parts)
	if h.Stacks.Complete > 0 || h.Stacks.Incomplete > 0 {
		d.value("stacks", map[string]uint64{"complete": h.Stacks.Complete, "incomplete": h.Stacks.Incomplete})
	}
	objects(d, "threads", h.Threads, func(t heat.Thread) {
		d.text("name", t.Name)
		d.textIfAny("process", t.Process)
		d.numberIfAny("pid", uint64(t.PID))
		d.numberIfAny("tid", uint64(t.TID))
		d.number("weight", t.Weight)
	})
}

func (d document) parts(name string, parts []heat.Part) {
	objects(d, name, parts, func(part heat.Part) {
		d.text("name", cmp.Or(d.names.Demangle(part.Symbol), string(part.Reason)))
		d.textIfAny("module", part.Module)
		d.number("weight", part.Weight)
	})
}

// objects writes a list, unless it is empty.
func objects[T any](d document, name string, items []T, members func(T)) {
	if len(items) == 0 {
		return
	}
	d.array(name, func() {
		for _, item := range items {
			d.object(func() { members(item) })
		}
	})
}

// uncountedLine writes a line that has an own cost, from what was inlined into it, but no known count.
func (d document) uncountedLine(l *heat.Line) {
	d.text("path", l.Path)
	d.number("line", uint64(l.Line))
	d.flag("unknown", true)
	if d.withBase && l.Base != nil {
		d.change(l.Base)
	}
	d.ownOfLine(l)
	d.flag("stale", l.Stale)
}

func (d document) ownOfLine(l *heat.Line) {
	d.numberIfAny("own", l.Own)
	d.parts("ownIn", l.OwnIn)
	d.remarks(l)
	d.flag("lowerBound", d.lowerBound && !l.Gone)
}

func (d document) ownOfFunction(f *heat.Function) {
	d.numberIfAny("own", f.Own)
	d.textIfAny("module", f.Module)
	d.flag("lowerBound", d.lowerBound && !f.Gone)
}

// worthListing drops the light inlined functions of libraries. A large C++ program
// has tens of thousands, whose names take longer to demangle than all the rest of a report.
func worthListing(h *heat.Heat, inlined []*heat.Function) []*heat.Function {
	const minShare = 0.001
	return slices.DeleteFunc(slices.Clone(inlined), func(f *heat.Function) bool {
		return !f.IsOwn && h.Share(heat.Inclusive.OfFunction(f)) < minShare
	})
}

// inOrder returns the functions to list, costliest first.
func (d document) inOrder(functions []*heat.Function) []*heat.Function {
	cost := heat.Self
	if d.costChosen() {
		cost = d.snapshot.Heat.Cost
	}
	listed := slices.DeleteFunc(slices.Clone(functions), func(f *heat.Function) bool { return !d.lists(f.Gone, f.Base) })
	slices.SortFunc(listed, func(a, b *heat.Function) int {
		if x, y := cost.OfFunction(a), cost.OfFunction(b); x != y {
			return cmp.Compare(y, x)
		}
		return hottestFirst(a, b)
	})
	return listed
}
