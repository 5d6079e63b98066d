package workspace

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/hotlens/hotlens/indexer"
	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/base/regular"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/workspace/discover"
	"github.com/hotlens/hotlens/internal/workspace/remarks"
)

// A RemarkSearch says how hard a command looks for the compiler's remarks.
type RemarkSearch uint8

// The ways to search.
const (
	NoRemarks     RemarkSearch = iota
	NearbyRemarks              // among the files that the load listed, or else near the binary
	AllRemarks                 // in the whole folder
)

// FindRemarks reads the compiler's remarks on the snapshot's hot lines. It is no part of a load, so that the counts need not wait for it.
func (s *Snapshot) FindRemarks(ctx context.Context, search RemarkSearch) *remarks.Found {
	if search == NoRemarks || s.Profile == nil || s.Heat == nil || s.Failure != nil || !s.Heat.HasOwn() || s.Heat.Metric.Method == symbolized.Coverage {
		return nil
	}
	r := remarks.Request{Root: s.Root, Profile: s.Profile, Heat: s.Heat, Listed: s.listed, Records: s.records, Thorough: search == AllRemarks}
	seen := map[string]bool{"": true}
	for _, f := range slices.Concat(s.Heat.Functions, s.Heat.InlinedFunctions) {
		if f.IsOwn && !seen[f.Module] && s.Heat.MeritsRemarks(max(f.Weight, f.Own, f.Inclusive)) {
			seen[f.Module] = true
			if b, ok := s.binaryOf(f.Module); ok {
				r.Binaries = append(r.Binaries, b)
			}
		}
	}
	return remarks.Find(ctx, r)
}

// binaryOf returns the file that has the debug info of a module. A profile that names lines itself was loaded without one.
func (s *Snapshot) binaryOf(module string) (b remarks.Binary, ok bool) {
	if i := slices.IndexFunc(s.Modules, func(m Module) bool { return m.Path == module || m.Input == module }); i >= 0 && slices.Contains(s.Profile.Modules, module) {
		now := regular.StampOf(module)
		b = remarks.Binary{Module: module, Path: module, Debug: s.Modules[i].Debug, BuildID: s.Modules[i].BuildID}
		b.Profiled = now.Modified == s.stamps[module].Modified
		return b, now.Modified != 0
	}
	name := filepath.Base(module)
	named, _ := discover.Expand(s.Root, s.Settings.Binaries)
	// go test runs its binary in a temporary folder, and leaves a copy beside the profile.
	for _, path := range append(named, module, filepath.Join(filepath.Dir(s.Profiles[0]), name), filepath.Join(s.Root, name)) {
		info, err := indexer.Identify(path)
		if err != nil || !filepath.IsAbs(path) {
			continue
		}
		id := s.builds[name].id
		isOlder := regular.StampOf(path).Modified <= s.stamps[s.Profiles[0]].Modified
		if discover.SameBuildID(id, info.BuildID) || id == "" && path == module && isOlder {
			return remarks.Binary{Module: module, Path: path, Profiled: true}, true
		} else if !ok && filepath.Base(path) == name {
			b, ok = remarks.Binary{Module: module, Path: path}, true
		}
	}
	return b, ok
}

// WithRemarks returns the snapshot with what FindRemarks has found for the same load, which may be nil. A Query drops that again.
func (s *Snapshot) WithRemarks(found *remarks.Found) *Snapshot {
	if found == nil || s.Heat == nil {
		return s
	}
	other := *s
	warnings := problem.List(slices.Clip(s.Warnings))
	warnings.Add(found.Warnings...)
	if other.Remarks, other.Warnings = found, warnings; len(found.Lines) > 0 {
		other.Heat = s.Heat.WithRemarks(found.Lines)
	}
	return &other
}
