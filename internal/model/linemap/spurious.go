package linemap

// dropSpuriousMatches undoes the pairs that, to judge by their surroundings, are equal by chance.
func (a *alignment) dropSpuriousMatches() {
	oldRewritten, newRewritten := a.old.rewritten(), a.new.rewritten()
	var spurious []int
	for i := 1; i < a.old.last(); i++ {
		j := a.old.partner[i]
		if j != none && (oldRewritten[i] || newRewritten[j] || a.isSpurious(i, j)) {
			spurious = append(spurious, i)
		}
	}
	for _, i := range spurious {
		if a.old.rows[i].distinctive() {
			a.fate[i] = Changed
		} else {
			a.unlink(i)
		}
	}
}

// isSpurious reports whether a pair is a brace that now closes another block, or a
// short row that lost both its neighbours and has new code beside it.
func (a *alignment) isSpurious(i, j int) bool {
	r := a.old.rows[i]
	if r.closingBrace() {
		return a.old.partner[i-1] != j-1 && !a.sameBlock(i, j) && !a.headerEdited(i, j)
	}
	return !r.distinctive() && a.old.unpaired(i-1) && a.old.unpaired(i+1) && (a.new.unpaired(j-1) || a.new.unpaired(j+1))
}

// rewritten marks the rows of each block that has lost its header and most of its body.
func (s side) rewritten() []bool {
	balance := make([]int, len(s.rows)) // by header: the paired bytes of its block, less the unpaired ones
	for i := s.last() - 1; i > 0; i-- {
		size := len(s.rows[i].key)
		if s.unpaired(i) {
			size = -size
		}
		balance[s.rows[i].parent] += balance[i] + size
	}
	marked := make([]bool, len(s.rows))
	for i, r := range s.rows {
		marked[i] = marked[r.parent] && balance[i] <= distinctiveBody || s.unpaired(r.parent) && balance[r.parent] < 0
	}
	return marked
}

// distinctiveBody is the balance above which an inner block survives a rewrite of the block
// around it. It is the text of four distinctive rows, which is unlikely to recur by chance.
const distinctiveBody = 4 * distinctiveLength
