package remarks

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/remark"
)

// A loop is a loop of machine code with none inside it.
type loop struct {
	spots []*spot
	calls []string // symbols; "" for a call through a pointer
	isOwn bool     // the user wrote it, and no library

	vectors vectorUse
}

// weigh returns the weight of the loop's instructions, that with what they call, and the hottest of the user's lines in it, or nil.
func (l *loop) weigh() (self, total uint64, hottest *spot) {
	byLine := map[heat.Position]uint64{}
	for _, s := range l.spots {
		saturate.Grow(&self, s.self)
		saturate.Grow(&total, s.ownTotal())
		if byLine[s.line] = saturate.Add(byLine[s.line], s.self); s.line.Line > 0 && (hottest == nil || byLine[s.line] > byLine[hottest.line]) {
			hottest = s.innermostOwn()
		}
	}
	return self, total, hottest
}

// has reports whether the loop, which may be nil, has code of one of the user's lines.
func (l *loop) has(line heat.Position) bool {
	return l != nil && slices.ContainsFunc(l.spots, func(s *spot) bool { return s.line == line })
}

func (f *function) addLoops(innermost [][]int, inLoop []bool, name func(indexer.Address) string) {
	const maxSetup = 40 // instructions; vector loops start with checks of lengths and overlaps
	for i, in := range f.code {
		in.inAnyLoop = inLoop[i]
	}
	for _, members := range innermost {
		var body []*instruction
		for _, i := range members {
			body = append(body, f.code[i])
		}
		f.loops = append(f.loops, newLoop(body, name))
	}
	for k, members := range innermost {
		start := slices.Min(members)
		for i := start - 1; i >= max(start-maxSetup, 0) && f.code[i].loop == nil; i-- {
			f.code[i].before = f.loops[k]
		}
	}
}

func newLoop(body []*instruction, name func(indexer.Address) string) *loop {
	l := &loop{}
	seen := map[*spot]bool{}
	var top *spot // a line of the innermost function that has the whole loop
	for _, in := range body {
		if in.loop = l; in.Kind == indexer.Call {
			l.calls = append(l.calls, name(in.Target))
		}
		// The instructions that have no line share one spot with those of all other loops.
		if seen[in.spot] || in.frames[len(in.frames)-1].Line == 0 || in.Kind == indexer.Nop {
			continue
		}
		seen[in.spot], l.spots = true, append(l.spots, in.spot)
		top = cmp.Or(top, in.spot)
		for !in.spot.parent.isWithin(top.parent) {
			top = top.parent
		}
	}
	l.isOwn = top != nil && top.source != nil
	return l
}

// ownTotal returns the weight of the spot's own instructions, with what they called.
func (s *spot) ownTotal() uint64 {
	total := s.total
	for _, child := range s.children {
		total = saturate.Sub(total, child.total)
	}
	return total
}

// innermostOwn returns the spot of the user's line that a spot is at or was inlined at, or nil.
func (s *spot) innermostOwn() *spot {
	for s != nil && s.source == nil {
		s = s.parent
	}
	return s
}

func (s *spot) isWithin(outer *spot) bool {
	for s != nil && s != outer {
		s = s.parent
	}
	return s != nil
}

// A verdict is a remark on a loop, and the evidence that it is about that loop.
type verdict struct {
	remark.Remark
	header     *spot // where the remark's position is, in this copy of the loop
	closeness  int
	causeIsOwn bool // its cause is in the loop, in the user's code
}

// The degrees of closeness: how surely the position of a remark marks a loop, from the least sure up.
const (
	beforeLoop = iota + 1
	inLoop
	atJump
)

// verdicts returns what the remarks of one topic say about each loop. Where several loops come from the
// same line of a library, and the remarks on them differ, it may not be known which is which. Those loops get none.
func (f *function) verdicts(remarks []remark.Remark, topic remark.Topic, format remark.Format) map[*loop]verdict {
	candidates := map[*loop][]verdict{}
	for _, r := range remarks {
		if r.Topic != topic || !f.isSubjectOf(r) {
			continue
		}
		// LLVM's vectorizer often gives the position of the test that skips the loop.
		for l, v := range f.loopsOf(r, format == remark.LLVM && topic == remark.Vectorization) {
			candidates[l] = append(candidates[l], v)
		}
	}
	// A vectorized loop has scalar copies too, so the copies are judged together.
	vectors := map[*spot]vectorUse{}
	for l, list := range candidates {
		for _, v := range list {
			vectors[v.header] = max(vectors[v.header], l.vectors)
		}
	}
	verdicts := map[*loop]verdict{}
	for l, list := range candidates {
		if v, ok := choose(list, vectors); ok {
			verdicts[l] = v
		}
	}
	return verdicts
}

// choose returns the one verdict that fits a loop best, if there is one.
func choose(list []verdict, vectors map[*spot]vectorUse) (_ verdict, ok bool) {
	highest := slices.MaxFunc(list, func(a, b verdict) int { return a.rank() - b.rank() }).rank()
	list = slices.DeleteFunc(list, func(v verdict) bool {
		// A loop that was unrolled by hand gets its vectors from a later pass, so the vectorizer's failure does not matter.
		isMoot := v.Topic == remark.Vectorization && !strings.HasPrefix(v.Message, remark.Vectorized) && vectors[v.header] == computesVectors
		return v.rank() < highest || isMoot
	})
	// Code without vectors refutes a success, if another remark says that it failed or if all that places it is a library's line.
	isMissed := func(v verdict) bool { return !v.Passed }
	isDisputed := slices.ContainsFunc(list, isMissed)
	list = slices.DeleteFunc(list, func(v verdict) bool {
		return v.Passed && vectors[v.header] == noVectors && (isDisputed || v.header.source == nil && len(v.Calls) == 0)
	})
	if len(list) == 0 {
		return verdict{}, false
	}
	best := list[0]
	if !slices.ContainsFunc(list, func(v verdict) bool { return v.Message != best.Message }) {
		return best, true
	}
	// Successes can differ only in their widths, which are then left out. With a failure among them, nothing is sure.
	best.Message = remark.Vectorized
	return best, !slices.ContainsFunc(list, isMissed)
}

// rank orders verdicts by their closeness, and then prefers one whose cause is in the user's code.
func (v verdict) rank() int {
	if v.causeIsOwn {
		return 2*v.closeness + 1
	}
	return 2 * v.closeness
}

// loopsOf returns the loops that a remark can be about.
func (f *function) loopsOf(r remark.Remark, mayPrecede bool) map[*loop]verdict {
	loops := map[*loop]verdict{}
	for _, fr := range f.framesAt(r.At) {
		l, closeness := fr.loop, inLoop
		if l == nil && mayPrecede && fr.before.has(fr.place().line) {
			l, closeness = fr.before, beforeLoop
		} else if fr.Kind == indexer.ConditionalJump {
			closeness = atJump
		}
		if fr.place().source == nil { // A library's line is in many loops by chance.
			closeness = beforeLoop
		}
		if l != nil && closeness > loops[l].closeness && fr.isReachedBy(r.Calls) {
			loops[l] = verdict{Remark: r, header: fr.place(), closeness: closeness}
		}
	}
	withCause, causeIsLeft := map[*loop]verdict{}, false // The cause's own instruction may have been optimized away.
	for _, fr := range f.framesAt(r.Cause) {
		causeIsLeft = causeIsLeft || fr.loop != nil
		if v, ok := loops[fr.loop]; ok {
			v.causeIsOwn = fr.place().source != nil
			withCause[fr.loop] = v
		}
	}
	if causeIsLeft {
		return withCause
	}
	return loops
}
