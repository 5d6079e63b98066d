package linemap

import (
	"slices"
	"sort"
)

// An alignment pairs the rows of two outlines.
//
// A shortest diff loses moved functions, and matches an "i++;" in new code with one
// that was deleted. On the edits of TestMapKnowsLines, go-udiff alone gives 6% of the
// lines a wrong origin and loses 8%. So rows that occur once in each version are paired
// first, as anchors, and the others follow from their surroundings.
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

func (s side) last() int           { return len(s.rows) - 1 }
func (s side) unpaired(i int) bool { return s.partner[i] == none }

func align(o *indexedText, edited *Text) *alignment {
	from, to := o.rows, o.outlineOf(edited)
	a := &alignment{old: newSide(from), new: newSide(to), fate: make([]Fate, len(from))}
	if slices.EqualFunc(from, to, func(a, b row) bool { return a.first == b.first && a.key == b.key }) {
		for i := range from {
			a.link(i, i, Kept)
		}
		return a
	}
	a.link(0, 0, Kept)
	a.link(a.old.last(), a.new.last(), Kept)
	a.pairAnchors(a.uniquePairs(o.repeated))
	a.extendAnchors()
	a.pairSiblings()
	a.eachGap(a.pairEqual)
	a.dropSpuriousMatches()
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
	return i > 0 && j > 0 && i < a.old.last() && j < a.new.last() && a.old.rows[i].first == a.new.rows[j].first
}

// sameBlock reports whether old row i and new row j are under one header.
func (a *alignment) sameBlock(i, j int) bool {
	return a.old.partner[a.old.rows[i].parent] == a.new.rows[j].parent
}

// headerEdited reports whether the headers over old row i and new row j both lack a partner.
func (a *alignment) headerEdited(i, j int) bool {
	return a.old.unpaired(a.old.rows[i].parent) && a.new.unpaired(a.new.rows[j].parent)
}

type pair struct{ old, new int }

// pairAnchors pairs the rows that occur once in each version. A row that is out of order is
// Kept only if it moved with two neighbours, is a top-level declaration, or stayed in its block.
func (a *alignment) pairAnchors(unique []pair) {
	for _, p := range longestAscending(unique) {
		a.link(p.old, p.new, Kept)
	}
	for _, p := range unique {
		i, j := p.old, p.new
		if !a.old.unpaired(i) {
			continue
		}
		above, below := a.equal(i-1, j-1), a.equal(i+1, j+1)
		movedTogether := above && below || above && a.equal(i-2, j-2) || below && a.equal(i+2, j+2)
		isHeader := a.old.rows[i+1].parent == i && a.new.rows[j+1].parent == j
		topLevel := a.old.rows[i].parent == 0 && a.new.rows[j].parent == 0
		switch distinctive := a.old.rows[i].distinctive(); {
		case movedTogether, topLevel && (isHeader || distinctive), !topLevel && a.sameBlock(i, j):
			a.link(i, j, Kept)
		case distinctive:
			a.link(i, j, Changed)
		}
	}
}

// uniquePairs returns the rows whose text occurs once on each side, in the old order.
func (a *alignment) uniquePairs(repeated []bool) []pair {
	match := make([]int, len(a.old.rows))
	for j := range a.new.rows {
		if i := a.new.rows[j].first; i == 0 || repeated[i] || match[i] != 0 {
			match[i] = none
		} else {
			match[i] = j
		}
	}
	pairs := make([]pair, 0, len(match))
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
		n := len(tails) - 1
		if n > 0 && pairs[tails[n]].new > p.new {
			n = sort.Search(n, func(n int) bool { return pairs[tails[n+1]].new > p.new })
		}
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

// pairSiblings pairs the unpaired rows whose text occurs once in their block, in both versions.
func (a *alignment) pairSiblings() {
	old, edited := a.old.unpairedChildren(), a.new.unpairedChildren()
	for i, r := range a.old.rows {
		if !a.old.unpaired(i) || old[child{r.parent, r.key}] != i {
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

// unpairedChildren indexes the unpaired rows that have a header. Duplicates within a block map to none.
func (s side) unpairedChildren() map[child]int {
	children := map[child]int{}
	for i, r := range s.rows {
		if c := (child{r.parent, r.key}); s.unpaired(i) && r.parent != 0 {
			if _, duplicate := children[c]; duplicate {
				i = none
			}
			children[c] = i
		}
	}
	return children
}
