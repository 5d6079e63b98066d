// Package config holds the user's settings and reads them from an editor's JSON
// and from .hotlens.toml. It does not know whether the files that they name exist.
package config

import (
	"cmp"
	"maps"
)

// Settings are the user's choices for one workspace folder. The zero value asks
// for the defaults.
type Settings struct {
	Profiles    []string          // paths or globs, relative to the root, or http(s) URLs
	Binaries    []string          // paths or globs, relative to the root
	SourceMap   map[string]string // recorded path prefix to local path prefix
	Metric      string
	Revision    string   // of the source that was profiled, as git names it
	Baseline    string   // a profile's path, PreviousProfile or NoBaseline
	InlayHints  *bool    // on when nil
	Diagnostics *bool    // off when nil
	Debuginfod  []string // server URLs
	Own         []string // globs of sources that are the user's code, wherever they are
	Libraries   []string // globs of sources that are not
	View        View
	Untrusted   bool // the editor does not trust the folder, so its settings file may name no files

	RemarkDiagnostics *bool // off when nil
}

// The values of Baseline that name no file.
const (
	PreviousProfile = "previous" // compares each profile with the one loaded before it
	NoBaseline      = "none"     // compares with nothing, whatever .hotlens.toml says
)

// Over returns s, with base's value for each setting that s leaves unset.
// The two source maps are joined, prefix by prefix.
func (s Settings) Over(base Settings) Settings {
	merged := Settings{
		Profiles:    firstList(s.Profiles, base.Profiles),
		Binaries:    firstList(s.Binaries, base.Binaries),
		Metric:      cmp.Or(s.Metric, base.Metric),
		Revision:    cmp.Or(s.Revision, base.Revision),
		Baseline:    cmp.Or(s.Baseline, base.Baseline),
		InlayHints:  cmp.Or(s.InlayHints, base.InlayHints),
		Diagnostics: cmp.Or(s.Diagnostics, base.Diagnostics),
		Debuginfod:  firstList(s.Debuginfod, base.Debuginfod),
		Own:         firstList(s.Own, base.Own),
		Libraries:   firstList(s.Libraries, base.Libraries),
		Untrusted:   s.Untrusted || base.Untrusted,
		View:        s.View.over(base.View),

		RemarkDiagnostics: cmp.Or(s.RemarkDiagnostics, base.RemarkDiagnostics),
	}
	if len(s.SourceMap)+len(base.SourceMap) > 0 {
		merged.SourceMap = map[string]string{}
		maps.Copy(merged.SourceMap, base.SourceMap)
		maps.Copy(merged.SourceMap, s.SourceMap)
	}
	return merged
}

func firstList(a, b []string) []string {
	if len(a) > 0 {
		return a
	}
	return b
}
