package lsp

import (
	"slices"

	"github.com/hotlens/hotlens/internal/base/fspath"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/saturate"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/linemap"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace"
	"github.com/hotlens/hotlens/internal/workspace/binaries"
)

// trouble returns the worst that is wrong with the counts of the user's code: a few words, and the problem behind them.
func (v *requestView) trouble() (string, *problem.Problem) {
	if v.NoMatch != nil {
		return "no sample matches", v.NoMatch
	}
	h := v.Heat
	isUsers := func(binary string) bool {
		return fspath.Holds(v.Root, binary) || slices.ContainsFunc(h.Functions, func(fn *heat.Function) bool { return fn.IsOwn && fn.Module == binary })
	}
	if words, cause := warningAbout(v.Snapshot, isUsers); cause != nil {
		return words, cause
	}
	if !h.HasOwn() && v.Filter.IsZero() {
		if words, cause := warningAbout(v.Snapshot, func(string) bool { return true }); cause != nil {
			return words, cause
		}
		return "none of your code", &problem.Problem{
			Message: "None of the profile is on source lines in " + v.Root,
			Cure:    "If the sources are elsewhere, name them in the setting own or sourceMap.",
		}
	}
	if v.BaseFailure != nil && v.BaseFailure.Code != workspace.CodeBeingWritten {
		return "baseline not loaded", v.BaseFailure
	}
	if words, cause := revisionTrouble(v.Snapshot); cause != nil {
		return words, cause
	}
	if stale := v.staleOwn(); stale > 0 {
		share := wording.Percent(h.Share(stale))
		return share + " stale", &problem.Problem{Message: share + " of the profile is on lines that have changed since", Cure: "Rebuild and profile again."}
	}
	if i := slices.IndexFunc(v.Warnings, func(w problem.Problem) bool { return w.Code == string(heat.IncompleteStack) }); i >= 0 && h.IsLowerBound(h.Cost) {
		return "callers missing", &v.Warnings[i]
	}
	return "", nil
}

// warningAbout returns the first warning about one of some files that keeps counts off their lines.
func warningAbout(s *workspace.Snapshot, matches func(path string) bool) (string, *problem.Problem) {
	words := map[string]string{
		binaries.CodeMissing: "binary missing", binaries.CodeUnreadable: "binary unreadable", binaries.CodeMismatch: "other build",
		binaries.CodeNoDebugInfo: "no debug info", binaries.CodeBoltInputMissing: "BOLT's input missing", binaries.CodeNoBAT: "no BOLT translation",
	}
	for i, w := range s.Warnings {
		if words[w.Code] != "" && matches(w.Path) && !workspace.IsAboutBaseline(w) {
			return words[w.Code], &s.Warnings[i]
		}
	}
	return "", nil
}

// revisionTrouble returns what keeps the counts from being carried from the deployed revision. A new profile would not cure that.
func revisionTrouble(s *workspace.Snapshot) (string, *problem.Problem) {
	words := map[string]string{workspace.CodeRevisionsMixed: "revisions mixed", workspace.CodeRevisionMissing: "revision not fetched"}
	for i, w := range s.Warnings {
		if words[w.Code] != "" && slices.Contains(s.Profiles, w.Path) {
			return words[w.Code], &s.Warnings[i]
		}
	}
	return "", nil
}

// staleOwn returns the own cost of the lines that are stale, or have been edited since the load.
func (v *requestView) staleOwn() (stale uint64) {
	for path, file := range v.Heat.Files {
		if !file.IsOwn {
			continue
		}
		// Reading each of a large project's files would hold up the status, so those with little cost count as unchanged.
		var edits *linemap.Map
		if v.documents[path] != nil || v.Heat.Level(file.Own()) > 1 {
			edits = v.version(path).edits
		}
		for _, lines := range [][]*heat.Line{file.Lines, file.Uncounted} {
			for _, l := range lines {
				if _, fate := edits.Line(l.Line); l.Stale || fate != linemap.Kept {
					saturate.Grow(&stale, l.Own)
				}
			}
		}
	}
	return stale
}
