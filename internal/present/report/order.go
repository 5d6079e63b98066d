package report

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hotlens/hotlens/internal/model/heat"
)

// allLines returns the lines of h that have a count, by path and number.
func allLines(h *heat.Heat) []*heat.Line {
	return linesOf(h, func(f *heat.File) []*heat.Line { return f.Lines })
}

func uncountedLines(f *heat.File) []*heat.Line { return f.Uncounted }

// linesOf returns one kind of line of all the files of h, by path and number.
func linesOf(h *heat.Heat, kind func(*heat.File) []*heat.Line) []*heat.Line {
	var lines []*heat.Line
	for _, path := range slices.Sorted(maps.Keys(h.Files)) {
		lines = append(lines, kind(h.Files[path])...)
	}
	return lines
}

func byPosition(a, b *heat.Line) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
}

// groupBy returns the items that share a key side by side, in the order in which the keys first occur.
func groupBy[T any](items []T, key func(T) string) (groups [][]T) {
	index := map[string]int{}
	for _, item := range items {
		i, ok := index[key(item)]
		if !ok {
			i, groups = len(groups), append(groups, nil)
			index[key(item)] = i
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}

// hottestFirst orders functions fully, so that output never depends on how they were loaded.
func hottestFirst(a, b *heat.Function) int {
	if a.Weight != b.Weight {
		return cmp.Compare(b.Weight, a.Weight)
	}
	return cmp.Or(cmp.Compare(a.Symbol, b.Symbol), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(b.Entries, a.Entries))
}
