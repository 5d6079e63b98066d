package lsp

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/present/wording"
	"github.com/hotlens/hotlens/internal/workspace"
)

// A summary is a folder's status in words, for a status line.
type summary struct {
	Title   string `json:"title"`
	Warning string `json:"warning,omitempty"` // a few words, if the counts need the user's attention
	Tooltip string `json:"tooltip"`
}

// summarize returns nil for a folder without a profile.
func (f *folderStatus) summarize() *summary {
	if f.State == "failed" {
		return &summary{Warning: "Profile not loaded", Tooltip: withCure(*f.Error)}
	}
	if len(f.Profiles) == 0 {
		return nil
	}
	title := groupName(f.Profiles)
	if len(f.Baseline) > 0 && f.Baseline[0] == f.Profiles[0] {
		title += " vs previous"
	} else if len(f.Baseline) > 0 {
		title += " vs " + groupName(f.Baseline)
	}
	if f.State == "loading" && f.Placed == 0 {
		return &summary{Title: title, Tooltip: "Reading debug info"}
	}
	return &summary{title + " · " + wording.Percent(f.Placed) + " placed", f.warning(), f.details()}
}

func groupName(paths []string) string {
	name := wording.Plain(filepath.Base(paths[0]))
	if len(paths) > 1 {
		name += fmt.Sprintf(" +%d", len(paths)-1)
	}
	return name
}

func (f *folderStatus) warning() string {
	switch {
	case slices.ContainsFunc(f.Modules, func(m module) bool { return m.Status == workspace.Mismatched }):
		return "other build"
	case f.Stale > 0:
		return wording.Percent(f.Stale) + " stale"
	case f.Placed == 0:
		return "no lines"
	}
	return ""
}

func (f *folderStatus) details() string {
	verdicts := map[workspace.Status]string{
		workspace.Verified: "matches the profile", workspace.Assumed: "seems to match the profile",
		workspace.Mismatched: "is not the build that was profiled", workspace.Missing: "was not found",
	}
	// A tree that differs from the build has a warning for each file, and they would crowd out the others.
	alike := map[string]int{}
	kinds := slices.DeleteFunc(slices.Clone(f.Warnings), func(w problem.Problem) bool { alike[w.Code]++; return alike[w.Code] > 1 })
	return strings.Join(slices.Concat(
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
