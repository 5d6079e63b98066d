// Package config holds the user's settings and reads them from an editor's JSON
// and from .hotlens.toml.
package config

// Settings are the user's choices for one workspace folder. The zero value asks
// for the defaults.
type Settings struct {
	Profiles    []string          // paths or globs, relative to the root, or http(s) URLs
	Binaries    []string          // paths or globs, relative to the root
	SourceMap   map[string]string // recorded path prefix to local path prefix
	Metric      string
	Baseline    string   // a profile's path, or PreviousProfile
	InlayHints  *bool    // on when nil
	Diagnostics *bool    // off when nil
	Debuginfod  []string // server URLs
}

// PreviousProfile as the Baseline compares each profile with the one loaded before it.
const PreviousProfile = "previous"
