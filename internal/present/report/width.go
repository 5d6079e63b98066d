package report

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/hotlens/hotlens/internal/present/wording"
)

const (
	ellipsis = "…"
	tabStop  = 4
)

func runeColumns(r rune) int {
	switch {
	case r < unicode.MaxASCII:
		return 1
	case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		return 0
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

// columns returns how wide s is on a terminal.
func columns(s string) int {
	n := 0
	for _, r := range s {
		n += runeColumns(r)
	}
	return n
}

// keepStart cuts the end off s if it is wider than limit.
func keepStart(s string, limit int) string {
	if columns(s) <= limit {
		return s
	}
	room := limit - 1
	for i, r := range s {
		room -= runeColumns(r)
		if room < 0 {
			return s[:i] + ellipsis
		}
	}
	return s
}

// keepEnd cuts the start off a path if it is wider than limit, between two of its names if it can.
func keepEnd(s string, limit int) string {
	if columns(s) <= limit {
		return s
	}
	room, runes := limit-1, []rune(s)
	for i, r := range slices.Backward(runes) {
		room -= runeColumns(r)
		if room < 0 {
			kept := string(runes[i+1:])
			return ellipsis + kept[max(strings.IndexAny(kept, `/\`), 0):]
		}
	}
	return s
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
		if last := &lines[len(lines)-1]; columns(*last)+1+columns(word) <= limit {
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
		column += columns(part)
	}
	return b.String()
}

// bar draws a fraction from 0 to 1, to an eighth of a column.
func bar(fraction float64, length int) string {
	eighths := int(min(fraction, 1)*float64(8*length) + 0.5)
	return strings.Repeat("█", eighths/8) + [...]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}
