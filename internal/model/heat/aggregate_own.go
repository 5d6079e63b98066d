package heat

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// An ownCharger charges each stack to its innermost frame in the user's code.
type ownCharger struct {
	*aggregator
	ownModules map[string]bool // the base names of the binaries that have any of the user's code
	notOwn     counter[Part]
	unstacked  map[symbolized.Reason]uint64 // unattributed weight that no stack has accounted for yet
}

func (s *aggregator) addOwn() {
	t := ownCharger{aggregator: s, ownModules: map[string]bool{}, unstacked: maps.Clone(s.profile.Unattributed)}
	s.heat.Stacks.Absent = !s.executions() && !s.profile.HasCallers()
	for i, f := range s.functionOf {
		if f.IsOwn {
			t.ownModules[""], t.ownModules[path.Base(f.Module)] = true, true
		}
		if weight := s.profile.Symbols[i].Unplaced; weight > 0 {
			t.addNoLine(f, symbolized.FunctionOnly, weight)
		}
	}
	for stack := range s.profile.AllStacks() {
		t.add(stack)
	}
	for _, reason := range slices.Sorted(maps.Keys(t.unstacked)) {
		t.addNotOwn(Part{Reason: reason}, t.unstacked[reason])
	}
	s.heat.NotOwnBy = sortedParts(&t.notOwn)
}

func (t *ownCharger) add(stack symbolized.Stack) {
	stacks := &t.heat.Stacks
	switch stack.End {
	case symbolized.EndComplete:
		saturate.Grow(&stacks.Complete, stack.Weight)
	case symbolized.EndIncomplete:
		saturate.Grow(&stacks.Incomplete, stack.Weight)
	}
	if leaf := stack.Frames[0]; leaf.Symbol == 0 {
		reason := t.profile.UnresolvedAt(leaf).Reason
		t.unstacked[reason] = saturate.Sub(t.unstacked[reason], stack.Weight)
	}
	var callee Part
	for i, frame := range stack.Frames {
		if i > 0 {
			callee = t.partOf(stack.Frames[i-1])
		}
		if t.charge(frame, callee, stack.Weight) {
			return
		}
	}
	if stack.End == symbolized.EndIncomplete {
		t.addNotOwn(Part{Reason: IncompleteStack}, stack.Weight)
	} else {
		t.addUnder(t.outermost(stack), stack.Weight)
	}
	if stack.End == symbolized.EndIncomplete || stacks.Absent && t.hasOwnSources {
		saturate.Grow(&stacks.Orphaned, stack.Weight)
	}
}

// charge gives a weight to the innermost of a site's frames that is the user's, and reports whether there is one.
func (t *ownCharger) charge(site symbolized.Ref, callee Part, weight uint64) bool {
	if site.Symbol == 0 {
		u := t.profile.UnresolvedAt(site)
		// It may be one of the user's functions, whose cost is not its caller's.
		withheld := u.Reason.IsWithheld() && (u.Module == "" && t.ownModules[""] || t.ownModules[path.Base(u.Module)])
		if withheld {
			t.addNotOwn(Part{Reason: u.Reason}, weight)
		}
		return withheld
	}
	l := t.linesOf[site.Symbol-1][site.Site]
	for in := t.scopesOf[site.Symbol-1][site.Site]; in != nil; l, in = in.call, in.parent {
		switch {
		case l != nil && l.isOwn:
			t.addToLine(l, in, callee, weight)
			return true
		case l == nil && in.function.IsOwn:
			t.addNoLine(in.function, symbolized.NoLine, weight)
			return true
		}
		callee = Part{Symbol: in.function.Mangled}
	}
	return false
}

func (t *ownCharger) addToLine(l *line, in *scope, callee Part, weight uint64) {
	saturate.Grow(&l.Own, weight)
	l.Stale = l.Stale || in.stale && l.Weight == 0
	if callee != (Part{}) {
		grow(&l.ownIn, callee, weight)
	}
	// At the edges of an inlined call, gcc's line table and its scopes can disagree.
	for !in.function.IsOwn && in.parent != nil {
		in = in.parent
	}
	saturate.Grow(&in.function.Own, weight)
	grow(&in.function.ownLines, l, weight)
}

