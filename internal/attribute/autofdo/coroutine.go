package autofdo

import (
	"slices"
	"strings"
)

// clang splits a coroutine into the function that callers see and parts with these suffixes.
func coroutineSuffixes() []string { return []string{".resume", ".destroy", ".cleanup"} }

// coroutineOf returns the name of the coroutine that a symbol is a part of.
func coroutineOf(symbol string) (string, bool) {
	for _, suffix := range coroutineSuffixes() {
		if name, _, ok := strings.Cut(symbol+".", suffix+"."); ok {
			return name, true
		}
	}
	return "", false
}

// mergeCoroutineParts gives the parts of a coroutine its own name, unless the profile
// names one of them. After release 22, llvm-profgen lists all their lines under that name.
func (r *routine) mergeCoroutineParts(named map[uint64]bool) {
	for _, f := range r.frames {
		name, ok := coroutineOf(f.name)
		if ok && named[guidOf(name)] && !slices.ContainsFunc(coroutineSuffixes(), func(suffix string) bool { return named[guidOf(name+suffix)] }) {
			f.name, f.guid = name, guidOf(name)
		}
	}
}

// markIdleParts finds the parts of coroutines that the profile never saw run. llvm-profgen lists
// the sites of a part only if it ran, but an idle part may have copies of the sites of others.
func (res *resolver) markIdleParts() {
	var parts []*routine
	for _, f := range res.functions {
		if len(f.routines) > 1 && slices.ContainsFunc(f.routines, func(r *routine) bool { _, ok := coroutineOf(r.symbol.Name); return ok }) {
			parts = append(parts, f.routines...)
		}
	}
	if len(parts) == 0 {
		return
	}
	ran := map[*routine]bool{}
	for _, r := range res.records {
		if r.count > 0 && len(r.instructions) > 0 {
			first := r.instructions[0].frame.routine
			ran[first] = ran[first] || !slices.ContainsFunc(r.instructions, func(si siteInstruction) bool { return si.frame.routine != first })
		}
	}
	for _, r := range parts {
		r.idle = !ran[r] && slices.ContainsFunc(r.frames, (*frame).hasUncounted)
	}
	isIdle := func(si siteInstruction) bool { return si.frame.routine.idle }
	for _, r := range res.records {
		if running := slices.DeleteFunc(slices.Clone(r.instructions), isIdle); len(running) > 0 {
			r.instructions = running
		}
	}
}
