package text

import (
	"slices"
	"sort"
)

// An alignment pairs the rows of two outlines.
//
// A shortest diff will not do: it loses moved functions, and gladly takes the
// "i++;" of new code for one that was deleted. So rows that occur once in each
// version are paired first, and the others follow from their surroundings.
type alignment struct {
	old, new side
	fate     []Fate // by old row
}

type side struct {
	rows    outline
	partner []int // a row of the other side, or none
}

const none = -1

func newSide(rows outline) side { return side{rows, slices.Repeat([]int{none}, len(rows))} }

func (s side) last() int       { return len(s.rows) - 1 }
func (s side) free(i int) bool { return s.partner[i] == none }

func align(from, to outline) *alignment {
	a := &alignment{old: newSide(from), new: newSide(to), fate: make([]Fate, len(from))}
	if slices.EqualFunc(from, to, func(a, b row) bool { return a.key == b.key }) {
		for i := range from {
			a.link(i, i, Kept)
		}
		return a
	}
	a.link(0, 0, Kept)
	a.link(a.old.last(), a.new.last(), Kept)
	a.anchor()
	a.spread()
	a.pairSiblings()
	a.eachGap(a.pairEqual)
	a.dropCoincidences()
	a.eachGap(a.pairSimilar)
	a.eachGap(a.pairReplaced)
	return a
}

func (a *alignment) link(i, j int, fate Fate) {
	a.old.partner[i], a.new.partner[j], a.fate[i] = j, i, fate
}

func (a *alignment) unlink(i int) {
	a.new.partner[a.old.partner[i]] = none
	a.old.partner[i], a.fate[i] = none, Removed
}

// equal reports whether old row i and new row j are lines with the same text.
func (a *alignment) equal(i, j int) bool {
	return i > 0 && j > 0 && i < a.old.last() && j < a.new.last() && a.old.rows[i].key == a.new.rows[j].key
}

// sameBlock reports whether old row i and new row j are under one header.
func (a *alignment) sameBlock(i, j int) bool {
	return a.old.partner[a.old.rows[i].parent] == a.new.rows[j].parent
}

// headerEdited reports whether the headers over old row i and new row j both lack a partner.
func (a *alignment) headerEdited(i, j int) bool {
	return a.old.free(a.old.rows[i].parent) && a.new.free(a.new.rows[j].parent)
}

type pair struct{ old, new int }

// anchor pairs the rows that occur once in each version. One that is out of
// order is kept only if it moved in company, or is a declaration of its own.
func (a *alignment) anchor() {
	unique := a.uniquePairs()
	for _, p := range longestAscending(unique) {
		a.link(p.old, p.new, Kept)
	}
	for _, p := range unique {
		i, j := p.old, p.new
		if !a.old.free(i) {
			continue
		}
		above, below := a.equal(i-1, j-1), a.equal(i+1, j+1)
		inCompany := above && below || above && a.equal(i-2, j-2) || below && a.equal(i+2, j+2)
		heads := a.old.rows[i+1].parent == i && a.new.rows[j+1].parent == j
		topLevel := a.old.rows[i].parent == 0 && a.new.rows[j].parent == 0
		switch distinctive := a.old.rows[i].distinctive(); {
		case inCompany, topLevel && (heads || distinctive), !topLevel && a.sameBlock(i, j):
			a.link(i, j, Kept)
		case distinctive:
			a.link(i, j, Changed)
		}
	}
}

// uniquePairs returns the rows whose text occurs once on each side, in the old order.
func (a *alignment) uniquePairs() []pair {
	const many = -2
	first := make(map[string]int, len(a.old.rows))
	match := make([]int, len(a.old.rows))
	for i := 1; i < a.old.last(); i++ {
		if twin, ok := first[a.old.rows[i].key]; ok {
			match[twin] = many
		} else {
			first[a.old.rows[i].key] = i
		}
	}
	for j := 1; j < a.new.last(); j++ {
		if i, ok := first[a.new.rows[j].key]; ok && match[i] == 0 {
			match[i] = j
		} else if ok {
			match[i] = many
		}
	}
	pairs := make([]pair, 0, len(first))
	for i, j := range match {
		if j > 0 {
			pairs = append(pairs, pair{i, j})
		}
	}
	return pairs
}

