package wording

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// A NamedPart is some weight under a name for people, and what would shrink it or put it on lines.
type NamedPart struct {
	Name   string
	Weight uint64
	Cure   string
}

// PartName names the function that some weight is in, or else says what kind of code it is in.
func PartName(part heat.Part) string {
	switch {
	case part.Symbol != "":
		return InLibrary(symname.Unspecialized(symname.Short(part.Symbol)), part.Module)
	case part.Reason == heat.IncompleteStack:
		return "library code whose callers are missing from the recording"
	case part.Reason == heat.OtherFunctions:
		return "many light functions of libraries"
	case part.Reason == symbolized.Stub:
		return "PLT stubs"
	case part.Module != "" && (part.Reason == symbolized.NoSymbol || part.Reason == symbolized.BinaryMissing || part.Reason == symbolized.SystemLibrary || part.Reason == symbolized.NoDebugInfo):
		return "unnamed code in " + cmp.Or(Library(part.Module), filepath.Base(part.Module))
	}
	meaning, _ := part.Reason.Explain()
	return cmp.Or(meaning, "unnamed code")
}

// OwnIn returns the library functions that a line's own cost is in, heaviest first.
// The instances of a template count as one function, as they do in the source.
func OwnIn(l *heat.Line) []NamedPart {
	// Go's runtime interrupts a line with this function. The line does not call it.
	called := slices.DeleteFunc(slices.Clone(l.OwnIn), func(part heat.Part) bool { return strings.HasPrefix(part.Symbol, "runtime.asyncPreempt") })
	return merged(called, func(part heat.Part) NamedPart {
		if library := Library(part.Module); library == "libc" || library == "libm" {
			part.Symbol = symname.Public(part.Symbol)
		}
		return NamedPart{Name: PartName(part)}
	})
}

// Breakdown says where a line's own cost goes, as shares of the total: "std::sort 15.0%, malloc (libc) 7.0%".
// It is "" if the line spends next to nothing in libraries.
func Breakdown(h *heat.Heat, l *heat.Line) string {
	const (
		maxParts = 3    // about what fits on one line
		minPart  = 0.05 // of the line's cost; a smaller part does not explain it
	)
	var phrases []string
	for _, part := range OwnIn(l) {
		if len(phrases) < maxParts && float64(part.Weight) >= minPart*float64(l.Own) {
			phrases = append(phrases, part.Name+" "+Percent(h.Share(part.Weight)))
		}
	}
	return strings.Join(phrases, ", ")
}

// NotOwn says what is on none of the user's lines, heaviest first.
func NotOwn(h *heat.Heat) []NamedPart {
	return merged(h.NotOwnSummary(), func(part heat.Part) NamedPart {
		switch {
		case isCollector(part.Symbol):
			return NamedPart{
				Name: "Go's garbage collector",
				Cure: "To see which lines give it work, open an allocation profile (go test -memprofile, or /debug/pprof/allocs) with --metric alloc_space.",
			}
		case isScheduler(part.Symbol):
			return NamedPart{Name: "Go's scheduler"}
		case strings.HasPrefix(Library(part.Module), "ld-"):
			return NamedPart{Name: "the dynamic loader"}
		case part.Symbol != "":
			return NamedPart{Name: PartName(part)}
		}
		_, cure := part.Reason.Explain()
		return NamedPart{Name: PartName(part), Cure: cure}
	})
}

// isCollector knows the functions that Go's garbage collector starts its goroutines with.
func isCollector(symbol string) bool {
	name, _, _ := strings.Cut(symbol, ".func")
	name, _, _ = strings.Cut(name, ".gowrap") // Go's own profiler leaves out the wrappers of go statements, but a recording has them
	return slices.Contains([]string{
		"runtime.gcBgMarkWorker", "runtime.bgsweep", "runtime.bgscavenge", "runtime._GC", "runtime.gcBgMarkStartWorkers", "runtime.gcenable",
	}, name)
}

// isScheduler knows the functions by which a goroutine leaves its own stack for Go's scheduler.
func isScheduler(symbol string) bool {
	return slices.Contains([]string{"runtime.mcall", "runtime.gosched_m", "runtime.gopreempt_m", "runtime.park_m", "runtime.goexit0"}, symbol)
}

// merged adds up the parts that get the same name.
func merged(parts []heat.Part, name func(heat.Part) NamedPart) (named []NamedPart) {
	index := map[string]int{}
	for _, part := range parts {
		n := name(part)
		if _, seen := index[n.Name]; !seen {
			index[n.Name], named = len(named), append(named, n)
		}
		saturate.Grow(&named[index[n.Name]].Weight, part.Weight)
	}
	slices.SortStableFunc(named, func(a, b NamedPart) int { return cmp.Compare(b.Weight, a.Weight) })
	return named
}
