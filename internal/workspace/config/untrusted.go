package config

import (
	"path/filepath"

	"github.com/hotlens/hotlens/internal/base/problem"
)

// WithoutPaths returns the settings of root's settings file less those that name files,
// which an untrusted folder may not do, and a warning if there were any.
func (s Settings) WithoutPaths(root string) (Settings, []problem.Problem) {
	namesBaseline := s.Baseline != "" && s.Baseline != PreviousProfile && s.Baseline != NoBaseline
	if len(s.Profiles)+len(s.Binaries)+len(s.SourceMap) == 0 && !namesBaseline {
		return s, nil
	}
	s.Profiles, s.Binaries, s.SourceMap = nil, nil, nil
	if namesBaseline {
		s.Baseline = ""
	}
	path := filepath.Join(root, FileName)
	return s, []problem.Problem{{
		Code: "setting-ignored", Path: path,
		Message: path + ": an untrusted folder cannot set profiles, binaries, sourceMap or baseline",
		Cure:    "Trust the folder in your editor.",
	}}
}