// longestAscending returns a longest subsequence of pairs that is in order on the new side too.
func longestAscending(pairs []pair) []pair {
	tails := []int{none} // tails[n] ends the best subsequence of length n
	before := make([]int, len(pairs))
	for k, p := range pairs {
		n := sort.Search(len(tails)-1, func(n int) bool { return pairs[tails[n+1]].new > p.new })
		before[k] = tails[n]
		if n+1 == len(tails) {
			tails = append(tails, k)
		}
		tails[n+1] = k
	}
	longest := make([]pair, 0, len(tails))
	for k := tails[len(tails)-1]; k != none; k = before[k] {
		longest = append(longest, pairs[k])
	}
	return longest
}

// A claim says that equal rows lead from an anchor to this pair. The zero value is no claim.
type claim struct {
	pair
	attached bool // no blank line lies between it and the anchor
}

type claims struct{ byOld, byNew []claim }

// claims walks from each anchor, down if step is 1 and up if it is -1, while the rows are equal.
func (a *alignment) claims(step int) claims {
	c := claims{make([]claim, len(a.old.rows)), make([]claim, len(a.new.rows))}
	for i, j := range a.old.partner {
		if j == none {
			continue
		}
		attached := i != 0 && i != a.old.last()
		for i, j := i+step, j+step; a.equal(i, j) && a.old.free(i) && a.new.free(j); i, j = i+step, j+step {
			attached = attached && a.old.rows[i].line-step == a.old.rows[i-step].line
			c.byOld[i] = claim{pair{i, j}, attached}
			c.byNew[j] = c.byOld[i]
		}
	}
	return c
}

// spread pairs the equal rows next to anchors. Where the anchors above and
// below disagree the stronger claim wins, and a tie leaves the row in doubt.
func (a *alignment) spread() {
	down, up := a.claims(1), a.claims(-1)
	for i := range a.old.rows {
		a.settle(down.byOld[i], up)
		a.settle(up.byOld[i], down)
	}
}

func (a *alignment) settle(c claim, rivals claims) {
	if !a.open(c) || !a.sameBlock(c.old, c.new) && !a.headerEdited(c.old, c.new) {
		return
	}
	fate := Kept
	for _, rival := range [...]claim{rivals.byOld[c.old], rivals.byNew[c.new]} {
		if !a.open(rival) || rival.pair == c.pair {
			continue
		}
		switch lead := a.strength(c) - a.strength(rival); {
		case lead < 0:
			return
		case lead == 0, a.fate[a.old.rows[c.old].parent] == Changed:
			fate = Changed
		}
	}
	a.link(c.old, c.new, fate)
}

func (a *alignment) open(c claim) bool { return a.old.free(c.old) && a.new.free(c.new) }

func (a *alignment) strength(c claim) int {
	strength := 0
	if a.sameBlock(c.old, c.new) {
		strength += 2
	}
	if c.attached {
		strength++
	}
	return strength
}

// pairSiblings pairs the rows that occur once, among those left, under a header and under its partner.
func (a *alignment) pairSiblings() {
	old, edited := a.old.freeChildren(), a.new.freeChildren()
	for i, r := range a.old.rows {
		if !a.old.free(i) || old[child{r.parent, r.key}] != i {
			continue
		}
		if j := edited[child{a.old.partner[r.parent], r.key}]; j > 0 {
			a.link(i, j, a.fate[r.parent])
		}
	}
}

type child struct {
	parent int
	key    string
}

// freeChildren indexes the unpaired rows that have a header. Twins map to none.
func (s side) freeChildren() map[child]int {
	children := map[child]int{}
	for i, r := range s.rows {
		if c := (child{r.parent, r.key}); s.free(i) && r.parent != 0 {
			if _, twin := children[c]; twin {
				i = none
			}
			children[c] = i
		}
	}
	return children
}
