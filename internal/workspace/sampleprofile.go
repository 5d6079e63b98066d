package workspace

import (
	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute"
	"github.com/hotlens/hotlens/internal/base/problem"
)

// tryContexts binds an LLVM sample profile to one candidate. BOLT keeps lines
// and probes, so a profile of its output is laid on its input too.
func (a *attempt) tryContexts(part *attribute.Part, build build) match {
	input := build.Input.Info()
	if part.NeedsProbes() && !input.HasProbes {
		return match{flaw: &problem.Problem{
			Code: codeMismatch, Path: input.Path,
			Message: input.Path + " has no pseudo-probes, which are what the profile counts",
			Cure:    "Build it with -fpseudo-probe-for-profiling, or name the binary that was profiled with --binary or the binaries setting.",
		}}
	}
	binding, verified, err := attribute.BindContexts(part, build.Build, debugInfo{a, a.of(build.Input)})
	if err != nil {
		return match{flaw: new(unreadableBinary(input.Path, err))}
	}
	if binding.Fit.Withheld > 0 && build.Output != nil && build.Output.Info().HasDWARF {
		if output, _, err := attribute.BindContexts(part, attribute.NewBuild(build.Output), debugInfo{a, a.of(build.Output)}); err == nil {
			binding.TrustAsOutput(output)
		}
	}
	return match{binding: binding, flaw: build.flaw, verified: verified}
}

// debugInfo reads a binary's debug info and probes as part of an attempt.
type debugInfo struct {
	attempt *attempt
	binary  *binary
}

func (d debugInfo) Locate(addresses []indexer.Address) ([]indexer.Location, error) {
	if len(addresses) == 0 {
		return nil, nil
	}
	return d.attempt.locate(d.binary, addresses)
}

func (d debugInfo) Declarations(wanted func(symbol string) bool) ([]indexer.Declaration, error) {
	if !d.binary.Info().HasDWARF {
		return nil, nil
	}
	return d.binary.file.Declarations(d.attempt.ctx, wanted)
}

func (d debugInfo) Probes() (*indexer.Probes, error) { return d.binary.file.Probes(d.attempt.ctx) }
