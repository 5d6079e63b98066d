// Package compare sets a profile's heat beside a baseline's, across builds,
// folders and edits. It knows nothing of how either was loaded, and does no I/O.
package compare

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// Check returns a problem.Problem if the two metrics count different things.
func Check(base, current symbolized.Metric) error {
	if (base.Method == symbolized.Coverage) != (current.Method == symbolized.Coverage) {
		return problem.Problem{
			Code: "baseline-metric", Message: "coverage counts the source of another build, and can be compared only with coverage",
			Cure: "Record both in the same way.",
		}
	}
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

// Heats returns current's heat with BaseTotal and Comparison set, and Base on each line and
// function that the baseline knows a count for. What only the baseline counts is added as Gone,
// and the copies of a header's static function become one function. All costs are compared.
// If the metrics fail Check, it returns the heat as it is.
func Heats(base, current Side) *heat.Heat {
	if Check(base.Heat.Metric, current.Heat.Metric) != nil {
		return current.Heat
	}
	c := &comparison{base: newSide(base), current: newSide(current), lineMaps: map[string]lineMap{}}
	before, result := c.base.Heat, c.current.Heat
	c.files = matchFiles(before, result)
	functions := matchFunctions(before.Functions, result.Functions, c.files)
	inlined := matchFunctions(before.InlinedFunctions, result.InlinedFunctions, c.files)
	c.pairFiles(functions)
	gone := map[*heat.Function]*heat.Function{}
	c.pairFunctions(functions, gone)
	c.pairFunctions(inlined, gone)
	result.IndexInlined()

	c.judge = judge{c.base, c.current, paceOf(referencesOf(c.lines, c.base, c.current), c.base, c.current)}
	for _, p := range slices.Concat(c.lines, c.functions) {
		p.base.Changes = c.changes(p)
	}
	c.compareSourceFunctions(before.Functions, result.Functions, gone, self)
	c.compareSourceFunctions(
		slices.Concat(before.Functions, before.InlinedFunctions), slices.Concat(result.Functions, result.InlinedFunctions), gone, own, inclusive)

	result.BaseTotal = before.Total
	result.Comparison = heat.Comparison{
		Runs: c.current.runs, BaseRuns: c.base.runs, BaseElapsed: before.Elapsed,
		Total: c.judge.totalChange(), Deleted: c.changes(pair{was: c.deleted}), Benchmark: base.benchmark && current.benchmark,
	}
	if total := result.Comparison.Total; c.judge.pace.common && (total.IsReal() || total.Unsure) {
		result.Comparison.CommonFactor = c.judge.pace.typical
	}
	if c.isTimedBenchmark() {
		result.Comparison.TimedBenchmark = true
		c.doubtGrowth()
	}
	if c.judge.needsMoreRuns() {
		c.doubtSmallChanges()
	}
	c.doubtRewrites()
	return result
}

// A comparison first pairs lines and functions, and then judges the pairs, since each verdict depends on how the rest changed.
type comparison struct {
	base, current    *side
	files            fileMatch
	lineMaps         map[string]lineMap // by the baseline's path
	lines, functions []pair
	deleted          amount // of the baseline's lines that are no longer in the source
	rewrites         []*rewrite
	judge            judge
}

// A pair is a line or function on both sides.
type pair struct {
	was, now amount
	base     *heat.Base
	hidden   bool // it has no count now, but may be among what could not be placed
}

func newPair(was, now amount) pair {
	return pair{was: was, now: now, base: &heat.Base{Count: was.count, Weight: was.sum[self], Own: was.sum[own], Inclusive: was.sum[inclusive]}}
}

// onlyInBase returns the pair of something in a current file that only the baseline counts.
func (c *comparison) onlyInBase(was amount, path string) pair {
	p := newPair(was, amount{})
	p.hidden = c.current.mayHide(cmp.Or(was.sum[self], was.sum[own], was.sum[inclusive]), path, c.base)
	return p
}

// isZeroInBase reports whether something in a current file that the baseline has no
// count for drew no samples there. Otherwise it may have run without the baseline knowing.
func (c *comparison) isZeroInBase(now amount, path string) bool {
	return c.base.basis == symbolized.Samples && !c.base.mayHide(cmp.Or(now.sum[self], now.sum[own], now.sum[inclusive]), c.files.inBase[path], c.current)
}

func (c *comparison) changes(p pair) (changes heat.Changes) {
	for i, cost := range allCosts() {
		change := changes.Of(cost)
		if *change = c.judge.change(p.was, p.now, i); p.hidden {
			doubt(change, heat.Better)
		}
	}
	return changes
}

func (c *comparison) addLine(l *heat.Line, p pair) { l.Base, c.lines = p.base, append(c.lines, p) }
func (c *comparison) addFunction(f *heat.Function, p pair) {
	f.Base, c.functions = p.base, append(c.functions, p)
}

func (c *comparison) pairFiles(functions functionMatch) {
	files := c.current.Heat.Files
	for _, path := range slices.Sorted(slices.Values(c.files.added)) {
		for _, l := range files[path].Lines {
			if now := c.current.lineAmount(l); c.isZeroInBase(now, path) {
				c.addLine(l, newPair(amount{}, now))
			}
		}
	}
	for _, basePath := range slices.Sorted(maps.Keys(c.files.counterpart)) {
		from, path := c.base.Heat.Files[basePath], c.files.counterpart[basePath]
		to := files[path]
		if to == nil {
			to = &heat.File{Path: path, Found: from.Found, Source: from.Source, IsOwn: from.IsOwn}
			files[path] = to
		}
		c.lineMaps[basePath] = newLineMap(from, to, functions)
		c.pairLines(from, to, c.lineMaps[basePath])
		if m, ok := c.lineMaps[basePath].(textMap); ok && c.base.basis == symbolized.Samples {
			c.rewrites = append(c.rewrites, c.rewritesOf(from, to, m)...)
		}
	}
}

func (c *comparison) pairLines(from, to *heat.File, m lineMap) {
	before, uncounted := c.baseAmountsByLine(from.Lines, m), c.baseAmountsByLine(from.Uncounted, m)
	for _, l := range to.Lines {
		now := c.current.lineAmount(l)
		if was, ok := before[l.Line]; ok {
			c.addLine(l, newPair(was, now))
			delete(before, l.Line)
		} else if origin := m.origin(l.Line); origin == originInserted || origin == originBaseline && c.isZeroInBase(now, to.Path) {
			c.addLine(l, newPair(amount{}, now))
		}
	}
	for _, l := range to.Uncounted {
		if was := uncounted[l.Line].sum.plus(before[l.Line].sum)[own]; was > 0 {
			c.addLine(l, newPair(amount{sum: costs{own: was}}, amount{sum: costs{own: l.Own}}))
		}
	}
	for _, n := range slices.Sorted(maps.Keys(before)) {
		// A line in Unknown still has code, which may run as often as it did.
		if was := before[n]; !to.IsUnknown(n) && (was.count > 0 || was.sum != costs{}) {
			l := &heat.Line{Position: heat.Position{Path: to.Path, Line: n}, Gone: true}
			c.addLine(l, c.onlyInBase(was, to.Path))
			to.Lines = append(to.Lines, l)
		}
	}
	slices.SortFunc(to.Lines, func(a, b *heat.Line) int { return cmp.Compare(a.Line, b.Line) })
}

// baseAmountsByLine returns the baseline's amounts by current line. Lines that were joined
// cost their sum, and ran as often as the busiest of them.
func (c *comparison) baseAmountsByLine(lines []*heat.Line, m lineMap) map[int]amount {
	amounts := make(map[int]amount, len(lines))
	_, byText := m.(textMap)
	for _, l := range lines {
		n, ok := m.line(l.Line)
		if !ok {
			if byText {
				c.deleted = c.deleted.plus(c.base.lineAmount(l))
			}
			continue
		}
		sum := amounts[n].plus(c.base.lineAmount(l))
		if c.base.basis != symbolized.Samples {
			sum.count = max(amounts[n].count, l.Count)
		}
		amounts[n] = sum
	}
	return amounts
}

// pairFunctions notes in gone the row that it adds for each function that only the baseline has.
func (c *comparison) pairFunctions(m functionMatch, gone map[*heat.Function]*heat.Function) {
	for was, f := range m.counterpart {
		c.addFunction(f, newPair(c.base.functionAmount(was), c.current.functionAmount(f)))
	}
	for _, f := range m.added {
		if now := c.current.functionAmount(f); c.isZeroInBase(now, f.Path) {
			c.addFunction(f, newPair(amount{}, now))
		}
	}
	result := c.current.Heat
	for _, was := range m.gone {
		if functionCosts(was) == (costs{}) {
			continue
		}
		f := &heat.Function{
			Position: c.position(was.Position), Symbol: was.Symbol, Mangled: was.Mangled, Name: was.Name,
			Module: was.Module, Inlined: was.Inlined, IsOwn: was.IsOwn, Gone: true,
		}
		c.addFunction(f, c.onlyInBase(c.base.functionAmount(was), c.files.counterpart[was.Path]))
		if gone[was] = f; f.Inlined {
			result.InlinedFunctions = append(result.InlinedFunctions, f)
			continue
		}
		result.Functions = append(result.Functions, f)
		if file := result.Files[f.Path]; file != nil {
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
