package linemap

// dropCoincidences undoes the pairs whose surroundings say that they are equal by chance.
func (a *alignment) dropCoincidences() {
	oldRewritten, newRewritten := a.old.rewritten(), a.new.rewritten()
	var doubtful []int
	for i := 1; i < a.old.last(); i++ {
		j := a.old.partner[i]
		if j != none && (oldRewritten[i] || newRewritten[j] || a.stray(i, j)) {
			doubtful = append(doubtful, i)
		}
	}
	for _, i := range doubtful {
		if a.old.rows[i].distinctive() {
			a.fate[i] = Changed
		} else {
			a.unlink(i)
		}
	}
}

// stray reports whether a pair is a brace that now closes another block, or a
// short row that lost both its neighbours and has new code beside it.
func (a *alignment) stray(i, j int) bool {
	r := a.old.rows[i]
	if r.closes() {
		return a.old.partner[i-1] != j-1 && !a.sameBlock(i, j) && !a.headerEdited(i, j)
	}
	return !r.distinctive() && a.old.free(i-1) && a.old.free(i+1) && (a.new.free(j-1) || a.new.free(j+1))
}

// rewritten marks the rows of each block whose header, and most of whose body, the other side lacks.
func (s side) rewritten() []bool {
	balance := make([]int, len(s.rows)) // of a block's body: the text that is paired, less the text that is not
	for i := s.last() - 1; i > 0; i-- {
		size := len(s.rows[i].key)
		if s.free(i) {
			size = -size
		}
		balance[s.rows[i].parent] += balance[i] + size
	}
	marked := make([]bool, len(s.rows))
	for i, r := range s.rows {
		marked[i] = marked[r.parent] && balance[i] <= distinctiveBody || s.free(r.parent) && balance[r.parent] < 0
	}
	return marked
}

// distinctiveBody is how many bytes of a block must be paired for it to stand without its surroundings.
const distinctiveBody = 64
