package linemap

// A claim says that equal rows lead from an anchor to this pair. The zero value is no claim.
type claim struct {
	pair
	attached bool // no blank line lies between it and the anchor
}

// claims are those made from one direction, where a row has at most one.
type claims struct {
	partner, claimant []int32 // by old row and by new row
	attached          []bool  // by old row
}

func (c *claims) onOld(i int) claim {
	if c.partner[i] == 0 {
		return claim{}
	}
	return claim{pair{i, int(c.partner[i])}, c.attached[i]}
}

func (c *claims) onNew(j int) claim { return c.onOld(int(c.claimant[j])) }

// claims walks from each anchor, down if step is 1 and up if it is -1, while the rows are equal.
func (a *alignment) claims(step int) *claims {
	c := &claims{make([]int32, len(a.old.rows)), make([]int32, len(a.new.rows)), make([]bool, len(a.old.rows))}
	for i, j := range a.old.partner {
		if j == none {
			continue
		}
		attached := i != 0 && i != a.old.last()
		for i, j := i+step, j+step; a.equal(i, j) && a.old.free(i) && a.new.free(j); i, j = i+step, j+step {
			attached = attached && a.old.rows[i].line-step == a.old.rows[i-step].line
			c.partner[i], c.claimant[j], c.attached[i] = int32(j), int32(i), attached
		}
	}
	return c
}

// spread pairs the equal rows next to anchors. Where the anchors above and
// below disagree the stronger claim wins, and a tie leaves the row in doubt.
func (a *alignment) spread() {
	down, up := a.claims(1), a.claims(-1)
	for i := range a.old.rows {
		a.settle(down.onOld(i), up)
		a.settle(up.onOld(i), down)
	}
}

func (a *alignment) settle(c claim, rivals *claims) {
	if !a.open(c) || !a.sameDeclaration(c.old, c.new) {
		return
	}
	fate := Kept
	for _, rival := range [...]claim{rivals.onOld(c.old), rivals.onNew(c.new)} {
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

// sameDeclaration reports whether the outermost headers over old row i and new row j may be one.
func (a *alignment) sameDeclaration(i, j int) bool {
	old, edited := a.old.rows[i].root, a.new.rows[j].root
	return a.old.partner[old] == edited || a.old.free(old) && a.new.free(edited) || a.sameBlock(i, j)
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
