package workspace

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

const (
	codeNoMatch          = "filter-matches-nothing"
	codeStacksIncomplete = string(heat.IncompleteStack)
)

// noMatch says what a profile does have, of the kind that a filter asked for in vain.
func noMatch(all loaded, f symbolized.Filter) problem.Problem {
	p := problem.Problem{Code: codeNoMatch, Path: all.profiles[0], Message: fmt.Sprintf("no sample of %s matches %v", all.profiles[0], f)}
	offer := func(what string, values []string) string {
		const most = 8
		if len(values) == 0 {
			return "The profile records no " + what + "."
		} else if len(values) > most {
			values = append(values[:most], "…")
		}
		return "Its " + what + " are " + strings.Join(values, ", ") + "."
	}
	matchesNothing := func(part symbolized.Filter) bool { return !part.IsZero() && all.profile.Where(part).Total() == 0 }
	unmatched := slices.IndexFunc(f.Labels, func(l symbolized.Label) bool { return matchesNothing(symbolized.Filter{Labels: []symbolized.Label{l}}) })
	switch {
	case all.heat.Metric.Basis != symbolized.Samples:
		p.Cure = "Counts of executions have no stacks, threads or times. Remove the filter, or choose a sampled metric."
	case matchesNothing(symbolized.Filter{Thread: f.Thread}):
		p.Cure = offer("threads", all.profile.LabelValues(symbolized.LabelThread))
	case matchesNothing(symbolized.Filter{Process: f.Process}):
		p.Cure = offer("processes", all.profile.LabelValues(symbolized.LabelProcess))
	case unmatched >= 0:
		p.Cure = offer("values of "+f.Labels[unmatched].Key, all.profile.LabelValues(f.Labels[unmatched].Key))
	case matchesNothing(symbolized.Filter{Focus: f.Focus}):
		p.Cure = "Name a function as `hotlens tree` shows it, or a line as FILE:LINE."
	case all.profile.Inputs[0].TimeSlice == 0 && f.From+f.To > 0:
		p.Cure = offer("times", nil)
	case matchesNothing(symbolized.Filter{From: f.From, To: f.To}):
		p.Cure = fmt.Sprintf("Times count from the first sample, and the last is at %v.", all.profile.Inputs[0].Elapsed.Round(time.Millisecond))
	default:
		p.Cure = "Remove one of the filters."
	}
	return p
}

// lackOfCallers warns if missing callers may make own or inclusive costs too low.
func lackOfCallers(h *heat.Heat, path string) []problem.Problem {
	if !h.LacksCallers() {
		return nil
	}
	percent := func(weight uint64) float64 { return 100 * h.Share(weight) }
	p := problem.Problem{Code: codeStacksIncomplete, Path: path}
	if h.Stacks.Absent {
		p.Message = fmt.Sprintf("%s has no call stacks, so %.0f%% of it, in library code, cannot be charged to your lines", path, percent(h.Stacks.Orphaned))
		p.Cure = "Record with `hotlens record`, or with `perf record --call-graph dwarf`."
		if h.Metric.Method == symbolized.Simulation {
			p.Cure = "valgrind records none. To rank the libraries' lines too, use --cost self."
		}
		return []problem.Problem{p}
	}
	costs := "inclusive costs"
	if h.IsLowerBound(heat.Own) {
		costs = "own and inclusive costs"
	}
	p.Message = fmt.Sprintf("%s lacks the outer callers of %.0f%% of its samples, so %s may be too low", path, percent(h.Stacks.Incomplete), costs)
	p.Cure = "Record with `hotlens record`, or with `perf record --call-graph dwarf,65528`. If you did, the stacks are too deep, or pass through code with no unwind tables."
	return []problem.Problem{p}
}
