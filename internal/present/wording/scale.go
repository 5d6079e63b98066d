package wording

// Scale returns the units that Short chooses from, and the factor from each to the next.
// It is for a client that has too many numbers to be sent each one as text.
func Scale(unit string) (step float64, units []string) {
	s := scaleOf(unit)
	return s.step, s.units
}
