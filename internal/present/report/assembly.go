package report

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/model/assembly"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace"
)

const (
	sampleSkid       = "A sample often lands just after the slow instruction, so look at the one before a hot one too."
	sharedCode       = "the same machine code serves other functions too"
	translatedCounts = "the profile counts BOLT's input, so what BOLT added or copied has no count"
)

// Assembly writes listings with their counts, and sums up the copies that were omitted. context is as in an Excerpt.
func Assembly(w io.Writer, s *workspace.Snapshot, listings []*assembly.Listing, omitted []assembly.Copy, context int, st Style) error {
	p := newPage(w, st, s.Root)
	p.overview(s)
	for _, l := range listings {
		p.listing(s.Heat, l, context)
	}
	if len(omitted) > 0 {
		var weight uint64
		for _, c := range omitted {
			saturate.Grow(&weight, c.Weight)
		}
		p.emit("")
		p.note(fmt.Sprintf("Not shown: %d more, with %s of the total. --json has them all.", len(omitted), wording.Percent(s.Heat.Share(weight))))
	}
	if m := s.Heat.Metric; m.Basis == symbolized.Samples && s.Heat.Samples > 0 {
		p.emit("")
		p.note(sampleSkid)
	}
	return p.finish()
}

func (p *page) listing(h *heat.Heat, l *assembly.Listing, context int) {
	title := symname.Short(l.Symbol)
	if l.Excerpt {
		title = "inlined into " + title
	}
	p.emit("")
	p.field("Code", cell{fmt.Sprintf("%s in %s, with %s of the total in these instructions", title, p.path(l.Binary), wording.Percent(h.Share(l.Weight))), strong})
	if l.Shared {
		p.field("", cell{sharedCode, caution})
	}
	if l.Translated {
		p.field("", cell{translatedCounts, faint})
	}
	p.emit("")

	var heaviest uint64
	for _, in := range l.Instructions {
		heaviest = max(heaviest, in.Count)
	}
	t := newTable(column{"share", right}, column{}, column{"in call", right}, column{h.Metric.Name, right},
		column{"address", right}, column{layout: truncateEnd}, column{layout: truncateMiddle})
	const textColumns = 2 // the last ones
	addNote := func(text cell) { t.add(append(make([]cell, len(t.columns)-textColumns), text, cell{})...) }
	for _, row := range p.listingRows(h, l, context) {
		switch in := row.instruction; row.kind {
		case partRow:
			addNote(cell{row.text, strong})
		case gapRow:
			addNote(cell{row.text, faint})
		case loopRow:
			addNote(cell{row.bars + row.text, advice})
		case sourceRow:
			t.addBelow(textColumns, cell{row.bars + row.text, faint})
		case instructionRow:
			var inCall cell
			if in.Inclusive > 0 {
				inCall.text = p.inclusiveShare(h, in.Inclusive)
			}
			t.add(shareCell(h, in.Count, false), p.barCell(h, in.Count, heaviest, false), inCall, p.instructionCount(h, in),
				cell{fmt.Sprintf("%x", in.Address), faint}, cell{text: row.bars + indent + row.text}, cell{instructionNote(in), faint})
		}
	}
	for _, line := range t.lines(p.style, "") {
		p.emit(line)
	}
}

// A listingRow is an instruction, or one of the rows that introduce it.
type listingRow struct {
	kind        rowKind
	bars, text  string // there is a bar for each loop around it
	instruction *assembly.Instruction
}

type rowKind int

const (
	partRow rowKind = iota
	gapRow
	loopRow
	sourceRow
	instructionRow
)

func (p *page) listingRows(h *heat.Heat, l *assembly.Listing, context int) (rows []listingRow) {
	loops := map[uint64]assembly.Loop{}
	for _, loop := range l.Loops {
		loops[loop.Head] = loop
	}
	var previous *assembly.Instruction
	var previousSource string
	for _, i := range shownInstructions(l, context) {
		in := &l.Instructions[i]
		add := func(kind rowKind, depth int, text string) {
			rows = append(rows, listingRow{kind, strings.Repeat("│ ", depth), text, in})
		}
		startsPart := previous == nil || previous.Part != in.Part
		if startsPart {
			add(partRow, 0, partLabel(in))
		} else if previous.Address+uint64(previous.Size) != in.Address {
			add(gapRow, 0, "...")
		}
		if loop, ok := loops[in.Address]; ok {
			add(loopRow, loop.Depth-1, "┌ loop: "+wording.Percent(h.Share(loop.Weight)))
		}
		source := p.sourceOf(l, in)
		if source != "" && (startsPart || source != previousSource) {
			add(sourceRow, in.LoopDepth, source)
		}
		add(instructionRow, in.LoopDepth, instructionText(in, maxTargetName))
		previous, previousSource = in, source
	}
	return rows
}

