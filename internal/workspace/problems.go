package workspace

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace/binaries"
	"github.com/hotlens/hotlens/profile"
)

// CodeNoProfile is the code of a Failure that means only that there is nothing to load.
const CodeNoProfile = "no-profile"

const (
	codeEmptyProfile  = "profile-empty"
	codeMetricUnknown = "metric-unknown"
	codeNotMerged     = "profile-not-merged"
	codeSourceMissing = "source-missing"
	codeSourceChanged = "source-changed"
)

func missingBinary(profilePath string, m profile.Module, root string) problem.Problem {
	p := problem.Problem{
		Code: binaries.CodeMissing, Path: cmp.Or(m.Path, profilePath),
		Message: fmt.Sprintf("%s: no binary in %s has the code that this profile is about", profilePath, root),
		Cure:    "Build the program that was profiled, or name it with --binary or the binaries setting.",
	}
	if m != (profile.Module{}) {
		p.Message = fmt.Sprintf("%s: its binary %s was not found", profilePath, cmp.Or(m.Path, "with build ID "+m.BuildID))
		p.Cure = "Copy it into the workspace, or name it with --binary or the binaries setting."
	}
	return p
}

const cureMismatch = "Profile this build again, or name the binary that was profiled with --binary or the binaries setting."

func otherBuild(profilePath string, m profile.Module, found indexer.Info) problem.Problem {
	return problem.Problem{
		Code: binaries.CodeMismatch, Path: found.Path, Cure: cureMismatch,
		Message: fmt.Sprintf("%s is not the build that %s was recorded on (build ID %s, not %s), so its counts are withheld",
			found.Path, profilePath, found.BuildID, m.BuildID),
	}
}

func misfit(profilePath string, binding *attribute.Binding) problem.Problem {
	path := binding.Build.Ran().Info().Path
	fate := "withheld"
	if binding.Stale() {
		fate = "marked stale"
	}
	return problem.Problem{
		Code: binaries.CodeMismatch, Path: path, Cure: cureMismatch,
		Message: fmt.Sprintf("%s of %s does not fit the code of %s, and is %s", wording.Percent(binding.ShareOfProfile(binding.Fit.Withheld)), profilePath, path, fate),
	}
}

func mistranslated(profilePath string) problem.Problem {
	return problem.Problem{
		Code: "bolt-output-missing", Path: profilePath,
		Message: profilePath + ": perf2bolt mistranslated the samples in cold fragments, and only the optimized binary that ran can put them right",
		Cure:    "Name that binary too with --binary or the binaries setting, or use the perf.data file.",
	}
}

func lacksFunctions(profilePath string, binding *attribute.Binding) problem.Problem {
	path := binding.Build.Ran().Info().Path
	return problem.Problem{
		Code: binaries.CodeMismatch, Path: path, Cure: cureMismatch,
		Message: fmt.Sprintf("%s of %s is in functions that %s does not have", wording.Percent(binding.ShareOfProfile(binding.Fit.UnnamedShare)), profilePath, path),
	}
}

// uninstrumented warns of the functions that ran and that BOLT's instrumentation skipped.
func uninstrumented(h *heat.Heat, profilePath string) problem.List {
	const mostNamed = 3
	var skipped []string
	for _, f := range h.Functions {
		if f.Partial {
			skipped = append(skipped, f.ShortName())
		}
	}
	if len(skipped) == 0 {
		return nil
	}
	names := strings.Join(skipped[:min(len(skipped), mostNamed)], ", ")
	if others := len(skipped) - mostNamed; others > 0 {
		names += " and " + wording.Plural(others, "other function")
	}
	return problem.List{{
		Code: "not-instrumented", Path: profilePath,
		Message: fmt.Sprintf("BOLT did not instrument %s: what ran there is unknown, and not in the total", names),
		Cure:    "Sample with perf to see that code. With gcc, -fno-reorder-blocks-and-partition lets BOLT instrument more.",
	}}
}

// noCounts explains an empty result from a profile that does have records, such as memory records alone.
func noCounts(path string) problem.Problem {
	return problem.Problem{
		Code: codeEmptyProfile, Path: path,
		Message: path + " has no branch or sample with a count above zero",
		Cure:    "Record it again, with branches or samples.",
	}
}

// causeIn returns the first warning that explains why a binary gave no lines, or nil.
func causeIn(warnings []problem.Problem) *problem.Problem {
	for i, warning := range warnings {
		switch warning.Code {
		case binaries.CodeMissing, binaries.CodeUnreadable, binaries.CodeMismatch, binaries.CodeNoDebugInfo, binaries.CodeBoltInputMissing, binaries.CodeNoBAT, problem.CodeInternal:
			return &warnings[i]
		}
	}
	return nil
}
