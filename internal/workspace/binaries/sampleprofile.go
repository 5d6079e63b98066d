package binaries

import (
	"github.com/hotlens/hotlens/internal/attribute"
	"github.com/hotlens/hotlens/internal/base/problem"
)

// tryContexts binds an LLVM sample profile to one candidate. BOLT keeps lines
// and probes, so a profile of its output is bound to its input too.
func (r *Matcher) tryContexts(part *attribute.Part, build Build) Match {
	input := build.Input.Info()
	if part.NeedsProbes() && !input.HasProbes {
		return Match{Cause: &problem.Problem{
			Code: CodeMismatch, Path: input.Path,
			Message: input.Path + " has no pseudo-probes, which are what the profile counts",
			Cure:    "Build it with -fpseudo-probe-for-profiling, or name the binary that was profiled with --binary or the binaries setting.",
		}}
	}
	binding, verified, err := attribute.BindContexts(part, build.Build, debugInfo{r.Set, r.Of(build.Input)})
	if err != nil {
		return Match{Cause: new(Unreadable(input.Path, err))}
	}
	if binding.Fit.Withheld > 0 && build.Output != nil && build.Output.Info().HasDWARF {
		if output, _, err := attribute.BindContexts(part, attribute.NewBuild(build.Output), debugInfo{r.Set, r.Of(build.Output)}); err == nil {
			binding.TrustAsOutput(output)
		}
	}
	return Match{Binding: binding, Cause: build.Cause, Verified: verified}
}
