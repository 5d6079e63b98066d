package report

import (
	"io"
	"slices"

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
}

// JSON writes every line and function that has a known count.
func JSON(w io.Writer, s *workspace.Snapshot) error {
	return document{jsonWriter: newJSONWriter(w), snapshot: s}.write(allLines(s.Heat), s.Heat.Functions)
}

// AnnotateJSON is JSON for one file, with the lines whose count is unknown.
func AnnotateJSON(w io.Writer, s *workspace.Snapshot, f *heat.File) error {
	return document{jsonWriter: newJSONWriter(w), snapshot: s, file: f}.write(f.Lines, f.Functions)
}

// DiffJSON is JSON with what the baseline says beside each count.
func DiffJSON(w io.Writer, s *workspace.Snapshot) error {
	return document{jsonWriter: newJSONWriter(w), snapshot: s, withBase: true}.write(allLines(s.Heat), s.Heat.Functions)
}

func (d document) write(lines []*heat.Line, functions []*heat.Function) error {
	d.object(func() {
		d.summary()
		if d.file != nil {
			d.textIfAny("file", d.file.Path)
		}
		d.array("lines", func() {
			for _, l := range lines {
				if d.withBase || !l.Gone {
					d.object(func() { d.line(l) })
				}
			}
		})
		if d.file != nil {
			d.value("unknown", neverNil(d.file.Unknown))
		}
		d.array("functions", func() {
			for _, f := range slices.SortedFunc(slices.Values(functions), hottestFirst) {
				if d.withBase || !f.Gone {
					d.object(func() { d.function(f) })
				}
			}
		})
		d.array("modules", func() {
			for _, m := range d.snapshot.Modules {
				d.object(func() { d.module(m) })
			}
		})
		d.value("warnings", neverNil(d.snapshot.Warnings))
	})
	return d.finish()
}

// neverNil makes an empty list [] rather than null.
func neverNil[T any](list []T) []T { return append([]T{}, list...) }

func (d document) summary() {
	h := d.snapshot.Heat
	d.number("version", jsonVersion)
	d.text("metric", h.Metric.Name)
	d.text("basis", string(h.Metric.Basis))
	d.text("unit", h.Metric.Unit)
	d.textIfAny("event", h.Metric.Event)
	d.value("profiles", neverNil(d.snapshot.Profiles))
	if d.withBase && len(d.snapshot.Baseline) > 0 {
		d.value("baseProfiles", d.snapshot.Baseline)
	}
	d.number("total", h.Total)
	if d.withBase {
		d.number("baseTotal", h.BaseTotal)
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
		d.textIfAny("trend", string(l.Base.Trend))
	}
	d.numberIfAny("inclusive", l.Inclusive)
	d.numberIfAny("coldWeight", l.ColdWeight)
	d.flag("derived", l.Derived)
	d.flag("shared", l.Shared)
	d.flag("partial", l.Partial)
	d.flag("stale", l.Stale)
	d.flag("gone", l.Gone)
}

func (d document) function(f *heat.Function) {
	compared := d.withBase && f.Base != nil
	d.text("symbol", f.Symbol)
	d.text("name", f.Name)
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
		d.textIfAny("trend", string(f.Base.Trend))
	}
	d.numberIfAny("inclusive", f.Inclusive)
	d.numberIfAny("coldWeight", f.ColdWeight)
	d.flag("shared", f.Shared)
	d.flag("partial", f.Partial)
	d.flag("stale", f.Stale)
	d.flag("gone", f.Gone)
}

func (d document) module(m workspace.Module) {
	d.text("path", m.Path)
	d.textIfAny("buildId", m.BuildID)
	d.text("status", string(m.Status))
	d.textIfAny("input", m.Input)
	d.textIfAny("debug", m.Debug)
}
