package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/model/calltree"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/linemap"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace"
)

// A CallTree is a tree, and how to read it.
type CallTree struct {
	Root     *calltree.Node
	Callers  bool       // a node's children are its callers
	OwnOnly  bool       // the insides of libraries are left out
	Edits    heat.Edits // from the lines of the tree to those on disk
	MinShare float64    // lighter nodes are summed up in text
}

// Tree writes a call tree with the line of each call.
func Tree(w io.Writer, s *workspace.Snapshot, tree CallTree, st Style) error {
	p, h := newPage(w, st, s.Root), s.Heat
	p.overview(s)
	p.total(h)
	title, place := "Calls, from the top", "called from"
	if tree.Callers {
		title, place = "Callers, from the function outwards", "calls at"
	}
	p.heading(title)
	selfTitle := "self"
	if tree.OwnOnly {
		selfTitle = "own"
	}
	d := treeDrawing{page: p, CallTree: tree, heat: h, table: newTable(
		column{"total", right}, column{}, column{selfTitle, right}, column{layout: suffix}, column{"function", truncateMiddle}, column{place, truncateStart})}
	// A function's callers are worth showing however light it is itself.
	d.whole = h.Total
	if tree.Callers {
		d.whole = tree.Root.Total - tree.Root.Self
	}
	d.children(tree.Root, "")
	p.table(d.table)
	switch {
	case h.Metric.Basis != symbolized.Samples || h.Stacks.Absent:
		p.note("The profile has no call stacks, so these are the inlined calls only.")
	case tree.OwnOnly:
		p.note("--all shows the calls within libraries too.")
	}
	if tree.OwnOnly && !tree.Callers {
		p.notOwn(h)
	}
	return p.finish()
}

type treeDrawing struct {
	*page
	CallTree
	heat  *heat.Heat
	table *table
	whole uint64 // what MinShare and the bars are of
}

// children adds the rows below a node. trunk is the lines that lead past them to later rows.
func (d treeDrawing) children(parent *calltree.Node, trunk string) {
	light := func(weight uint64) bool { return float64(weight) < d.MinShare*float64(d.whole) }
	shown, hidden := parent.Children, uint64(0)
	for len(shown) > 0 && light(shown[len(shown)-1].Total) {
		shown, hidden = shown[:len(shown)-1], saturate.Add(hidden, shown[len(shown)-1].Total)
	}
	summed := hidden > 0 && !light(hidden)
	branch := func(last bool) (toRow, pastRow string) {
		const maxTrunk = 48 // columns; deeper calls are not indented further, or no name would fit
		switch {
		case parent == d.Root:
			return "", ""
		case displayWidth(trunk) >= maxTrunk:
			return trunk + "└ ", trunk
		case last:
			return trunk + "└ ", trunk + "  "
		}
		return trunk + "├ ", trunk + "│ "
	}
	for i, name := range nodeNames(shown) {
		toRow, pastRow := branch(i == len(shown)-1 && !summed)
		d.row(shown[i], toRow+name)
		d.children(shown[i], pastRow)
	}
	if summed {
		toRow, _ := branch(true)
		others := wording.Plural(len(parent.Children)-len(shown), "lighter function")
		d.table.add(cell{d.inclusiveShare(d.heat, hidden), faint}, cell{}, cell{}, cell{}, cell{toRow + others, faint}, cell{})
	}
}

func (d treeDrawing) row(n *calltree.Node, name string) {
	h := d.heat
	calls, stale := d.calls(n)
	var self cell
	if cost := d.selfOf(n); cost > 0 {
		self.text = d.atLeast(d.OwnOnly && h.IsLowerBound(heat.Own), wording.Percent(h.Share(cost)))
	}
	style := normal
	if n.Function.IsOwn {
		style = strong
	}
	d.table.add(cell{d.inclusiveShare(h, n.Total), weightStyle(h, n.Total, stale)}, d.barCell(h, n.Total, d.whole, stale),
		self, d.qualifiers(false, false, false, stale), cell{name, style}, cell{cmp.Or(d.places(calls), d.callback(n)), faint})
}

