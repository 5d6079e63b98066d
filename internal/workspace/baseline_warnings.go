package workspace

import (
	"fmt"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/present/wording"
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