// maxTargetName keeps one long callee from pushing the notes of all instructions out of sight.
const maxTargetName = 36

// shownInstructions returns the indexes of those that ran, and of context more around them.
func shownInstructions(l *assembly.Listing, context int) (shown []int) {
	if context == WholeFile {
		context = len(l.Instructions)
	}
	context = min(context, len(l.Instructions))
	next := 0
	for i, in := range l.Instructions {
		if in.Count > 0 || in.Inclusive > 0 || context == len(l.Instructions) {
			for next = max(next, i-context); next <= min(i+context, len(l.Instructions)-1); next++ {
				shown = append(shown, next)
			}
		}
	}
	return shown
}

func partLabel(in *assembly.Instruction) string {
	label := wording.CutMiddle(symname.Short(in.Part), maxTargetName) + ":"
	if in.Cold {
		label += " (BOLT's cold part)"
	}
	return label
}

// sourceOf returns the user's line that an instruction is part of.
func (p *page) sourceOf(l *assembly.Listing, in *assembly.Instruction) string {
	frame := in.OwnFrame()
	if frame.Path == "" {
		return ""
	} else if frame.Line == 0 && frame.Stale {
		return "(deleted line)"
	} else if frame.Line == 0 {
		return "(no line)"
	}
	source := fmt.Sprintf("%s:%d", filepath.Base(frame.Path), frame.Line)
	if frame.Stale {
		source += p.mark(markStale)
	}
	if text := l.Texts[frame.Path]; text != nil {
		const maxSource = 200 // as in other excerpts
		source += gap + keepStart(strings.TrimSpace(expandTabs(text.Line(frame.Line))), maxSource)
	}
	return source
}

func (p *page) instructionCount(h *heat.Heat, in *assembly.Instruction) cell {
	switch {
	case in.Unknown:
		return cell{p.mark(markUnknown), faint}
	case in.Never:
		return cell{p.mark(markNever), neverRan}
	case in.Count == 0:
		return cell{}
	}
	return cell{countText(h.Metric, in.Count), weightStyle(h, in.Count, false)}
}

// instructionText adds to an instruction the name of what it refers to, cut to a limit.
func instructionText(in *assembly.Instruction, limit int) string {
	if in.Target.Symbol == "" {
		return in.Text
	}
	name := wording.CutMiddle(symname.Short(in.Target.Symbol), limit)
	if in.Target.Offset > 0 && in.Target.Symbol == in.Part {
		name = ""
	}
	if in.Target.Offset > 0 {
		name += fmt.Sprintf("+%#x", in.Target.Offset)
	}
	return fmt.Sprintf("%s <%s>", in.Text, name)
}

// instructionNote says how often a jump was taken, and which inlined calls lead from the user's line to an instruction.
// If the instruction is that line's own, it names the line's function where that was inlined.
func instructionNote(in *assembly.Instruction) string {
	frames := in.Frames
	if own := slices.IndexFunc(frames, func(f symbolized.Frame) bool { return f.IsOwn }); own >= 0 {
		frames = frames[:max(own, 1)]
	}
	var calls []string
	for _, frame := range slices.Backward(frames) {
		if frame.Inlined {
			calls = append(calls, symname.Short(frame.Function.Symbol))
		}
	}
	if len(calls) > 2 { // the ends say most: what the user called, and what the instruction does
		calls = []string{calls[0], "…", calls[len(calls)-1]}
	}
	var notes []string
	if in.Kind == indexer.ConditionalJump && in.HasTaken {
		notes = append(notes, "taken "+wording.Percent(float64(in.Taken)/float64(in.Count)))
	}
	if len(calls) > 0 {
		notes = append(notes, "in "+strings.Join(calls, " › "))
	}
	return strings.Join(notes, ", ")
}
