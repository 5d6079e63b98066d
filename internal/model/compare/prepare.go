package compare

import (
	"cmp"
	"slices"

	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/heat"
)

// prepare returns a copy of h that can be changed, cleared of any earlier comparison.
func prepare(h *heat.Heat) *heat.Heat {
	result := *h
	result.Files = make(map[string]*heat.File, len(h.Files))
	for path, f := range h.Files {
		file := *f
		file.Lines, file.Uncounted, file.Functions = copyLines(f.Lines), copyLines(f.Uncounted), nil
		result.Files[path] = &file
	}
	result.Functions, result.InlinedFunctions = distinctFunctions(h.Functions), distinctFunctions(h.InlinedFunctions)
	for _, f := range result.Functions {
		if file := result.Files[f.Path]; file != nil {
			file.Functions = append(file.Functions, f)
		}
	}
	for _, file := range result.Files {
		slices.SortStableFunc(file.Functions, func(a, b *heat.Function) int { return cmp.Compare(a.Line, b.Line) })
	}
	return &result
}

func copyLines(lines []*heat.Line) (copies []*heat.Line) {
	for _, l := range lines {
		if !l.Gone {
			copied := *l
			copied.Base = nil
			copies = append(copies, &copied)
		}
	}
	return copies
}

// distinctFunctions returns copies of the functions, hottest first. Copies with the same
// symbol and declaration are summed, because they cannot be told apart in another build.
func distinctFunctions(functions []*heat.Function) []*heat.Function {
	var distinct []*heat.Function
	seen := map[identity]*heat.Function{}
	for _, f := range functions {
		if f.Gone {
			continue
		}
		id := bySymbolAndLine(f, f.Path)
		if sum := seen[id]; sum != nil && f.Path != "" {
			addFunction(sum, f)
			continue
		}
		copied := *f
		copied.Base = nil
		seen[id] = &copied
		distinct = append(distinct, &copied)
	}
	slices.SortStableFunc(distinct, func(a, b *heat.Function) int { return cmp.Compare(b.Weight, a.Weight) })
	return distinct
}

func addFunction(sum, f *heat.Function) {
	saturate.Grow(&sum.Entries, f.Entries)
	saturate.Grow(&sum.Weight, f.Weight)
	saturate.Grow(&sum.Own, f.Own)
	saturate.Grow(&sum.OwnNoLine, f.OwnNoLine)
	saturate.Grow(&sum.Inclusive, f.Inclusive)
	saturate.Grow(&sum.ColdWeight, f.ColdWeight)
	saturate.Grow(&sum.UnoptimizedWeight, f.UnoptimizedWeight)
	sum.HasEntries = sum.HasEntries && f.HasEntries
	sum.Shared, sum.Partial, sum.Stale = sum.Shared || f.Shared, sum.Partial || f.Partial, sum.Stale || f.Stale

	sum.Callers = slices.Concat(sum.Callers, f.Callers)
	slices.SortStableFunc(sum.Callers, func(a, b heat.Call) int { return cmp.Compare(b.Count, a.Count) })
	sum.Lines, sum.OwnLines = addShares(sum.Lines, f.Lines), addShares(sum.OwnLines, f.OwnLines)
}

func addShares(a, b []heat.Share) []heat.Share {
	sum := slices.Clone(a)
	for _, share := range b {
		if i := slices.IndexFunc(sum, func(s heat.Share) bool { return s.Position == share.Position }); i >= 0 {
			saturate.Grow(&sum[i].Weight, share.Weight)
		} else {
			sum = append(sum, share)
		}
	}
	slices.SortStableFunc(sum, func(a, b heat.Share) int { return cmp.Compare(b.Weight, a.Weight) })
	return sum
}
