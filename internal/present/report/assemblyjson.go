package report

import (
	"fmt"
	"io"
	"math"

	"github.com/hotlens/hotlens/internal/model/assembly"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/workspace"
)

// AssemblyJSON is AnnotateJSON with the instructions of some listings.
func AssemblyJSON(w io.Writer, s *workspace.Snapshot, f *heat.File, e Excerpt, listings []*assembly.Listing) error {
	d := document{jsonWriter: newJSONWriter(w), snapshot: s, file: e.of(f)}
	d.more = func() {
		d.array("instructions", func() {
			for _, l := range listings {
				loops := map[uint64]assembly.Loop{}
				for _, loop := range l.Loops {
					loops[loop.Head] = loop
				}
				for i := range l.Instructions {
					in := &l.Instructions[i]
					d.object(func() { d.instruction(l, in, loops) })
				}
			}
		})
	}
	return d.write(d.file)
}

func (d document) instruction(l *assembly.Listing, in *assembly.Instruction, loops map[uint64]assembly.Loop) {
	d.text("address", fmt.Sprintf("%#x", in.Address))
	d.text("text", instructionText(in, math.MaxInt))
	if !in.Unknown {
		d.number("count", in.Count)
	}
	d.text("path", in.Frames[0].Path)
	d.number("line", uint64(in.Frames[0].Line))
	d.number("size", uint64(in.Size))
	d.text("symbol", in.Part)
	d.text("module", l.Binary)
	if len(in.Frames) > 1 {
		objects(d, "frames", in.Frames, func(frame symbolized.Frame) {
			d.text("symbol", frame.Function.Symbol)
			d.text("path", frame.Path)
			d.number("line", uint64(frame.Line))
		})
	}
	if in.Refers != 0 {
		d.text("target", fmt.Sprintf("%#x", in.Refers))
		d.textIfAny("targetSymbol", in.Target.Symbol)
	}
	if in.HasTaken {
		d.number("taken", in.Taken)
	}
	d.numberIfAny("inclusive", in.Inclusive)
	d.numberIfAny("loopDepth", uint64(in.LoopDepth))
	_, isHead := loops[in.Address]
	d.flag("loopHead", isHead)
	d.flag("cold", in.Cold)
	d.flag("never", in.Never)
	d.flag("unknown", in.Unknown)
	d.flag("undecoded", in.Undecoded)
	d.flag("stale", in.Frames[0].Stale)
}
