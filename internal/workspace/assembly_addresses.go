package workspace

import (
	"context"
	"slices"
	"sync"

	"github.com/hotlens/hotlens/internal/base/problem"
	"github.com/hotlens/hotlens/internal/model/symbolized"
	"github.com/hotlens/hotlens/internal/workspace/config"
	"github.com/hotlens/hotlens/internal/workspace/remote"
)

// An addressLoad is the second load of a pprof profile, by its addresses. The queries of one snapshot share it.
type addressLoad struct {
	fetched *remote.Profiles // asking a service again would record another profile

	mu       sync.Mutex
	snapshot *Snapshot // nil until it is wanted
}

// ByAddress returns the snapshot whose profile has the instructions of s, given the request that loaded s.
// That is s itself, except for a pprof profile: it is read by its own lines, which need no binary, so this reads it again.
func (s *Snapshot) ByAddress(ctx context.Context, r Request) (*Snapshot, error) {
	hasOwnLines := func(symbol *symbolized.SymbolCounts) bool {
		return symbol.Module == symbolized.NoModule && len(symbol.Sites) > 0 && symbol.Location(0).File != nil
	}
	if s.Profile.Metric.Basis != symbolized.Samples || !slices.ContainsFunc(s.Profile.Symbols, hasOwnLines) ||
		slices.Contains(s.Settings.Profiles, StandardInput) {
		return s, nil
	}
	load := s.byAddress
	load.mu.Lock()
	defer load.mu.Unlock()
	if load.snapshot == nil {
		r.ByAddress, r.fetched, r.BaseProfiles, r.FindBaseline = true, load.fetched, nil, false
		r.Settings.Profiles, r.Settings.Metric, r.Settings.Baseline = s.Profiles, s.Profile.Metric.Name, config.NoBaseline
		if slices.ContainsFunc(s.Profiles, remote.IsProfile) { // their passwords are hidden
			r.Settings.Profiles = s.Settings.Profiles
		}
		again := Load(ctx, r, nil)
		if again.Failure != nil {
			return nil, *again.Failure
		}
		if again.Heat.Total != s.current.heat.Total {
			return nil, problem.Problem{Code: codeFileChanged, Message: s.Profiles[0] + " has changed since it was loaded", Cure: "Load it again."}
		}
		takeTexts(again.Profile, s.Profile)
		load.snapshot = again
	}
	return load.snapshot.Query(Query{s.Heat.Cost, s.Filter}), nil
}

// takeTexts gives p the sources as another load of it found them. That one had history, and came before any later edit.
func takeTexts(p, from *symbolized.Profile) {
	known := map[string]symbolized.Source{}
	for _, source := range from.Sources {
		known[source.Path] = source
	}
	for i := range p.Sources {
		if source := known[p.Sources[i].Path]; source.Text != nil {
			p.Sources[i].Text, p.Sources[i].Unsure = source.Text, source.Unsure
		}
	}
}
