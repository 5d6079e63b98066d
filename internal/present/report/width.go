package report

import (
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/hotlens/hotlens/internal/present/wording"
)

const (
	ellipsis = "…"
	tabStop  = 4
)

// widthRules ignores the locale, unlike runewidth's default, which may take a bar's blocks to be two columns wide.
func widthRules() *runewidth.Condition { return &runewidth.Condition{StrictEmojiNeutral: true} }

// displayWidth returns how many columns s takes on a terminal.
func displayWidth(s string) int { return widthRules().StringWidth(s) }

// keepStart cuts the end off s if it is wider than limit.
func keepStart(s string, limit int) string { return widthRules().Truncate(s, limit, ellipsis) }

// keepEnd cuts the start off a path if it is wider than limit, at a separator if it can.
func keepEnd(s string, limit int) string {
	if displayWidth(s) <= limit {
		return s
	}
	kept := widthRules().TruncatePrefix(s, limit-displayWidth(ellipsis), "")
	return ellipsis + kept[max(strings.IndexAny(kept, `/\`), 0):]
}

// keepEnds cuts the middle out of a name if it is wider than limit. The lines of a tree in front of it stay.
func keepEnds(s string, limit int) string {
	name := strings.TrimLeft(s, " │├└")
	branches := s[:len(s)-len(name)]
	return keepStart(branches+wording.CutMiddle(name, max(limit-displayWidth(branches), minTruncatedWidth)), limit)
}

// wrap breaks s at spaces into lines no wider than limit, if it is positive. A
// longer word stays whole, so that a path can be copied.
func wrap(s string, limit int) []string {
	if limit <= 0 {
		return []string{s}
	}
	words := strings.Split(s, " ")
	lines := []string{words[0]}
	for _, word := range words[1:] {
		if last := &lines[len(lines)-1]; displayWidth(*last)+1+displayWidth(word) <= limit {
			*last += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

// expandTabs returns a line of source as an editor shows it.
func expandTabs(line string) string {
	var b strings.Builder
	column := 0
	for i, part := range strings.Split(strings.TrimRight(line, " \t"), "\t") {
		if i > 0 {
			gap := tabStop - column%tabStop
			b.WriteString(strings.Repeat(" ", gap))
			column += gap
		}
		part = wording.Plain(part)
		b.WriteString(part)
		column += displayWidth(part)
	}
	return b.String()
}

// bar draws a fraction from 0 to 1, to an eighth of a column.
func bar(fraction float64, length int) string {
	eighths := int(min(fraction, 1)*float64(8*length) + 0.5)
	return strings.Repeat("█", eighths/8) + [...]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}
