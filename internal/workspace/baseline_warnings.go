package workspace

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace/binaries"
)

const (
	codeNoBaseline  = "no-baseline"
	codeWorkDiffers = "work-differs"
	codeWaitsMore   = "waits-more"
)

func isAboutComparison(p problem.Problem) bool {
	return p.Code == codeWorkDiffers || p.Code == codeWaitsMore
}

// comparisonWarnings says why the verdicts of a comparison may mislead.
func comparisonWarnings(h *heat.Heat) (warnings []problem.Problem) {
	switch c := h.Comparison; {
	case c.TimedBenchmark:
		warnings = append(warnings, problem.Problem{
			Code:    codeWorkDiffers,
			Message: "these benchmarks seem to have run for a set time, in which faster code does more iterations, so no growth is called worse",
			Cure:    "Give both runs the same number of iterations, as with `go test -benchtime=100000x`.",
		})
	case c.CommonFactor != 0:
		warnings = append(warnings, problem.Problem{
			Code: codeWorkDiffers,
			Message: fmt.Sprintf("nearly all the costly lines moved the same way, typically to %.2g times their cost, so the runs may have done different amounts of work, or the machine's speed changed",
				c.CommonFactor),
			Cure: "Give both versions the same input, and record five runs of each, by turns.",
		})
	}
	if wording.WaitsMore(h) {
		before, after := wording.Elapsed(h)
		warnings = append(warnings, problem.Problem{
			Code: codeWaitsMore,
			Message: fmt.Sprintf("the program uses less CPU, but the elapsed time grew from %s to %s: it waits more or runs less in parallel, unless the machine was busier",
				wording.Short(before, "nanoseconds"), wording.Short(after, "nanoseconds")),
			Cure: "Record with `hotlens record --wall` to see where it waits.",
		})
	}
	return warnings
}

// baselineWarnings returns those of a baseline's warnings that matter to a comparison and that the profile's
// own do not repeat. Its sources are not shown, and that it is of an earlier build is the point of it.
func baselineWarnings(warnings, own []problem.Problem, base *heat.Heat) (kept []problem.Problem) {
	for _, w := range warnings {
		repeated := slices.ContainsFunc(own, func(o problem.Problem) bool {
			return o.Code == w.Code && (o.Path == w.Path || w.Code == codeStacksIncomplete)
		})
		aboutLibrarySource := base.Files[w.Path] != nil && !base.Files[w.Path].IsOwn && base.HasOwn()
		if !repeated && !aboutLibrarySource && w.Code != codeSourceMissing && w.Code != "binary-rebuilt" {
			kept = append(kept, inBaseline(forEarlierBuild(w)))
		}
	}
	return kept
}

// forEarlierBuild replaces a cure that would have the user profile the new build in the baseline's place.
func forEarlierBuild(p problem.Problem) problem.Problem {
	switch p.Code {
	case codeSourceChanged:
		p.Message = "the version of " + p.Path + " that was compiled is not at hand, so its lines are matched by where their functions start"
		p.Cure = "To match them exactly, commit a version before you profile it, or run `hotlens report` before you edit."
	case binaries.CodeMismatch:
		p.Cure = "Name the binary that the baseline was recorded on with --base-binary. Running `hotlens report` before you rebuild keeps all that is needed of it."
	}
	return p
}

const baselinePrefix = "in the baseline: "

func inBaseline(p problem.Problem) problem.Problem {
	p.Message = baselinePrefix + p.Message
	return p
}

// IsAboutBaseline reports whether a warning of a snapshot comes from the load of its baseline.
func IsAboutBaseline(p problem.Problem) bool { return strings.HasPrefix(p.Message, baselinePrefix) }