// selfOf returns the cost that goes no further than a node: for a tree of the user's code, its own cost.
func (t CallTree) selfOf(n *calltree.Node) uint64 {
	if t.Callers || t.OwnOnly && !n.Function.IsOwn {
		return 0
	}
	cost := n.Self
	for _, child := range n.Children {
		if t.OwnOnly && !child.Function.IsOwn {
			saturate.Grow(&cost, child.Self)
		}
	}
	return cost
}

// calls returns where a node's calls are in the files as they are now.
func (t CallTree) calls(n *calltree.Node) (calls []calltree.Call, stale bool) {
	stale = n.Stale
	for _, call := range n.Calls {
		at, fate := t.Edits.Position(heat.Position{Path: call.Path, Line: call.Line})
		if stale = stale || fate != linemap.Kept; fate != linemap.Removed {
			calls = append(calls, calltree.Call{Path: at.Path, Line: at.Line, Weight: call.Weight})
		}
	}
	return calls, stale
}

// places names the heaviest lines that make a call: "a.c:12", or "a.c:12 (5.0%), :40 (1.2%)".
func (d treeDrawing) places(calls []calltree.Call) string {
	const maxPlaces = 2 // the column is shared with names
	var phrases []string
	for i, call := range calls[:min(len(calls), maxPlaces)] {
		phrase := fmt.Sprintf(":%d", call.Line)
		if i == 0 || call.Path != calls[0].Path {
			phrase = d.path(call.Path) + phrase
		}
		if len(calls) > 1 {
			phrase += " (" + wording.Percent(d.heat.Share(call.Weight)) + ")"
		}
		phrases = append(phrases, phrase)
	}
	if len(calls) > maxPlaces {
		phrases = append(phrases, fmt.Sprintf("%d more", len(calls)-maxPlaces))
	}
	return strings.Join(phrases, ", ")
}

// callback says where a function of the user's is when none of the user's lines calls it.
func (d treeDrawing) callback(n *calltree.Node) string {
	at, _ := d.Edits.Position(heat.Position{Path: n.Function.Path, Line: n.Function.Line})
	if !n.Function.IsOwn || at.Line == 0 {
		return ""
	}
	return "(defined at " + d.position(at) + ")"
}

func nodeNames(nodes []*calltree.Node) []string {
	symbols := make([]string, len(nodes))
	for i, n := range nodes {
		symbols[i] = n.Function.Symbol
	}
	names := symname.Distinct(symbols)
	for i, n := range nodes {
		switch f := n.Function; {
		case f.Symbol == "":
			names[i] = "[" + wording.PartName(heat.Part{Module: f.Module, Reason: f.Reason}) + "]"
		case !f.IsOwn:
			names[i] = wording.InLibrary(names[i], f.Module)
		}
	}
	return names
}

// CountedCallers writes who calls some functions how often. It is for executions, which have calls but no stacks.
func CountedCallers(w io.Writer, s *workspace.Snapshot, functions []*heat.Function, st Style) error {
	p := newPage(w, st, s.Root)
	p.overview(s)
	for i, name := range functionNames(functions) {
		p.heading("Callers of " + name)
		t := newTable(column{"calls", right}, column{"function", truncateMiddle}, column{"calls at", truncateStart}, column{layout: truncateEnd})
		for _, call := range functions[i].Callers {
			caller := cmp.Or(symname.Short(call.Symbol), "code outside the profiled binaries")
			t.add(cell{text: wording.Digits(call.Count)}, cell{text: caller}, cell{p.position(call.At), faint}, excerpt(s.Heat, call.At))
		}
		if len(t.rows) == 0 {
			p.note("The profile records none.")
			continue
		}
		p.table(t)
	}
	return p.finish()
}
