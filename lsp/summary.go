package lsp

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace"
)

// A summary is a folder's status in words, for a status line.
type summary struct {
	Title   string `json:"title"`
	View    string `json:"view,omitempty"`    // the cost and the filter, for the heading of a list
	Filter  string `json:"filter,omitempty"`  // clients must keep this in sight
	Warning string `json:"warning,omitempty"` // a few words, if the counts need the user's attention
	Tooltip string `json:"tooltip"`
}

// summarize returns nil for a folder without a profile. It speaks of the user's own code: counts in libraries are no success.
func (f *folderStatus) summarize(v *requestView, namesProject bool) *summary {
	project := ""
	if namesProject {
		project = wording.Plain(f.Project) + ": "
	}
	switch filter := wording.Plain(v.Filter.String()); {
	case v.Failure != nil && v.Failure.Code == workspace.CodeBeingWritten:
		return &summary{Title: project + "waiting for " + groupName(v.Failure.Path), Filter: filter, Tooltip: withCure(*v.Failure)}
	case v.Deleted != "":
		tooltip := v.Deleted + " no longer exists, so its counts are marked as stale. Record another, or select one."
		return &summary{Warning: project + groupName(v.Deleted) + " was deleted", Filter: filter, Tooltip: tooltip}
	case f.State == "failed":
		return &summary{Warning: project + "Profile not loaded", Filter: filter, Tooltip: withCure(*f.Error)}
	}
	if len(f.Profiles) == 0 || v.Heat == nil {
		return nil
	}
	h, title := v.Heat, project+runsTitle(v.Snapshot, time.Now())
	if v.Partial {
		return &summary{Title: title, Tooltip: "Reading debug info"}
	}
	if verdict := wording.TotalVerdict(h); verdict != "" {
		title += " · " + verdict
	}
	title += " · " + wording.Percent(h.Share(h.Total-h.NotOwn)) + " on your lines"
	if h.HasOwn() && h.Cost != heat.Own {
		title += " · " + string(h.Cost) + " cost"
	}
	warning, cause := v.trouble()
	tooltip := f.details(cause)
	if len(v.Baseline) > 0 {
		tooltip += "\n\n" + strings.TrimSpace(wording.TotalChange(h)+"\n"+wording.DeletedLines(h))
	}
	return &summary{title, viewOf(h, v.Filter), wording.Plain(v.Filter.String()), warning, tooltip}
}

func viewOf(h *heat.Heat, filter symbolized.Filter) string {
	return wording.WithFilter(string(h.Cost)+" cost", filter)
}

func groupName(paths ...string) string { return wording.Plain(workspace.ShortName(paths...)) }

// details puts the cause of the trouble first, if there is one.
func (f *folderStatus) details(cause *problem.Problem) string {
	var lead []string
	if cause != nil {
		lead = []string{withCure(*cause) + "\n"}
	}
	verdicts := map[workspace.Status]string{
		workspace.Verified: "matches the profile", workspace.Assumed: "seems to match the profile",
		workspace.Mismatched: "is not the build that was profiled", workspace.Missing: "was not found",
	}
	// A tree that differs from the build has a warning for each file, and they would crowd out the others.
	alike := map[string]int{}
	kinds := slices.DeleteFunc(slices.Clone(f.Warnings), func(w problem.Problem) bool {
		if cause != nil && w == *cause {
			return true
		}
		alike[w.Code]++
		return alike[w.Code] > 1
	})
	return strings.Join(slices.Concat(
		lead,
		firstFew(f.Profiles, func(path string) string { return "Profile: " + path }),
		firstFew(f.Baseline, func(path string) string { return "Baseline: " + path }),
		[]string{wording.Percent(f.Placed) + " of " + f.Metric + " placed on source lines"},
		firstFew(f.Modules, func(m module) string { return filepath.Base(m.Path) + " " + verdicts[m.Status] }),
		firstFew(kinds, func(w problem.Problem) string {
			if others := alike[w.Code] - 1; others > 0 {
				w.Message += fmt.Sprintf(" (and %d more like it)", others)
			}
			return "\n" + withCure(w)
		}),
	), "\n")
}

func firstFew[T any](items []T, describe func(T) string) (lines []string) {
	const few = 5
	for i, item := range items {
		if i == few && len(items) > few+1 {
			return append(lines, fmt.Sprintf("and %d more", len(items)-few))
		}
		lines = append(lines, describe(item))
	}
	return lines
}
