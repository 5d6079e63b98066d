package remarks

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/remark"
)

// A placer puts remarks on lines.
type placer struct {
	heat      *heat.Heat
	functions []*function
	lines     map[heat.Position][]heat.Remark
}

// place adds the remarks of some records on a function, given the likeliest record first.
func (p placer) place(f *function, records []*record) {
	// A function that is compiled into several objects has a record in each, and one is enough.
	first := slices.IndexFunc(records, func(r *record) bool { return r.hasSizeOf(f) })
	if first < 0 {
		first = slices.IndexFunc(records, func(r *record) bool { return slices.ContainsFunc(r.Remarks, f.isSubjectOf) })
	}
	if first >= 0 {
		if r := records[first]; r.format == remark.Go {
			p.goRemarks(f, r.Remarks)
		} else if !p.isOfMemory() {
			p.loops(f, r)
		}
	}
	for _, r := range records {
		for _, each := range r.Remarks {
			if each.Topic == remark.Inlining && !p.isOfMemory() {
				p.calls(f, each)
			}
		}
	}
}

// isOfMemory reports whether the profile is of Go's heap. Only escapes bear on that.
func (p placer) isOfMemory() bool {
	return strings.HasPrefix(p.heat.Metric.Name, "alloc_") || strings.HasPrefix(p.heat.Metric.Name, "inuse_")
}

// add returns the remark as it is on the line, or nil if the line is not hot or has it already.
func (p placer) add(at heat.Position, r remark.Remark) *heat.Remark {
	isKnown := func(other heat.Remark) bool { return other.Message == r.Message }
	if r.Message == "" || !p.heat.IsHot(p.heat.LineAt(at)) || slices.ContainsFunc(p.lines[at], isKnown) {
		return nil
	}
	p.lines[at] = append(p.lines[at], heat.Remark{Pass: r.Pass, Message: r.Message, Cure: r.Cure, Passed: r.Passed})
	return &p.lines[at][len(p.lines[at])-1]
}

// addToLoop puts a verdict on its loop's first line, and on its hottest, which is where people look.
// That line may be in a function that was inlined into the loop, where no loop is to be seen.
func (p placer) addToLoop(v verdict, hottest *spot) {
	if v.header == nil || v.Message == "" {
		return
	}
	onFirst := p.add(v.header.line, v.Remark)
	if hottest == nil || hottest.line == v.header.line {
		return
	}
	first := v.header.innermostOwn()
	isElsewhere := first != nil && first.function != hottest.function
	if isElsewhere {
		v.Message += " (the loop is in " + remark.Quote(symname.Short(family(first.function))) + ")"
	}
	if onHottest := p.add(hottest.line, v.Remark); onFirst != nil && onHottest != nil {
		onFirst.OnHottest, onHottest.OnFirst = true, !isElsewhere
	}
}

func (p placer) loops(f *function, r *record) {
	vectorized, spilled := f.verdicts(r.Remarks, remark.Vectorization, r.format), f.verdicts(r.Remarks, remark.Spills, r.format)
	for _, l := range f.loops {
		self, total, hottest := l.weigh()
		v := vectorized[l]
		for _, callee := range l.calls {
			v.Advice = v.Calling(callee)
		}
		// In a loop that spends most of its time in calls, only those matter.
		isMostlyCalls := self < total/2
		if !p.heat.MeritsRemarks(self) || isMostlyCalls && !v.AboutCall {
			continue
		}
		if v.Passed || v.ByFlag || l.isOwn || v.causeIsOwn && v.header.line.Line > 0 {
			p.addToLoop(v, hottest)
		}
		if len(l.calls) > 0 || !l.isOwn { // Registers have to be saved around a call, and memory read again after it.
			continue
		}
		p.addToLoop(spilled[l], hottest)
		if !v.Passed { // A vector loop has a copy without the load, which is the one that runs.
			p.repeatedLoads(f, l, r.Remarks)
		}
	}
}

func (p placer) repeatedLoads(f *function, l *loop, remarks []remark.Remark) {
	for _, r := range remarks {
		if r.Topic != remark.RepeatedLoad {
			continue
		}
		for _, fr := range f.framesAt(r.At) {
			isLoad := fr.depth == len(fr.frames)-1 && fr.frames[fr.depth].Column == r.At.Column
			if fr.loop == l && isLoad && (f.isSubjectOf(r) || fr.isIn(r.Function)) {
				p.add(fr.spot.line, r)
			}
		}
	}
}

// calls puts a remark on the hot calls that it is about, if the callee is the user's and is quick enough for the call to matter.
func (p placer) calls(caller *function, r remark.Remark) {
	const minStraightPart = 4 // one in so many; the rest is in its loops and its own calls
	for _, callee := range p.functions {
		if callee == caller || !callee.isDeclaredAt(r.Callee) || (frame{callee.code[0], 0}).place().source == nil {
			continue
		}
		if weight := callee.straightWeight(); !p.heat.MeritsRemarks(weight) || weight < callee.root.total/minStraightPart {
			continue
		}
		named := r
		named.Message = remark.Quote(symname.Short(family(callee.name))) + " is " + r.Message
		for _, in := range caller.code {
			isCall := in.Kind == indexer.Call && in.Target == callee.symbol.Address && p.heat.MeritsRemarks(in.spot.total)
			if isCall && (r.At.Line == 0 || fileLineOf(in.frames[len(in.frames)-1]) == fileLine{r.At.Name(), r.At.Line}) {
				p.add(in.spot.line, named)
			}
		}
	}
}

// goRemarks places escapes and bounds checks. Go gives all the inlined calls that lead to each.
func (p placer) goRemarks(f *function, remarks []remark.Remark) {
	checks, checked := map[heat.Position]remark.Remark{}, map[heat.Position][]string{}
	for _, r := range remarks {
		if r.Topic == remark.Inlining || !f.isSubjectOf(r) {
			continue
		}
		frames := f.framesAt(r.At)
		i := slices.IndexFunc(frames, func(fr frame) bool { return fr.depth == len(r.Calls) && fr.isReachedBy(r.Calls) })
		if i < 0 {
			continue
		}
		switch s := frames[i].place(); {
		case r.Topic == remark.Escape && (p.heat.MeritsRemarks(s.allocated) || p.isOfMemory() && p.heat.MeritsRemarks(s.total)):
			if s.source == nil {
				r.Message, r.Cure = "in the inlined code of "+remark.Quote(r.At.Name())+", a value escapes to heap", "Keep the object, or its buffer, and use it again."
			}
			p.add(s.line, r)
		case r.Topic == remark.BoundsCheck && s.source != nil && p.heat.MeritsRemarks(s.inlined) && !p.isOfMemory():
			checks[s.line] = r
			if name := indexedName(s, r.At.Column); name != "" && !slices.Contains(checked[s.line], name) {
				checked[s.line] = append(checked[s.line], name)
			}
		}
	}
	for at, r := range checks {
		if len(checked[at]) > 0 {
			r.Message += " for " + strings.Join(checked[at], ", ")
		}
		p.add(at, r)
	}
}

var beforeBracket = regexp.MustCompile(`([\pL_][\pL\d_.]*)\[$`)

// indexedName returns, in quotes, the variable that is indexed by the bracket at a column of a spot's line, or "".
func indexedName(s *spot, column uint32) string {
	if s.source.Text == nil {
		return ""
	}
	text := s.source.Text.Line(s.line.Line)
	if m := beforeBracket.FindStringSubmatch(text[:min(int(column), len(text))]); m != nil {
		return remark.Quote(m[1])
	}
	return ""
}
