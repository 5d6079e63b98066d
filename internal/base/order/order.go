// Package order compares what package cmp cannot, and sorts and searches by number more quickly than package slices.
package order

import "slices"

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

// Prefer keeps the items that pass the first test, then those of them that pass the next, and so on.
// It skips a test that none of them passes. It overwrites items.
func Prefer[T any](items []T, tests ...func(T) bool) []T {
	for _, passes := range tests {
		if slices.ContainsFunc(items, passes) {
			items = slices.DeleteFunc(items, func(item T) bool { return !passes(item) })
		}
	}
	return items
}