// addNoLine adds weight that is in a function and on none of its lines.
func (t *ownCharger) addNoLine(f *function, reason symbolized.Reason, weight uint64) {
	if f.IsOwn {
		saturate.Grow(&f.Own, weight)
		saturate.Grow(&f.OwnNoLine, weight)
	}
	t.addNotOwn(Part{Reason: reason}, weight)
}

func (t *ownCharger) addNotOwn(part Part, weight uint64) {
	if weight > 0 {
		saturate.Grow(t.notOwn.at(part), weight)
		saturate.Grow(&t.heat.NotOwn, weight)
	}
}

// addUnder adds weight that is not the user's under a frame's function, whose long name it looks up only once.
func (t *ownCharger) addUnder(frame symbolized.Ref, weight uint64) {
	if frame.Symbol == 0 {
		t.addNotOwn(t.partOf(frame), weight)
		return
	}
	f := t.functionOf[frame.Symbol-1]
	if f.notOwn == 0 {
		f.notOwn = int32(t.notOwn.indexOf(t.partOf(frame))) + 1
	}
	saturate.Grow(&t.notOwn.counts[f.notOwn-1], weight)
	saturate.Grow(&t.heat.NotOwn, weight)
}

func (t *ownCharger) partOf(site symbolized.Ref) Part {
	if site.Symbol != 0 {
		f := t.functionOf[site.Symbol-1]
		return Part{Symbol: f.Mangled, Module: f.Module}
	}
	u := t.profile.UnresolvedAt(site)
	if u.Symbol != "" {
		return Part{Symbol: u.Symbol, Module: u.Module}
	}
	return Part{Module: u.Module, Reason: u.Reason}
}

// outermost returns the outermost frame that says what a stack is for, or else the one where it was sampled.
func (t *ownCharger) outermost(stack symbolized.Stack) symbolized.Ref {
	for _, frame := range slices.Backward(stack.Frames[1:]) {
		if part := t.partOf(frame); part.Symbol != "" && !startsThreads(part.Symbol) {
			return frame
		}
	}
	return stack.Frames[0]
}

// startsThreads knows the functions that are at the bottom of a stack whatever it does.
func startsThreads(symbol string) bool {
	name, _, _ := strings.Cut(symbol, "@")
	switch strings.TrimLeft(name, "_") {
	case "start", "libc_start_main", "libc_start_main_impl", "libc_start_call_main", "clone", "clone3", "GI___clone", "GI___clone3", "start_thread",
		"runtime.goexit", "runtime.main", "runtime.mstart", "runtime.mstart0", "runtime.mstart1", "runtime.systemstack", "runtime.mcall":
		return true
	}
	return false
}

func sortedParts(c *counter[Part]) []Part {
	parts := slices.Clone(c.keys)
	for i := range parts {
		parts[i].Weight = c.counts[i]
	}
	slices.SortStableFunc(parts, func(a, b Part) int { return cmp.Compare(b.Weight, a.Weight) })
	return parts
}

// threadsOf sums the samples by thread, heaviest first.
func threadsOf(p *symbolized.Profile) (threads []Thread) {
	weights := make([]uint64, len(p.Labels))
	for _, sample := range p.Samples {
		saturate.Grow(&weights[sample.Labels], sample.Weight)
	}
	var sums counter[Thread]
	for i, labels := range p.Labels {
		thread := Thread{Name: labels.Get(symbolized.LabelThread), Process: labels.Get(symbolized.LabelProcess)}
		thread.PID, _ = strconv.Atoi(labels.Get(symbolized.LabelPID))
		thread.TID, _ = strconv.Atoi(labels.Get(symbolized.LabelTID))
		if weights[i] > 0 && thread != (Thread{}) {
			saturate.Grow(sums.at(thread), weights[i])
		}
	}
	for i, thread := range sums.keys {
		thread.Weight = sums.counts[i]
		threads = append(threads, thread)
	}
	slices.SortStableFunc(threads, func(a, b Thread) int { return cmp.Compare(b.Weight, a.Weight) })
	return threads
}
