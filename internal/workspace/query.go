package workspace

import (
	"github.com/hotlens/hotlens/internal/base/symname"
	"github.com/hotlens/hotlens/internal/model/compare"
	"github.com/hotlens/hotlens/internal/model/heat"
	"github.com/hotlens/hotlens/internal/model/symbolized"
)

// A Query says which part of a snapshot's profile to show.
type Query struct {
	Filter symbolized.Filter
}

// Query returns the snapshot with the profile and heat that q asks for, compared
// with the same part of its baseline. It reads no file.
func (s *Snapshot) Query(q Query) *Snapshot {
	if s.Profile == nil || q == (Query{}) {
		return s
	}
	other := *s
	options := heat.Options{Names: symname.NewMemo(s.names), Details: true}
	other.Profile = s.current.profile.Where(q.Filter)
	other.Heat, _ = heat.Of(other.Profile, options)
	if s.base.profile != nil {
		base, _ := heat.Of(s.base.profile.Where(q.Filter), options)
		other.Heat = compare.Heats(base, other.Heat)
	}
	if s.Failure != nil && s.programs == nil { // the binaries have been replaced since the last good load
		other.Heat = other.Heat.AllStale()
	}
	return &other
}
