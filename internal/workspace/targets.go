package workspace

import (
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/workspace/config"
	"github.com/hotlens/hotlens/internal/workspace/discover"
	"github.com/hotlens/hotlens/internal/workspace/watch"
)

func targetsOf(s *Snapshot, since time.Time) watch.Targets {
	t := watch.Targets{Since: since, Files: append([]string{filepath.Join(s.Root, config.FileName)}, s.Inputs...)}
	for _, offer := range s.Offers {
		t.Present = append(t.Present, offer.Paths...)
	}
	if s.Failure == nil {
		t.Present = append(t.Present, s.Profiles...)
		for _, m := range s.Modules {
			if m.Status != Missing {
				t.Present = append(t.Present, m.Path, m.Input, m.Debug)
			}
		}
	}
	isNoFile := func(path string) bool { return !filepath.IsAbs(path) }
	t.Files, t.Present = slices.DeleteFunc(t.Files, isNoFile), slices.DeleteFunc(t.Present, isNoFile)
	patterns, _ := splitURLs(s.Settings.Profiles, "", nil)
	for _, pattern := range slices.Concat(patterns, s.Settings.Binaries) {
		t.Folders = append(t.Folders, discover.PatternFolders(s.Root, pattern)...)
	}
	t.Folders = append(t.Folders, s.Folders...)
	return t
}

func withPollingWarning(s *Snapshot, err error) *Snapshot {
	const code = "watch-limit"
	warned := *s
	warned.Warnings = slices.DeleteFunc(slices.Clone(s.Warnings), func(p problem.Problem) bool { return p.Code == code })
	warned.Warnings = append(warned.Warnings, problem.Problem{
		Code: code, Message: fmt.Sprintf("the system gives no more file events (%v), so changes are polled for and show later", err),
		Cure: "On Linux, raise fs.inotify.max_user_watches and fs.inotify.max_user_instances with sysctl.",
	})
	return &warned
}
