// Package scratch reuses a map for one piece of work after another.
package scratch

// Emptied returns an empty map in place of m, which may be nil.
// Clearing takes as long as a map has ever been large, so a large one is let go.
func Emptied[K comparable, V any](m map[K]V) map[K]V {
	const large = 512
	if m == nil || len(m) > large {
		return map[K]V{}
	}
	clear(m)
	return m
}
