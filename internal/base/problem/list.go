package problem

import "slices"

// A List holds problems in the order that they were found, each once.
type List []Problem

// Add appends the problems that the list does not have yet.
func (l *List) Add(problems ...Problem) {
	for _, p := range problems {
		if !slices.Contains(*l, p) {
			*l = append(*l, p)
		}
	}
}

// Guard runs work on the file or folder at path, and turns a panic into a problem with it.
func Guard(path string, work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			p := Internal(path, cause)
			p.Path = path
			err = p
		}
	}()
	return work()
}
