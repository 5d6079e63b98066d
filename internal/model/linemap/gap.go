package linemap

import (
	"math/bits"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// A gap is a run of unpaired old rows, and the unpaired new rows in its place.
type gap struct{ old, new span }

type span struct{ start, end int }

func (s span) len() int { return s.end - s.start }

// eachGap visits the gaps that have rows in both versions. The new rows are those after the
// partner of the row above the gap, or else those before the partner of the row below it.
func (a *alignment) eachGap(visit func(gap)) {
	for i := 1; i < a.old.last(); i++ {
		if !a.old.unpaired(i) {
			continue
		}
		old := a.old.unpairedAfter(i - 1)
		successor := a.new.unpairedAfter(a.old.partner[i-1])
		if successor.len() == 0 {
			successor = a.new.unpairedBefore(a.old.partner[old.end])
		}
		if successor.len() > 0 {
			visit(gap{old, successor})
		}
		i = old.end
	}
}

func (s side) unpairedAfter(i int) span {
	run := span{i + 1, i + 1}
	for s.unpaired(run.end) {
		run.end++
	}
	return run
}

func (s side) unpairedBefore(i int) span {
	run := span{i, i}
	for s.unpaired(run.start - 1) {
		run.start--
	}
	return run
}

func (s side) keys(run span) []string {
	keys := make([]string, run.len())
	for k := range keys {
		keys[k] = s.rows[run.start+k].key
	}
	return keys
}

// pairEqual pairs what a diff finds equal. The library bounds its search.
func (a *alignment) pairEqual(g gap) {
	diffs := lcs.DiffLines(a.old.keys(g.old), a.new.keys(g.new))
	i, j := g.old.start, g.new.start
	for _, d := range append(diffs, lcs.Diff{Start: g.old.len()}) {
		for ; i < g.old.start+d.Start; i, j = i+1, j+1 {
			if a.equal(i, j) {
				a.link(i, j, Kept)
			}
		}
		i, j = g.old.start+d.End, g.new.start+d.ReplEnd
	}
}

const (
	lookahead     = 32  // new rows to search for an edited row; a bound keeps the time linear
	minSimilarity = 0.5 // a row is an edit of another if they have more in common than not
	maxReplaced   = 3   // rows to pair by position alone; a longer run is more likely new code
)

// pairSimilar pairs each old row with the new row that looks like an edit of it.
func (a *alignment) pairSimilar(g gap) {
	old, edited := bigramSets(a.old.keys(g.old)), bigramSets(a.new.keys(g.new))
	next := 0
	for i, s := range old {
		best, most := none, 0.0
		for j := next; j < min(next+lookahead, len(edited)); j++ {
			if similarity := s.similarity(&edited[j]); similarity > most {
				best, most = j, similarity
			}
		}
		if most < minSimilarity || i+1 < len(old) && old[i+1].similarity(&edited[best]) > most {
			continue
		}
		from, to := g.old.start+i, g.new.start+best
		if !a.equal(from, to) { // equal rows that are still unpaired were dropped as spurious
			a.link(from, to, Changed)
			next = best + 1
		}
	}
}

// pairReplaced pairs a short run of rows with an equally long run that took its place.
func (a *alignment) pairReplaced(g gap) {
	if g.old.len() != g.new.len() || g.old.len() > maxReplaced {
		return
	}
	for k := range g.old.len() {
		a.link(g.old.start+k, g.new.start+k, Changed)
	}
}

// A bigramSet holds a row's pairs of adjacent bytes, hashed to 256 bits.
type bigramSet struct {
	set  [4]uint64
	size int
}

func bigramSets(keys []string) []bigramSet {
	all := make([]bigramSet, len(keys))
	for k, key := range keys {
		s, previous := &all[k], uint32(0)
		for _, c := range []byte(key) {
			bit := (previous<<8 | uint32(c)) * 0x9E3779B1 >> 24
			s.set[bit/64] |= 1 << (bit % 64)
			previous = uint32(c)
		}
		for _, word := range s.set {
			s.size += bits.OnesCount64(word)
		}
	}
	return all
}

// similarity is Dice's coefficient, from 0 to 1.
func (s *bigramSet) similarity(other *bigramSet) float64 {
	common := 0
	for k, word := range &s.set {
		common += bits.OnesCount64(word & other.set[k])
	}
	return 2 * float64(common) / float64(s.size+other.size)
}
