package linemap

// A candidateMatch is a pair that an unbroken run of equal rows connects to an anchor. The zero value is none.
type candidateMatch struct {
	pair
	adjacent bool // no blank line lies between it and the anchor
}

// A candidateSet holds the candidates that were found in one direction. A row is in at most one of them.
type candidateSet struct {
	newRow, oldRow []int32 // by old row and by new row
	adjacent       []bool  // by old row
}

func (c *candidateSet) forOld(i int) candidateMatch {
	if c.newRow[i] == 0 {
		return candidateMatch{}
	}
	return candidateMatch{pair{i, int(c.newRow[i])}, c.adjacent[i]}
}

func (c *candidateSet) forNew(j int) candidateMatch { return c.forOld(int(c.oldRow[j])) }

// candidates walks from each anchor, down if step is 1 and up if it is -1, while the rows are equal.
func (a *alignment) candidates(step int) *candidateSet {
	c := &candidateSet{make([]int32, len(a.old.rows)), make([]int32, len(a.new.rows)), make([]bool, len(a.old.rows))}
	for i, j := range a.old.partner {
		if j == none {
			continue
		}
		adjacent := i != 0 && i != a.old.last()
		for i, j := i+step, j+step; a.equal(i, j) && a.bothUnpaired(pair{i, j}); i, j = i+step, j+step {
			adjacent = adjacent && a.old.rows[i].line-step == a.old.rows[i-step].line
			c.newRow[i], c.oldRow[j], c.adjacent[i] = int32(j), int32(i), adjacent
		}
	}
	return c
}

// extendAnchors pairs the equal rows next to anchors. If the anchors above and below
// a row offer it different partners, the better score wins, and a tie marks it Changed.
func (a *alignment) extendAnchors() {
	down, up := a.candidates(1), a.candidates(-1)
	for i := range a.old.rows {
		a.pairIfBest(down.forOld(i), up)
		a.pairIfBest(up.forOld(i), down)
	}
}

func (a *alignment) pairIfBest(c candidateMatch, rivals *candidateSet) {
	if !a.bothUnpaired(c.pair) || !a.sameDeclaration(c.old, c.new) {
		return
	}
	fate := Kept
	for _, rival := range [...]candidateMatch{rivals.forOld(c.old), rivals.forNew(c.new)} {
		if !a.bothUnpaired(rival.pair) || rival.pair == c.pair {
			continue
		}
		switch lead := a.score(c) - a.score(rival); {
		case lead < 0:
			return
		case lead == 0, a.fate[a.old.rows[c.old].parent] == Changed:
			fate = Changed
		}
	}
	a.link(c.old, c.new, fate)
}

// sameDeclaration reports whether old row i and new row j may be in the same top-level declaration.
func (a *alignment) sameDeclaration(i, j int) bool {
	roots := pair{a.old.rows[i].root, a.new.rows[j].root}
	return a.old.partner[roots.old] == roots.new || a.bothUnpaired(roots) || a.sameBlock(i, j)
}

func (a *alignment) bothUnpaired(p pair) bool { return a.old.unpaired(p.old) && a.new.unpaired(p.new) }

// score ranks candidates. Staying in the same block counts for more than being adjacent to the anchor.
func (a *alignment) score(c candidateMatch) int {
	score := 0
	if a.sameBlock(c.old, c.new) {
		score += 2
	}
	if c.adjacent {
		score++
	}
	return score
}
