package lsp

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/hotlens/hotlens/internal/workspace"
	"github.com/hotlens/hotlens/internal/workspace/config"
)

// runsTitle names the profile and its baseline. Runs that were written to one file are told apart by their times.
func runsTitle(s *workspace.Snapshot, now time.Time) string {
	title := groupName(s.Profiles...)
	written, baseWritten := s.Written()
	switch {
	case len(s.Baseline) > 0 && strings.TrimSuffix(s.Baseline[0], ".old") == s.Profiles[0]:
		return title + ofTime(written, now) + " vs previous" + ofTime(baseWritten, now)
	case len(s.Baseline) > 0 && filepath.Base(s.Baseline[0]) == filepath.Base(s.Profiles[0]):
		return title + ofTime(written, now) + " vs " + groupName(s.Baseline...) + ofTime(baseWritten, now)
	case len(s.Baseline) > 0:
		return title + " vs " + groupName(s.Baseline...)
	case s.Settings.Baseline == config.PreviousProfile && s.BaseFailure == nil:
		return title + " (no previous run yet)"
	}
	return title
}

func ofTime(t, now time.Time) string {
	switch {
	case t.IsZero():
		return ""
	case t.Format(time.DateOnly) == now.Format(time.DateOnly):
		return t.Format(" (15:04:05)")
	}
	return t.Format(" (Jan 2 15:04:05)")
}
