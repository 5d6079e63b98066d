package report

import (
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/present/wording"
)

// A layout says how a column is aligned, and which part of it may be cut.
type layout int

const (
	left           layout = iota
	right                 // for numbers
	suffix                // follows the column before it without a gap
	truncateEnd           // for source text
	truncateMiddle        // for names
	truncateStart         // for paths
)

const (
	gap               = "  "
	minTruncatedWidth = 12 // columns; with fewer, a name says nothing
	minWrapWidth      = 30 // columns; with fewer, wrapping does more harm than good
)

type column struct {
	title  string
	layout layout
}

type cell struct {
	text  string
	style textStyle
}

// A table lines up rows of cells. A column whose cells are all empty is left out.
// text/tabwriter cannot truncate cells to fit a terminal, and counts runes rather than columns.
type table struct {
	columns  []column
	rows     [][]cell
	sublines map[int]subline // by the index of the row above
}

// A subline is text under a row. It starts at a column and runs across the rest.
type subline struct {
	cell
	column int
}

func newTable(columns ...column) *table { return &table{columns: columns, sublines: map[int]subline{}} }

func (t *table) add(cells ...cell) {
	for i := range cells {
		cells[i].text = wording.Plain(cells[i].text)
	}
	t.rows = append(t.rows, cells)
}

// addBelow puts a subline, unless it is empty, under the last row. It starts that many columns from the right.
func (t *table) addBelow(columns int, c cell) {
	if c.text != "" {
		t.sublines[len(t.rows)-1] = subline{cell{wording.Plain(c.text), c.style}, len(t.columns) - columns}
	}
}

// lines returns the titles, if there are any, and then the rows, each after indent.
func (t *table) lines(st Style, indent string) []string {
	widths := t.widths()
	if st.Width > 0 {
		t.shrink(widths, st.Width-len(indent))
		t.cutPaths(widths) // A path is cut at a separator, which may free room for the other columns.
		widths = t.widths()
		t.shrink(widths, st.Width-len(indent))
	}
	var lines []string
	if slices.ContainsFunc(t.columns, func(c column) bool { return c.title != "" }) {
		titles := make([]cell, len(t.columns))
		for i, c := range t.columns {
			titles[i] = cell{wording.Plain(c.title), faint}
		}
		lines = append(lines, indent+t.line(st, titles, widths))
	}
	for i, row := range t.rows {
		lines = append(lines, indent+t.line(st, row, widths))
		if sub, ok := t.sublines[i]; ok {
			margin := indent + strings.Repeat(" ", t.start(sub.column, widths))
			if st.Width > 0 {
				sub.text = keepStart(sub.text, max(st.Width-len(margin), minTruncatedWidth))
			}
			lines = append(lines, margin+st.paint(sub.text, sub.style))
		}
	}
	return lines
}

// start returns how far from the table's left edge a column starts.
func (t *table) start(column int, widths []int) (offset int) {
	for i, width := range widths[:column] {
		if offset += width; width > 0 && t.columns[i].layout != suffix {
			offset += len(gap)
		}
	}
	return offset
}

func (t *table) widths() []int {
	widths := make([]int, len(t.columns))
	for _, row := range t.rows {
		for i, c := range row {
			if c.text != "" {
				widths[i] = max(widths[i], displayWidth(c.text), displayWidth(wording.Plain(t.columns[i].title)))
			}
		}
	}
	return widths
}

// shrink narrows the widest columns that may be cut until the table fits.
func (t *table) shrink(widths []int, limit int) {
	total := -len(gap)
	for i, c := range t.columns {
		if c.layout >= truncateEnd {
			widths[i] = min(widths[i], max(limit, minTruncatedWidth))
		}
		total += widths[i]
		if widths[i] > 0 && c.layout != suffix {
			total += len(gap)
		}
	}
	for ; total > limit; total-- {
		widest := -1
		for i, c := range t.columns {
			if c.layout >= truncateEnd && widths[i] > minTruncatedWidth && (widest < 0 || widths[i] > widths[widest]) {
				widest = i
			}
		}
		if widest < 0 {
			return
		}
		widths[widest]--
	}
}

func (t *table) cutPaths(widths []int) {
	for _, row := range t.rows {
		for i := range row {
			if t.columns[i].layout == truncateStart {
				row[i].text = keepEnd(row[i].text, widths[i])
			}
		}
	}
}

func (t *table) line(st Style, row []cell, widths []int) string {
	var b strings.Builder
	for i, c := range row {
		if widths[i] == 0 {
			continue
		}
		layout := t.columns[i].layout
		if b.Len() > 0 && layout != suffix {
			b.WriteString(gap)
		}
		text := keepStart(c.text, widths[i])
		switch layout {
		case truncateStart:
			text = keepEnd(c.text, widths[i])
		case truncateMiddle:
			text = keepEnds(c.text, widths[i])
		}
		padding := widths[i] - displayWidth(text)
		switch {
		case layout == right:
			b.WriteString(strings.Repeat(" ", padding) + st.paint(text, c.style))
		case i == len(row)-1:
			b.WriteString(st.paint(text, c.style))
		default:
			b.WriteString(st.paint(text, c.style) + strings.Repeat(" ", padding))
		}
	}
	return strings.TrimRight(b.String(), " ")
}
