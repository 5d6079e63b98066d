package report

import (
	"cmp"
	"io"

	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/model/calltree"
	"github.com/hotlens/hotlens/internal/workspace"
)

// TreeJSON writes a whole call tree, however light its nodes.
func TreeJSON(w io.Writer, s *workspace.Snapshot, tree CallTree) error {
	d := document{jsonWriter: newJSONWriter(w), snapshot: s, names: symname.NewMemo(nil), lowerBound: s.Heat.LacksCallers()}
	var node func(*calltree.Node)
	node = func(n *calltree.Node) {
		calls, stale := tree.calls(n)
		d.textIfAny("symbol", n.Function.Symbol)
		d.text("name", cmp.Or(d.names.Demangle(n.Function.Symbol), string(n.Function.Reason)))
		d.textIfAny("module", n.Function.Module)
		d.number("total", n.Total)
		d.number("self", n.Self)
		d.flag("isOwn", n.Function.IsOwn)
		d.flag("inlined", n.Inlined)
		d.flag("stale", stale)
		d.flag("lowerBound", d.lowerBound)
		objects(d, "calls", calls, func(call calltree.Call) {
			d.text("path", call.Path)
			d.number("line", uint64(call.Line))
			d.number("weight", call.Weight)
		})
		objects(d, "children", n.Children, node)
	}
	d.object(func() {
		d.summary()
		d.ownSummary()
		d.array("tree", func() {
			for _, n := range tree.Root.Children {
				d.object(func() { node(n) })
			}
		})
		d.value("warnings", neverNil(s.Warnings))
	})
	return d.finish()
}
