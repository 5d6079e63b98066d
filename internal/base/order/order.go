// Package order compares what package cmp cannot, and sorts and searches by number more quickly than package slices.
package order

// Bools compares a and b in the manner of cmp.Compare, with false as the lesser.
func Bools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// TrueFirst is Bools for a sort that puts true before false.
func TrueFirst(a, b bool) int { return Bools(b, a) }
