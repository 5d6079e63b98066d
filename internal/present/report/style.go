// Package report writes results for a terminal, a pipe or a program. It knows
// nothing of flags or of how results are loaded, and reads no files.
package report

import "github.com/fatih/color"

// A Style says what the output can show. The zero value is plain text, as for a pipe.
type Style struct {
	Width int  // of the terminal, in columns; 0 for no limit and no bars
	Color bool // whether to write colour codes
}

// A textStyle is the look of a piece of text.
type textStyle int

const (
	normal textStyle = iota
	strong
	faint
	good
	caution
	bad
	neverRan
	advice
	heatLevel1 // the first of the five heat levels, which follow in order
)

// heatStyle returns the textStyle of a heat.Level.
func heatStyle(level int) textStyle {
	if level == 0 {
		return normal
	}
	return heatLevel1 + textStyle(level-1)
}

func (i textStyle) attributes() []color.Attribute {
	switch i {
	case strong:
		return []color.Attribute{color.Bold}
	case faint:
		return []color.Attribute{color.Faint}
	case good:
		return []color.Attribute{color.FgGreen}
	case caution:
		return []color.Attribute{color.FgYellow}
	case bad:
		return []color.Attribute{color.FgRed}
	case advice:
		return []color.Attribute{color.FgCyan}
	case neverRan:
		return []color.Attribute{color.FgBlue}
	}
	// From sand to red in the 256-colour palette: mid-tones, which suit light and dark backgrounds.
	ramp := [...]color.Attribute{143, 178, 208, 202, 196}
	const foreground, indexed = 38, 5
	return []color.Attribute{foreground, indexed, ramp[i-heatLevel1]}
}

func (st Style) paint(s string, i textStyle) string {
	if !st.Color || i == normal || s == "" {
		return s
	}
	c := color.New(i.attributes()...)
	c.EnableColor()
	return c.Sprint(s)
}
