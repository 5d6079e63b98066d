// Package compare sets a profile's heat beside a baseline's, across builds,
// folders and edits. It knows nothing of how either was loaded, and does no I/O.
package compare

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// Check returns a problem.Problem if the two metrics count different things.
func Check(base, current symbolized.Metric) error {
	if base.Name == current.Name && base.Unit == current.Unit {
		return nil
	}
	return problem.Problem{
		Code: "baseline-metric",
		Message: fmt.Sprintf("the baseline counts %s (%s), but the profile counts %s (%s)",
			base.Name, base.Unit, current.Name, current.Unit),
		Cure: "Record both in the same way, or choose a metric that both have.",
	}
}

// Heats returns current with BaseTotal set, and Base on each line and function
// that the baseline knows a count for. What only the baseline counts is added as
// Gone, and the copies of a header's static function become one function. If the
// metrics fail Check, it returns current as it is.
func Heats(base, current *heat.Heat) *heat.Heat {
	if Check(base.Metric, current.Metric) != nil {
		return current
	}
	base, current = prepare(base), prepare(current)
	current.BaseTotal = base.Total
	c := &comparison{
		base: base, result: current,
		test: newSignificanceTest(base, current), files: matchFiles(base, current), lineMaps: map[string]lineMap{},
	}

	functions := matchFunctions(base.Functions, c.result.Functions, c.files)
	c.compareFiles(functions)
	c.compareFunctions(functions)
	return c.result
}

type comparison struct {
	base, result *heat.Heat
	test         significanceTest
	files        fileMatch
	lineMaps     map[string]lineMap // by the baseline's path
}

func (c *comparison) compareFiles(functions functionMatch) {
	for _, path := range c.files.added {
		for _, l := range c.result.Files[path].Lines {
			l.Base = c.test.onlyInCurrent(lineAmount(l), false)
		}
	}
	for _, basePath := range slices.Sorted(maps.Keys(c.files.counterpart)) {
		from, path := c.base.Files[basePath], c.files.counterpart[basePath]
		to := c.result.Files[path]
		if to == nil {
			to = &heat.File{Path: path, Found: from.Found, Source: from.Source}
			c.result.Files[path] = to
		}
		c.lineMaps[basePath] = newLineMap(from, to, functions)
		c.compareLines(from, to, c.lineMaps[basePath])
	}
}

func (c *comparison) compareLines(from, to *heat.File, m lineMap) {
	before := c.baseAmountsByLine(from, m)
	for _, l := range to.Lines {
		if was, ok := before[l.Line]; ok {
			l.Base = c.test.compare(was, lineAmount(l))
			delete(before, l.Line)
		} else if origin := m.origin(l.Line); origin != originUnknown {
			l.Base = c.test.onlyInCurrent(lineAmount(l), origin == originInserted)
		}
	}
	for n, was := range before {
		// A line in Unknown still has code, which may run as often as it did.
		if !to.IsUnknown(n) && was != (amount{}) {
			at := heat.Position{Path: to.Path, Line: n}
			to.Lines = append(to.Lines, &heat.Line{Position: at, Gone: true, Base: c.test.onlyInBase(was)})
		}
	}
	slices.SortFunc(to.Lines, func(a, b *heat.Line) int { return cmp.Compare(a.Line, b.Line) })
}

// baseAmountsByLine returns the baseline's amounts by current line. Lines that were joined
// cost their sum, and ran as often as the busiest of them.
func (c *comparison) baseAmountsByLine(from *heat.File, m lineMap) map[int]amount {
	amounts := make(map[int]amount, len(from.Lines))
	for _, l := range from.Lines {
		n, ok := m.line(l.Line)
		if !ok {
			continue
		}
		sum := amounts[n]
		saturate.Grow(&sum.weight, l.Weight)
		if c.base.Metric.Basis == symbolized.Samples {
			saturate.Grow(&sum.count, l.Count)
		} else {
			sum.count = max(sum.count, l.Count)
		}
		amounts[n] = sum
	}
	return amounts
}

func (c *comparison) compareFunctions(m functionMatch) {
	for was, f := range m.counterpart {
		f.Base = c.test.compare(functionAmount(was), functionAmount(f))
	}
	for _, f := range m.added {
		f.Base = c.test.onlyInCurrent(functionAmount(f), false)
	}
	for _, was := range m.gone {
		if was.Weight == 0 {
			continue
		}
		f := &heat.Function{
			Position: c.position(was.Position), Symbol: was.Symbol, Mangled: was.Mangled, Name: was.Name,
			Gone: true, Base: c.test.onlyInBase(functionAmount(was)),
		}
		c.result.Functions = append(c.result.Functions, f)
		if file := c.result.Files[f.Path]; file != nil {
			i, _ := slices.BinarySearchFunc(file.Functions, f.Line+1, func(f *heat.Function, n int) int { return cmp.Compare(f.Line, n) })
			file.Functions = slices.Insert(file.Functions, i, f)
		}
	}
}

// position returns where a position of the baseline is now, or nowhere.
func (c *comparison) position(was heat.Position) heat.Position {
	if m := c.lineMaps[was.Path]; m != nil {
		if n, ok := m.line(was.Line); ok {
			return heat.Position{Path: c.files.counterpart[was.Path], Line: n}
		}
	}
	return heat.Position{}
}
