package compare

import (
	"slices"

	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/linemap"
)

// A rewrite is a block of edited lines, some of which were deleted. The rest may have taken over their work.
type rewrite struct {
	was, now amount
	lines    []*heat.Base
}

// rewritesOf returns the rewrites of a file whose lines have been paired.
func (c *comparison) rewritesOf(from, to *heat.File, m textMap) (rewrites []*rewrite) {
	// A block goes by the current number of the unchanged line above it.
	oldBlocks, newBlocks := map[int]int{}, map[int]int{}
	above := 0
	for was := 1; was <= from.Source.Len(); was++ {
		if n, fate := m.lines.Line(was); fate == linemap.Kept {
			above = n
		} else {
			oldBlocks[was] = above
		}
	}
	above = 0
	for n := 1; n <= to.Source.Len(); n++ {
		if _, fate := m.lines.Line(m.lines.Origin(n)); fate == linemap.Kept {
			above = n
		} else {
			newBlocks[n] = above
		}
	}

	byBlock := map[int]*rewrite{}
	for _, l := range from.Lines {
		block, edited := oldBlocks[l.Line]
		if _, survives := m.line(l.Line); edited && !survives && byBlock[block] == nil {
			byBlock[block] = &rewrite{}
			rewrites = append(rewrites, byBlock[block])
		}
	}
	for _, l := range from.Lines {
		if block, edited := oldBlocks[l.Line]; edited && byBlock[block] != nil {
			byBlock[block].was = byBlock[block].was.plus(c.base.lineAmount(l))
		}
	}
	for _, l := range to.Lines {
		if block, edited := newBlocks[l.Line]; edited && byBlock[block] != nil && l.Base != nil && !l.Gone {
			r := byBlock[block]
			r.now, r.lines = r.now.plus(c.current.lineAmount(l)), append(r.lines, l.Base)
		}
	}
	return slices.DeleteFunc(rewrites, func(r *rewrite) bool { return len(r.lines) == 0 })
}

// doubtRewrites takes back the verdict of worse from the lines of each rewrite that is no worse as a whole.
func (c *comparison) doubtRewrites() {
	for _, r := range c.rewrites {
		whole := c.changes(pair{was: r.was, now: r.now})
		for _, cost := range allCosts() {
			change := whole.Of(cost)
			if c.judge.needsMoreRuns() {
				doubtIfSmall(change)
			}
			for _, line := range r.lines {
				if change.Trend != heat.Worse {
					doubt(line.Changes.Of(cost), heat.Worse)
				}
			}
		}
	}
}
