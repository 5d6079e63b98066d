package workspace

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/attribute"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/profile"
)

// CodeNoProfile is the code of a Failure that means only that there is nothing to load.
const CodeNoProfile = "no-profile"

const (
	codeEmptyProfile  = "profile-empty"
	codeNotMerged     = "profile-not-merged"
	codeSourceMissing = "source-missing"
	codeSourceChanged = "source-changed"
)

// The codes of the problems that keep a binary from giving lines.
const (
	codeBinaryMissing    = "binary-missing"
	codeBinaryUnreadable = "binary-unreadable"
	codeMismatch         = "profile-mismatch"
	codeNoDebugInfo      = "no-debug-info"
	codeDebugUnreadable  = "debug-info-unreadable"
	codeBoltInputMissing = "bolt-input-missing"
	codeNoBAT            = "no-bat"
)

const (
	cureNoBAT     = "Run llvm-bolt with -enable-bat, and keep the note when stripping (strip -g does)."
	cureBoltInput = "Put the binary that was given to llvm-bolt beside it, or name it with --binary or the binaries setting."
)

// flawOf returns what keeps a binary, taken by itself, from giving true lines, or nil.
func flawOf(info indexer.Info) *problem.Problem {
	p := &problem.Problem{Path: info.Path}
	switch {
	case info.HasBAT && !info.HasDWARF:
		p.Code, p.Cure = codeBoltInputMissing, cureBoltInput
		p.Message = info.Path + " was optimized by BOLT, and its input, which has the line tables, was not found"
	case info.Bolted && info.HasDWARF:
		p.Code, p.Cure = "bolt-debug-info", cureNoBAT
		if info.HasBAT {
			p.Cure = cureBoltInput
		}
		p.Message = info.Path + ": using the debug info that BOLT rewrote, in which code from gcc can have the wrong file names"
	case info.Bolted:
		p.Code, p.Cure = codeNoBAT, cureNoBAT
		p.Message = info.Path + " was optimized by BOLT with neither address translation nor debug info, so only its functions have counts"
	case !info.HasDWARF:
		p.Code, p.Cure = codeNoDebugInfo, "Build it with -g, or put its debug file beside it."
		p.Message = info.Path + " has no DWARF debug info, so none of its lines has a count"
	default:
		return nil
	}
	return p
}

func missingBinary(profilePath string, m profile.Module, searched string) problem.Problem {
	p := problem.Problem{
		Code: codeBinaryMissing, Path: cmp.Or(m.Path, profilePath),
		Message: fmt.Sprintf("%s: no binary %s has the code that this profile is about", profilePath, searched),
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
		Code: codeMismatch, Path: found.Path, Cure: cureMismatch,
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
		Code: codeMismatch, Path: path, Cure: cureMismatch,
		Message: fmt.Sprintf("%s of %s does not fit the code of %s, and is %s", wording.Percent(binding.Fit.Withheld), profilePath, path, fate),
	}
}

func tangled(profilePath string) problem.Problem {
	return problem.Problem{
		Code: "bolt-output-missing", Path: profilePath,
		Message: profilePath + ": perf2bolt mistranslated the samples in cold fragments, and only the optimized binary that ran can put them right",
		Cure:    "Name that binary too with --binary or the binaries setting, or use the perf.data file.",
	}
}

func stripped(profilePath, path string) problem.Problem {
	return problem.Problem{
		Code: codeNoDebugInfo, Path: path,
		Message: fmt.Sprintf("%s is stripped, so the functions that %s names cannot be found in it", path, profilePath),
		Cure:    "Put its debug file beside it, or name the unstripped binary with --binary or the binaries setting.",
	}
}

func lacksFunctions(profilePath string, binding *attribute.Binding) problem.Problem {
	path := binding.Build.Ran().Info().Path
	return problem.Problem{
		Code: codeMismatch, Path: path, Cure: cureMismatch,
		Message: fmt.Sprintf("%s of %s is in functions that %s does not have", wording.Percent(min(binding.Fit.UnnamedShare, 1)), profilePath, path),
	}
}

// reportUninstrumented warns of the functions that ran and that BOLT's instrumentation skipped.
func (a *attempt) reportUninstrumented() {
	const mostNamed = 3
	var skipped []string
	for _, f := range a.snapshot.Heat.Functions {
		if f.Partial {
			skipped = append(skipped, f.ShortName())
		}
	}
	if len(skipped) == 0 {
		return
	}
	names := strings.Join(skipped[:min(len(skipped), mostNamed)], ", ")
	if others := len(skipped) - mostNamed; others > 0 {
		names += " and " + wording.Plural(others, "other function")
	}
	a.warn(problem.Problem{
		Code: "not-instrumented", Path: a.files[0].path,
		Message: fmt.Sprintf("BOLT did not instrument %s: what ran there is unknown, and not in the total", names),
		Cure:    "Sample with perf to see that code. With gcc, -fno-reorder-blocks-and-partition lets BOLT instrument more.",
	})
}

// reportNoCounts explains an empty result from profiles that do have records, such as memory records alone.
func (a *attempt) reportNoCounts() {
	if path := a.files[0].path; a.snapshot.Heat.Total == 0 && len(a.snapshot.Warnings) == 0 {
		a.warn(problem.Problem{
			Code: codeEmptyProfile, Path: path,
			Message: path + " has no branch or sample with a count above zero",
			Cure:    "Record it again, with branches or samples.",
		})
	}
}
