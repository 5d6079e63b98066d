package report

import (
	"io"

	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/workspace"
)

// jsonVersion changes only if a field is removed or changes its meaning.
const jsonVersion = 1

// A document writes a snapshot as JSON.
type document struct {
	*jsonWriter
	snapshot *workspace.Snapshot
	file     *heat.File // nil for all files
	withBase bool
	more     func() // writes further members; may be nil

	names      *symname.Memo // the same library functions recur on many lines
	lowerBound bool
}

// JSON writes every line and function that has a known count.
func JSON(w io.Writer, s *workspace.Snapshot) error {
	return document{jsonWriter: newJSONWriter(w), snapshot: s}.writeAll()
}

// AnnotateJSON is JSON for an excerpt of one file, with the lines whose count is unknown.
func AnnotateJSON(w io.Writer, s *workspace.Snapshot, f *heat.File, e Excerpt) error {
	f = e.of(f)
	return document{jsonWriter: newJSONWriter(w), snapshot: s, file: f, withBase: e.WithBase}.write(f)
}

func (d document) writeAll() error {
	h := d.snapshot.Heat
	return d.write(&heat.File{Lines: allLines(h), Uncounted: linesOf(h, uncountedLines), Functions: h.Functions, Inlined: worthListing(h, h.InlinedFunctions)})
}

// write writes the lines and functions of rows, which may be those of several files.
func (d document) write(rows *heat.File) error {
	d.names, d.lowerBound = symname.NewMemo(nil), d.snapshot.Heat.LacksCallers()
	d.object(func() {
		d.summary()
		d.ownSummary()
		d.pairing()
		if d.file != nil {
			d.textIfAny("file", d.file.Path)
		}
		var merged []*heat.Line
		if d.costChosen() {
			merged = rows.Uncounted
		}
		d.array("lines", func() { d.lines(rows.Lines, merged) })
		if !d.costChosen() {
			objects(d, "uncountedLines", rows.Uncounted, d.uncountedLine)
		}
		if d.file != nil {
			d.value("unknown", neverNil(d.file.Unknown))
		}
		d.array("functions", func() {
			for _, f := range d.inOrder(rows.Functions) {
				d.object(func() { d.function(f) })
			}
		})
		objects(d, "inlinedFunctions", d.inOrder(rows.Inlined), d.function)
		if d.more != nil {
			d.more()
		}
		d.array("modules", func() {
			for _, m := range d.snapshot.Modules {
				d.object(func() { d.module(m) })
			}
		})
		d.value("warnings", neverNil(d.snapshot.Warnings))
	})
	return d.finish()
}

// lines writes two lists as one. Each is in the order of paths and numbers.
func (d document) lines(counted, uncounted []*heat.Line) {
	for len(counted) > 0 || len(uncounted) > 0 {
		if len(uncounted) > 0 && (len(counted) == 0 || byPosition(uncounted[0], counted[0]) < 0) {
			d.object(func() { d.uncountedLine(uncounted[0]) })
			uncounted = uncounted[1:]
			continue
		}
		if l := counted[0]; d.lists(l.Gone, l.Base) {
			d.object(func() { d.line(l) })
		}
		counted = counted[1:]
	}
}

// neverNil makes an empty list [] rather than null.
func neverNil[T any](list []T) []T { return append([]T{}, list...) }

func (d document) summary() {
	h := d.snapshot.Heat
	d.number("version", jsonVersion)
	d.text("metric", h.Metric.Name)
	d.text("basis", string(h.Metric.Basis))
	d.textIfAny("method", string(h.Metric.Method))
	d.text("unit", h.Metric.Unit)
	d.textIfAny("event", h.Metric.Event)
	d.value("profiles", neverNil(d.snapshot.Profiles))
	if d.withBase && len(d.snapshot.Baseline) > 0 {
		d.value("baseProfiles", d.snapshot.Baseline)
	}
	d.number("total", h.Total)
	if d.withBase {
		d.baseSummary()
	}
	d.numberIfAny("samples", h.Samples)
	d.number("unattributed", h.UnattributedTotal())
	reasons := map[symbolized.Reason]uint64{}
	for _, reason := range h.Reasons() {
		reasons[reason] = h.Unattributed[reason]
	}
	d.value("unattributedReasons", reasons)
}

func (d document) line(l *heat.Line) {
	compared := d.withBase && l.Base != nil
	d.text("path", l.Path)
	d.number("line", uint64(l.Line))
	d.number("count", l.Count)
	if compared {
		d.number("base", l.Base.Count)
	}
	d.number("weight", l.Weight)
	if compared {
		d.number("baseWeight", l.Base.Weight)
		d.change(l.Base)
	}
	d.numberIfAny("inclusive", l.Inclusive)
	d.numberIfAny("coldWeight", l.ColdWeight)
	d.flag("derived", l.Derived)
	d.flag("shared", l.Shared)
	d.flag("partial", l.Partial)
	d.flag("stale", l.Stale)
	d.flag("gone", l.Gone)
	d.ownOfLine(l)
	d.timing(l)
}

func (d document) function(f *heat.Function) {
	compared := d.withBase && f.Base != nil
	d.text("symbol", f.Symbol)
	d.text("name", f.FullName())
	d.textIfAny("path", f.Path)
	d.numberIfAny("line", uint64(f.Line))
	if f.HasEntries {
		d.number("entries", f.Entries)
	}
	if compared {
		d.numberIfAny("baseEntries", f.Base.Count)
	}
	d.number("weight", f.Weight)
	if compared {
		d.number("base", f.Base.Weight)
		d.change(f.Base)
	}
	d.numberIfAny("inclusive", f.Inclusive)
	d.numberIfAny("coldWeight", f.ColdWeight)
	d.numberIfAny("unoptimizedWeight", f.UnoptimizedWeight)
	d.flag("shared", f.Shared)
	d.flag("partial", f.Partial)
	d.flag("stale", f.Stale)
	d.flag("gone", f.Gone)
	d.ownOfFunction(f)
}

func (d document) module(m workspace.Module) {
	d.text("path", m.Path)
	d.textIfAny("buildId", m.BuildID)
	d.text("status", string(m.Status))
	d.textIfAny("input", m.Input)
	d.textIfAny("debug", m.Debug)
}

func (d document) pairing() {
	if pairing := d.snapshot.Heat.Pairing; pairing != nil {
		d.nest("paired", '{', '}', func() {
			d.text("profile", pairing.Profile)
			d.text("unit", pairing.Unit)
		})
	}
}

func (d document) timing(l *heat.Line) {
	if t := l.CurrentTiming(); t != nil {
		d.nest("timing", '{', '}', func() {
			d.value("share", t.Share)
			d.number("executions", t.Executions)
			if t.Each > 0 {
				d.value("each", t.Each)
			}
			d.flag("lowerBound", t.LowerBound)
		})
	}
}

func (d document) remarks(l *heat.Line) {
	objects(d, "remarks", l.CurrentRemarks(), func(r heat.Remark) {
		kind := "missed"
		if r.Passed {
			kind = "passed"
		}
		d.text("pass", r.Pass)
		d.text("kind", kind)
		d.text("message", r.Message)
		d.textIfAny("cure", r.Cure)
	})
}
