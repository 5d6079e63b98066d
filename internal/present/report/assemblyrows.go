package report

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/model/assembly"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace"
)

// An AssemblyRow is a row of a listing in an editor.
type AssemblyRow struct {
	Text    string
	Note    string // follows Text, and matters less
	Heading bool

	Instruction *assembly.Instruction // the one that the row shows, or is the source of; may be nil
	IsSource    bool
}

// Widths, in columns.
const (
	viewWidth        = 60 // about what fits beside the source; prose is wrapped to it
	usualInstruction = 24 // notes line up after it, since the longest instruction would push them all out of sight
)

// AssemblyRows words a listing for an editor. It has less room than in a terminal, but can scroll, so nothing is cut.
func AssemblyRows(s *workspace.Snapshot, l *assembly.Listing) []AssemblyRow {
	var legend strings.Builder
	h, p := s.Heat, newPage(&legend, Style{Width: viewWidth}, s.Root)
	rows := []AssemblyRow{{Text: wording.Plain(symname.Short(l.Symbol)), Heading: true}}
	notes := []string{wording.WithFilter(fmt.Sprintf("In %s, with %s of %s, not counting what it calls",
		filepath.Base(l.Binary), wording.Percent(h.Share(l.Weight)), h.Metric.Name), s.Filter)}
	if l.Shared {
		notes = append(notes, sharedCode)
	}
	if l.Translated {
		notes = append(notes, translatedCounts)
	}
	if h.Metric.Basis == symbolized.Samples && h.Samples > 0 {
		notes = append(notes, sampleSkid)
	}
	for _, note := range notes {
		for _, line := range wrap(wording.Plain(note), viewWidth) {
			rows = append(rows, AssemblyRow{Note: line})
		}
	}

	body := p.listingRows(h, l, WholeFile)
	margins := p.margins(h, body)
	rows = append(rows, AssemblyRow{}, AssemblyRow{Note: strings.TrimRight(margins[0], " ")})
	for i, r := range body {
		row, text := AssemblyRow{Text: margins[i+1] + r.bars}, wording.Plain(r.text)
		switch r.kind {
		case sourceRow:
			row.Note, row.Instruction, row.IsSource = text, r.instruction, true
		case instructionRow:
			row.Text, row.Instruction = row.Text+indent+text, r.instruction
			if note := instructionNote(r.instruction); note != "" {
				row.Note = strings.Repeat(" ", max(usualInstruction-displayWidth(text), 0)) + gap + wording.Plain(note)
			}
		default:
			row.Text, row.Heading = row.Text+text, true
		}
		rows = append(rows, row)
	}
	_ = p.finish() // a Builder does not fail
	for line := range strings.Lines(legend.String()) {
		rows = append(rows, AssemblyRow{Note: strings.TrimSuffix(line, "\n")})
	}
	return rows
}

// margins returns the titles of the columns of figures, and then each row's figures, all of one width.
func (p *page) margins(h *heat.Heat, rows []listingRow) []string {
	t := newTable(column{"share", right}, column{"in call", right}, column{"count", right}, column{layout: right})
	for _, row := range rows {
		var share, inCall, count, address cell
		if in := row.instruction; row.kind == instructionRow {
			share, address.text = shareCell(h, in.Count, false), fmt.Sprintf("%x", in.Address)
			if in.Inclusive > 0 { // the mark tells it from a share once the titles have scrolled away
				inCall.text = "Σ" + p.inclusiveShare(h, in.Inclusive)
			}
			if h.Metric.Basis != symbolized.Samples {
				count = p.instructionCount(h, in)
			}
		}
		t.add(share, inCall, count, address)
	}
	lines, width := t.lines(Style{}, ""), t.start(len(t.columns), t.widths())
	for i, line := range lines {
		lines[i] += strings.Repeat(" ", width-displayWidth(line))
	}
	return lines
}

// ProblemRows words why there is no listing, for a view that is already open.
func ProblemRows(message string) (rows []AssemblyRow) {
	for _, line := range wrap(wording.Plain(message), viewWidth) {
		rows = append(rows, AssemblyRow{Text: line})
	}
	return rows
}
