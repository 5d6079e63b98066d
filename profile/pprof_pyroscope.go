package profile

import (
	"encoding/json"
	"slices"
	"strings"

	pprof "github.com/google/pprof/profile"
)

// unwrapBuildIDs restores the build IDs that Pyroscope has wrapped in JSON, and returns the revisions that stand beside them.
func unwrapBuildIDs(p *pprof.Profile) (revisions []string) {
	for _, m := range p.Mapping {
		var wrapped struct {
			BuildID  string `json:"build_id"`
			Revision string `json:"git_ref"`
		}
		if strings.HasPrefix(m.BuildID, "{") && json.Unmarshal([]byte(m.BuildID), &wrapped) == nil {
			if m.BuildID = wrapped.BuildID; wrapped.Revision != "" {
				revisions = append(revisions, wrapped.Revision)
			}
		}
	}
	slices.Sort(revisions)
	return slices.Compact(revisions)
}

// warnOfPruning notices the frame that Pyroscope puts in place of the light calls, if it limits a profile's size.
func (r *pprofReader) warnOfPruning() {
	if slices.ContainsFunc(r.source.Function, func(f *pprof.Function) bool { return f.Name == "other" && f.Filename == "" }) {
		r.warn("stacks-pruned", "Narrow the query, or raise the server's limit on nodes.",
			"the server cut the lightest calls off the stacks and named them \"other\", so their cost is on their callers' lines")
	}
}
